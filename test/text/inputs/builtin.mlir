#map = affine_map<(i, j)[n] -> (i + n, 2*j - 1, j floordiv 4, i mod 3 + 3*i - j*2, -i)>
#set = affine_set<(d0)[s0] : (d0 >= 0, -d0 + s0 - 1 >= 0, d0 == 3)>
func.func @a(%x: i32 loc("a":1:2), %m: memref<4x4xf32, #map>) -> i32 attributes {a = #set, b = distinct[5]<1>, c = [distinct[5]<1>, distinct[2]<>], d = loc("x"), "é q" = "ü\n"} {
  %0 = arith.addi %x, %x : i32 loc(fused<"m">["a":1:2, callsite("f" at "g":3:4 to 5:6)])
  "a.b"() <{p = 1}> ({ ^bb0(%q: i32): "a.c"() : () -> () }, {}) {t = !a.b<"x">, u = #a<"foo">, v = #a.b<[1,2]> : i32, w = array<f32: 1.0>, x = array<i1: true>, y = @a::@"b c", z = dense_resource<r> : tensor<1xi32>} : () -> ()
  cf.br ^b(%0 : i32)
^b(%y: i32):
  return %y : i32 loc(#l)
}
#l = loc("z":1:1)
{-#
  dialect_resources: {
    builtin: {
      r: "0x0400000001000000"
    }
  }
#-}
