// CHECK-LABEL: @nested
// CHECK: %[[LEAF:.*]] = llvm.alloca %{{.*}} x i24
// CHECK-NEXT: llvm.store %arg0, %[[LEAF]]
// CHECK-NEXT: llvm.load %[[LEAF]]
llvm.func @nested(%x: i24) -> i24 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x !llvm.struct<(i32, array<3 x array<3 x i24>>)> : (i32) -> !llvm.ptr
  %element = llvm.getelementptr %p[0, 1, 1, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, array<3 x array<3 x i24>>)>
  %byte = llvm.getelementptr %p[24] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %x, %element : i24, !llvm.ptr
  %r = llvm.load %byte : !llvm.ptr -> i24
  llvm.return %r : i24
}

// CHECK-LABEL: @padding_is_copied
// CHECK-COUNT-2: llvm.alloca %{{.*}} x i32
// CHECK: "llvm.intr.memcpy.inline"(%arg0, %{{.*}}) <{arg_attrs = [{llvm.align = 8 : i64}, {llvm.align = 4 : i64}], isVolatile = false, len = 4 : i64}>
// CHECK: "llvm.intr.memcpy.inline"({{.*}} <{arg_attrs = [{llvm.align = 4 : i64}, {llvm.align = 4 : i64}], isVolatile = false, len = 4 : i64}>
llvm.func @padding_is_copied(%out: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x !llvm.struct<(i8, i32)> : (i32) -> !llvm.ptr
  "llvm.intr.memcpy.inline"(%out, %p) <{arg_attrs = [{llvm.align = 8}, {}], isVolatile = false, len = 8}> : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

// CHECK-LABEL: @a_large_copy_stays_whole
// CHECK: llvm.alloca %{{.*}} x !llvm.array<100000000 x i8>
llvm.func @a_large_copy_stays_whole(%out: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x !llvm.array<100000000 x i8> : (i32) -> !llvm.ptr
  "llvm.intr.memcpy.inline"(%out, %p) <{isVolatile = false, len = 100000000}> : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

// CHECK-LABEL: @only_what_is_read_is_filled
// CHECK: llvm.alloca %{{.*}} x f32
// CHECK-NEXT: len = 4
llvm.func @only_what_is_read_is_filled(%byte: i8) -> f32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x !llvm.array<100000000 x f32> : (i32) -> !llvm.ptr
  "llvm.intr.memset.inline"(%p, %byte) <{isVolatile = false, len = 100000000}> : (!llvm.ptr, i8) -> ()
  %r = llvm.load %p : !llvm.ptr -> f32
  llvm.return %r : f32
}
