// CHECK-LABEL: @constants
// CHECK: %[[C:.*]] = arith.constant 2 : i8
// CHECK-NEXT: %[[R:.*]] = arith.addi %arg0, %[[C]] : i8
// CHECK-NEXT: return %[[R]]
func.func @constants(%x: i8) -> i8 {
  %a = arith.constant 127 : i8
  %b = arith.constant 125 : i8
  %s = arith.addi %a, %x overflow<nsw> : i8
  %r = arith.subi %s, %b overflow<nsw> : i8
  return %r : i8
}

// CHECK-LABEL: @division_by_zero_stays
// CHECK: arith.divui
func.func @division_by_zero_stays() -> i32 {
  %zero = arith.constant 0 : i32
  %r = arith.divui %zero, %zero : i32
  return %r : i32
}

// CHECK-LABEL: @dead_cycle
// CHECK-NEXT: cf.br ^bb1{{$}}
// CHECK-NOT: arith.addi
func.func @dead_cycle(%x: i32) {
  cf.br ^loop(%x : i32)
^loop(%i: i32):
  %next = arith.addi %i, %x : i32
  %again = "t.ask"() : () -> i1
  cf.cond_br %again, ^loop(%next : i32), ^end
^end:
  return
}

// CHECK-LABEL: @known_branches
// CHECK-NEXT: return %arg1
func.func @known_branches(%x: i32, %y: i32) -> i32 {
  %true = arith.constant true
  %two = arith.constant 2 : i32
  cf.cond_br %true, ^pick, ^end(%x : i32)
^pick:
  cf.switch %two : i32, [default: ^end(%x : i32), 2: ^end(%y : i32)]
^end(%r: i32):
  return %r : i32
}

// CHECK-LABEL: @empty_cycle
// CHECK: cf.br
func.func @empty_cycle(%c: i1) {
  cf.cond_br %c, ^a, ^b
^a:
  cf.br ^b
^b:
  cf.br ^a
}

// CHECK-LABEL: @regions
// CHECK-NEXT: %[[R:.*]] = arith.select %arg0, %arg1, %arg2
// CHECK-NEXT: return %[[R]]
func.func @regions(%c: i1, %x: i32, %y: i32) -> i32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %r = scf.for %i = %zero to %one step %one iter_args(%a = %x) -> i32 {
    %s = scf.if %c -> i32 {
      scf.yield %a : i32
    } else {
      scf.yield %y : i32
    }
    scf.yield %s : i32
  }
  return %r : i32
}

// CHECK-LABEL: @lanes
// CHECK-NEXT: return %arg0, %arg1
func.func @lanes(%v: vector<2xi32>, %x: i32) -> (vector<2xi32>, i32) {
  %one = arith.constant 1 : index
  %a = vector.extract %v[0] : i32 from vector<2xi32>
  %b = vector.extract %v[%one] : i32 from vector<2xi32>
  %w = vector.from_elements %a, %b : vector<2xi32>
  %p = vector.insert %x, %v[0] : i32 into vector<2xi32>
  %q = vector.insert %a, %p[1] : i32 into vector<2xi32>
  %r = vector.extract %q[0] : i32 from vector<2xi32>
  return %w, %r : vector<2xi32>, i32
}

// CHECK-LABEL: @unknown_ops_stay
// CHECK: "t.pure_looking"
// CHECK: ^bb1(%{{.*}}: i32)
func.func @unknown_ops_stay(%x: i32) {
  %unused = "t.pure_looking"(%x) : (i32) -> i32
  "t.jump"(%x)[^next] : (i32) -> ()
^next(%y: i32):
  return
}

// CHECK-LABEL: @masks_around_freeze
// CHECK: %[[FROZEN:.*]] = llvm.freeze %arg0
// CHECK: arith.andi %[[FROZEN]], %c240_i32
// CHECK-NOT: arith.andi
func.func @masks_around_freeze(%x: i32) -> i32 {
  %inner = arith.constant 255 : i32
  %outer = arith.constant 4080 : i32
  %masked = arith.andi %x, %inner : i32
  %frozen = llvm.freeze %masked : i32
  %r = arith.andi %frozen, %outer : i32
  return %r : i32
}
