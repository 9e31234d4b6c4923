// A little of everything, so that the build compiles the code that most inputs need.
func.func @mix(%a: i64, %b: i64, %m: memref<4xf32>) -> i64 {
  %zero = arith.constant 0 : index
  %half = arith.constant 0.5 : f32
  %x = arith.addi %a, %b overflow<nsw> : i64
  %y = arith.muli %x, %b : i64
  %z = arith.muli %y, %x : i64
  %w = arith.muli %z, %y : i64
  %v = arith.muli %w, %z : i64
  %less = arith.cmpi ult, %v, %a : i64
  scf.if %less {
    memref.store %half, %m[%zero] {alignment = 4 : i64} : memref<4xf32>
  }
  cf.cond_br %less, ^done(%v : i64), ^other
^other:
  %t = arith.trunci %v : i64 to i32
  %e = arith.extui %t : i32 to i64
  cf.br ^done(%e : i64)
^done(%r: i64):
  return %r : i64
}
