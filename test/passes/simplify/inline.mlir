// CHECK-NOT: @pick
func.func private @pick(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^a, ^b
^a:
  return %x : i32
^b:
  return %y : i32
}

// CHECK-LABEL: func.func private @forever
// CHECK: call @forever
func.func private @forever(%x: i32) -> i32 {
  %r = call @forever(%x) : (i32) -> i32
  return %r : i32
}

// CHECK-LABEL: @caller
// CHECK-NEXT: %[[R:.*]] = call @forever(%arg1)
// CHECK-NEXT: return %[[R]]
func.func @caller(%x: i32, %y: i32) -> i32 {
  %false = arith.constant false
  %p = call @pick(%false, %x, %y) : (i1, i32, i32) -> i32
  %r = call @forever(%p) : (i32) -> i32
  return %r : i32
}

llvm.func @clobber(%p: !llvm.ptr {llvm.byval = i32}, %x: i32) {
  llvm.store %x, %p : i32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @by_value
// CHECK: %[[COPY:.*]] = llvm.alloca
// CHECK: ^bb1:
// CHECK: "llvm.intr.memcpy"(%[[COPY]], %arg0
// CHECK: llvm.store %arg1, %[[COPY]]
llvm.func @by_value(%p: !llvm.ptr, %x: i32) {
  llvm.br ^loop
^loop:
  llvm.call @clobber(%p, %x) : (!llvm.ptr, i32) -> ()
  llvm.br ^loop
}
