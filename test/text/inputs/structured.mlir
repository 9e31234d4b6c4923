func.func private @outside(i32 {my.note = 1 : i8}) -> (f32 {my.other})
func.func @loops(%n: index, %x: i32, %c: i1) -> i32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %sum = scf.for unsigned %i = %zero to %n step %one iter_args(%s = %x) -> i32 {
    %k = arith.constant -7 : i32
    %low, %high = arith.mului_extended %s, %k : i32
    %t = scf.if %c -> i32 {
      scf.yield %low : i32
    } else {
      %again = arith.constant -7 : i32
      %q = arith.divsi %high, %again exact : i32
      scf.yield %q : i32
    }
    scf.yield %t : i32
  }
  %w:2 = scf.while (%a = %sum) : (i32) -> (i32, i1) {
    %more = arith.cmpi slt, %a, %x : i32
    scf.condition(%more) %a, %more : i32, i1
  } do {
  ^step(%a: i32, %unused: i1):
    %next = arith.addi %a, %x overflow<nsw, nuw> : i32
    scf.yield %next : i32
  }
  %picked = scf.index_switch %n -> i32
  case -3 {
    scf.yield %w#0 : i32
  }
  default {
    %p = ub.poison : i32
    scf.yield %p : i32
  }
  cf.switch %picked : i32, [
    default: ^end(%x : i32),
    -1: ^end(%picked : i32),
    9: ^call
  ]
^call:
  %f = call @outside(%x) : (i32) -> f32
  cf.cond_br %w#1 weights([1, 9]), ^end(%x : i32), ^call
^end(%r: i32):
  return %r : i32
}
func.func @lanes(%v: vector<2x4xf32>, %i: index) -> vector<3xi32> {
  %table = arith.constant dense<[[1.5, -0.0, 0x7FC00000, 1.0e-40], [1.0, 2.0, 3.0, 4.0]]> : vector<2x4xf32>
  %row = vector.extract %table[%i] : vector<4xf32> from vector<2x4xf32>
  %lane = vector.extract %v[1, %i] : f32 from vector<2x4xf32>
  %put = vector.insert %lane, %row[2] : f32 into vector<4xf32>
  %mixed = vector.shuffle %put, %row[7, -1, 0] : vector<4xf32>, vector<4xf32>
  %parts:3 = vector.to_elements %mixed : vector<3xf32>
  %whole = vector.from_elements %parts#2, %parts#1, %lane : vector<3xf32>
  %bits = vector.bitcast %whole : vector<3xf32> to vector<3xi32>
  return %bits : vector<3xi32>
}
