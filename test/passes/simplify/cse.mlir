// CHECK-LABEL: @dominating_only
// CHECK-COUNT-1: arith.addi
// CHECK-COUNT-2: arith.muli
// CHECK-NOT: arith.
func.func @dominating_only(%c: i1, %x: i32, %y: i32) -> i32 {
  %a = arith.addi %x, %y : i32
  cf.cond_br %c, ^left, ^right
^left:
  %m = arith.muli %a, %x : i32
  return %m : i32
^right:
  %b = arith.addi %y, %x : i32
  %n = arith.muli %b, %x : i32
  return %n : i32
}

// CHECK-LABEL: @flags_and_order_differ
// CHECK-COUNT-3: arith.subi
func.func @flags_and_order_differ(%x: i32, %y: i32) -> (i32, i32, i32) {
  %a = arith.subi %x, %y : i32
  %b = arith.subi %y, %x : i32
  %c = arith.subi %x, %y overflow<nsw> : i32
  return %a, %b, %c : i32, i32, i32
}

// CHECK-LABEL: @loads
// CHECK: %[[A:.*]] = memref.load
// CHECK-NEXT: "t.anything"
// CHECK-NEXT: %[[C:.*]] = memref.load
// CHECK-NEXT: return %[[A]], %[[A]], %[[C]]
func.func @loads(%m: memref<i32>) -> (i32, i32, i32) {
  %a = memref.load %m[] : memref<i32>
  %b = memref.load %m[] : memref<i32>
  "t.anything"() : () -> ()
  %c = memref.load %m[] : memref<i32>
  return %a, %b, %c : i32, i32, i32
}
