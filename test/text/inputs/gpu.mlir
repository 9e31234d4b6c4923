module attributes {gpu.container_module} {
gpu.module @m [#nvvm.target] {
 gpu.func @k(%a: memref<4xf32>, %n: index) workgroup(%w: memref<4xf32, #gpu.address_space<workgroup>>) private(%p: memref<1xf32, 5>) kernel attributes {known_block_size = array<i32: 4,1,1>} {
  %t = gpu.thread_id x
  %u = gpu.block_id y upper_bound 4
  %g = gpu.global_id z
  %l = gpu.lane_id
  %s = gpu.subgroup_id : index
  %s2 = gpu.num_subgroups upper_bound 4 : index
  %s3 = gpu.subgroup_size : index
  %d = gpu.block_dim x
  %e = gpu.grid_dim x
  %v = memref.load %a[%t] : memref<4xf32>
  %c = arith.constant 1 : i32
  %x, %ok = gpu.shuffle xor %v, %c, %c : f32
  %r = gpu.subgroup_reduce add %v : (f32) -> f32
  %r2 = gpu.subgroup_reduce add %v uniform : (f32) -> f32
  gpu.printf "a %d", %c : i32
  gpu.barrier
  %al = memref.alloca() : memref<4xf32>
  %dim = memref.dim %al, %t : memref<4xf32>
  %ca = memref.cast %al : memref<4xf32> to memref<?xf32>
  %vv = vector.load %a[%t] {nontemporal = true}: memref<4xf32>, vector<4xf32>
  %q = memref.atomic_rmw addf %v, %a[%t] : (f32, memref<4xf32>) -> f32
  %re = vector.reduction <add>, %vv, %v fastmath<fast>: vector<4xf32> into f32
  %ex = vector.extract %vv[%t] : f32 from vector<4xf32>
  %st = vector.step : vector<4xindex>
  %aa = memref.assume_alignment %a, 16 : memref<4xf32>
  vector.print %v : f32 punctuation <comma>
  vector.print str "a"
  vector.print %v : f32
  gpu.return
 }
}
memref.global "private" constant @g : memref<2xf32> = dense<1.0> {alignment = 4}
memref.global @h : memref<2xf32> = uninitialized
func.func @f(%n: index) { %m = memref.alloc(%n) : memref<?xf32>
 %4 = memref.alloc() : memref<4xf32>
gpu.launch_func @m::@k blocks in (%n,%n,%n) threads in (%n,%n,%n) args(%4: memref<4xf32>, %n: index)
return}
}
