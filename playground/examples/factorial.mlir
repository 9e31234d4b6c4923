// Factorials as 256-bit integers, on a GPU that has only 32-bit ones.
// Change each i256 to i96, i65 or i1024, and watch the output follow.
func.func @factorial(%out: memref<?xi256>) attributes {gpu.kernel} {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i256
  %n = gpu.global_id x
  %end = arith.addi %n, %c1 : index

  %result = scf.for %i = %c1 to %end step %c1
      iter_args(%product = %one) -> i256 {
    %small = arith.index_castui %i : index to i32
    %factor = arith.extui %small : i32 to i256
    %next = arith.muli %product, %factor : i256
    scf.yield %next : i256
  }

  memref.store %result, %out[%n] : memref<?xi256>
  return
}
