llvm.func @use(!llvm.ptr)

// CHECK-LABEL: @slots_that_stay
// CHECK-COUNT-7: llvm.alloca
llvm.func @slots_that_stay(%x: i32, %c: i1, %outside: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %escapes = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.call @use(%escapes) : (!llvm.ptr) -> ()
  %volatile = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store volatile %x, %volatile : i32, !llvm.ptr
  %updated = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %old = llvm.atomicrmw add %updated, %x monotonic : !llvm.ptr, i32
  %atomic = llvm.alloca %one x !llvm.array<2 x i32> : (i32) -> !llvm.ptr
  llvm.store %x, %atomic atomic monotonic {alignment = 4 : i64} : i32, !llvm.ptr
  %small = llvm.alloca %one x i16 : (i32) -> !llvm.ptr
  llvm.store %x, %small : i32, !llvm.ptr
  %indexed = llvm.alloca %one x !llvm.array<2 x i32> : (i32) -> !llvm.ptr
  %element = llvm.getelementptr %indexed[%x] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  llvm.store %x, %element : i32, !llvm.ptr
  %chosen = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %either = llvm.select %c, %chosen, %outside : i1, !llvm.ptr
  llvm.store %x, %either : i32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @unknown_control_flow
// CHECK-COUNT-2: memref.alloca
func.func @unknown_control_flow(%x: i32) -> i32 {
  %inside = memref.alloca() : memref<i32>
  %merged = memref.alloca() : memref<i32>
  "other.region"() ({
    memref.store %x, %inside[] : memref<i32>
    "other.end"() : () -> ()
  }) : () -> ()
  "other.branch"()[^set, ^done] : () -> ()
^set:
  memref.store %x, %merged[] : memref<i32>
  cf.br ^done
^done:
  %r = memref.load %merged[] : memref<i32>
  return %r : i32
}

// CHECK-LABEL: @copies_have_the_known_alignment
// CHECK: %[[V:.*]] = llvm.load %arg0 {alignment = 1 : i64} : !llvm.ptr -> i64
// CHECK: %[[W:.*]] = llvm.load %arg0 {alignment = 4 : i64} : !llvm.ptr -> i64
// CHECK: llvm.add %[[V]], %[[W]]
llvm.func @copies_have_the_known_alignment(%source: !llvm.ptr) -> i64 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  "llvm.intr.memcpy.inline"(%p, %source) <{isVolatile = false, len = 8}> : (!llvm.ptr, !llvm.ptr) -> ()
  %v = llvm.load %p : !llvm.ptr -> i64
  "llvm.intr.memcpy.inline"(%p, %source) <{arg_attrs = [{}, {llvm.align = 4}], isVolatile = false, len = 8}> : (!llvm.ptr, !llvm.ptr) -> ()
  %w = llvm.load %p : !llvm.ptr -> i64
  %r = llvm.add %v, %w : i64
  llvm.return %r : i64
}

// CHECK-LABEL: @freezes_what_a_partial_read_could_tell
// CHECK: llvm.freeze %arg0
// CHECK: llvm.freeze %arg1
llvm.func @freezes_what_a_partial_read_could_tell(%a: i32, %b: i8) -> i16 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %a, %p : i32, !llvm.ptr
  llvm.store %b, %p : i8, !llvm.ptr
  %r = llvm.load %p : !llvm.ptr -> i16
  llvm.return %r : i16
}

// CHECK-LABEL: @lanes_need_no_freeze
// CHECK-NOT: freeze
// CHECK: llvm.insertelement %arg1, %arg0
llvm.func @lanes_need_no_freeze(%a: vector<3xf32>, %b: f32) -> vector<3xf32> {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x vector<3xf32> : (i32) -> !llvm.ptr
  llvm.store %a, %p : vector<3xf32>, !llvm.ptr
  %lane = llvm.getelementptr %p[2] : (!llvm.ptr) -> !llvm.ptr, f32
  llvm.store %b, %lane : f32, !llvm.ptr
  %r = llvm.load %p : !llvm.ptr -> vector<3xf32>
  llvm.return %r : vector<3xf32>
}

// CHECK-LABEL: @bit_lanes
// CHECK: llvm.bitcast %arg0 : vector<4xi1> to i4
// CHECK-NEXT: llvm.zext %{{.*}} : i4 to i8
llvm.func @bit_lanes(%a: vector<4xi1>) -> i8 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x vector<4xi1> : (i32) -> !llvm.ptr
  llvm.store %a, %p : vector<4xi1>, !llvm.ptr
  %r = llvm.load %p : !llvm.ptr -> i8
  llvm.return %r : i8
}

// CHECK-LABEL: @copied_pointers_stay_pointers
// CHECK-NOT: {{alloca|ptrtoint}}
// CHECK: llvm.return %arg0
llvm.func @copied_pointers_stay_pointers(%a: !llvm.ptr) -> !llvm.ptr {
  %one = llvm.mlir.constant(1 : i32) : i32
  %first = llvm.alloca %one x !llvm.array<8 x i8> : (i32) -> !llvm.ptr
  %second = llvm.alloca %one x !llvm.array<2 x struct<(ptr)>> : (i32) -> !llvm.ptr
  %next = llvm.getelementptr %second[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
  llvm.store %a, %first : !llvm.ptr, !llvm.ptr
  "llvm.intr.memcpy.inline"(%second, %first) <{isVolatile = false, len = 8}> : (!llvm.ptr, !llvm.ptr) -> ()
  "llvm.intr.memcpy.inline"(%next, %second) <{isVolatile = false, len = 8}> : (!llvm.ptr, !llvm.ptr) -> ()
  %r = llvm.load %next : !llvm.ptr -> !llvm.ptr
  llvm.return %r : !llvm.ptr
}

// CHECK-LABEL: @a_slot_made_in_a_loop_carries_nothing
// CHECK-NOT: {{alloca|\^bb1\(}}
// CHECK: llvm.return
llvm.func @a_slot_made_in_a_loop_carries_nothing(%x: i32, %c: i1) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.br ^loop
^loop:
  %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %r = llvm.load %p : !llvm.ptr -> i32
  llvm.store %x, %p : i32, !llvm.ptr
  llvm.cond_br %c, ^loop, ^done
^done:
  llvm.return %r : i32
}

// CHECK-LABEL: @switch_and_region
// CHECK: %[[S:.*]] = scf.index_switch %arg0 -> i32
// CHECK: scf.yield %arg2
// CHECK: scf.yield %arg1
// CHECK: %[[R:.*]] = scf.execute_region -> i32
// CHECK: scf.yield %[[S]]
// CHECK: scf.yield %arg2
// CHECK: return %[[R]]
func.func @switch_and_region(%i: index, %a: i32, %b: i32, %c: i1) -> i32 {
  %m = memref.alloca() : memref<i32>
  %unread = memref.alloca() : memref<i32>
  memref.store %a, %m[] : memref<i32>
  scf.index_switch %i
  case 1 {
    memref.store %b, %m[] : memref<i32>
    memref.store %b, %unread[] : memref<i32>
    scf.yield
  }
  default {
    scf.yield
  }
  scf.execute_region {
    cf.cond_br %c, ^keep, ^set
  ^keep:
    scf.yield
  ^set:
    memref.store %b, %m[] : memref<i32>
    scf.yield
  }
  %r = memref.load %m[] : memref<i32>
  return %r : i32
}

// CHECK-LABEL: @memref_copy_select_and_row
// CHECK-NOT: memref.
// CHECK: vector.from_elements
func.func @memref_copy_select_and_row(%v: vector<2xf32>, %c: i1) -> vector<2xf32> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %a = memref.alloca() : memref<2x2xf32>
  %b = memref.alloca() : memref<2x2xf32>
  vector.store %v, %a[%one, %zero] : memref<2x2xf32>, vector<2xf32>
  memref.copy %a, %b : memref<2x2xf32> to memref<2x2xf32>
  %either = arith.select %c, %a, %b : memref<2x2xf32>
  %r = vector.load %either[%one, %zero] : memref<2x2xf32>, vector<2xf32>
  return %r : vector<2xf32>
}

// CHECK-LABEL: @first_element_and_huge_vector
// CHECK-NOT: alloca
// CHECK: llvm.add %arg0
llvm.func @first_element_and_huge_vector(%n: i32, %byte: i8) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %many = llvm.alloca %n x i32 : (i32) -> !llvm.ptr
  %huge = llvm.alloca %one x vector<100000000xi8> : (i32) -> !llvm.ptr
  llvm.store %n, %many : i32, !llvm.ptr
  "llvm.intr.memset.inline"(%huge, %byte) <{isVolatile = false, len = 100000000}> : (!llvm.ptr, i8) -> ()
  %a = llvm.load %many : !llvm.ptr -> i32
  %b = llvm.load %huge : !llvm.ptr -> i32
  %r = llvm.add %a, %b : i32
  llvm.return %r : i32
}

// CHECK-LABEL: @a_copy_out_of_some_lanes
// CHECK: llvm.freeze %arg0 : vector<4xi16>
llvm.func @a_copy_out_of_some_lanes(%v: vector<4xi16>, %out: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x vector<4xi16> : (i32) -> !llvm.ptr
  llvm.store %v, %p : vector<4xi16>, !llvm.ptr
  "llvm.intr.memcpy.inline"(%out, %p) <{isVolatile = false, len = 5}> : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}
