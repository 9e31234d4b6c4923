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
llvm.func @slots(%x: i32, %p: !llvm.ptr) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %pair = llvm.alloca %one x !llvm.struct<(i32, i64)> {alignment = 8 : i64} : (i32) -> !llvm.ptr
  %first = llvm.getelementptr inbounds %pair[0, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, i64)>
  llvm.store %x, %first : i32, !llvm.ptr
  llvm.br ^loop
^loop:
  %old = llvm.load %first {alignment = 4 : i64} : !llvm.ptr -> i32
  %sum = llvm.add %old, %one : i32
  %half = llvm.trunc %sum : i32 to i16
  llvm.store %half, %first : i16, !llvm.ptr
  %next = llvm.getelementptr %p[%sum] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %limit = llvm.load %next : !llvm.ptr -> i32
  %more = llvm.icmp "slt" %sum, %limit : i32
  llvm.cond_br %more, ^loop, ^end
^end:
  llvm.return %old : i32
}
