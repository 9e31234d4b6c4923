// Quantises blocks of 32 weights to 8-bit floats. Each block gets the power-of-two scale that puts its largest weight between
// 128 and 256, within the 448 that f8E4M3FN can hold.
//
//   narrowc compile examples/quantize.mlir --target wgsl

gpu.module @kernels {
  gpu.func @quantize(%weights: memref<?x32xf32>, %codes: memref<?x32xf8E4M3FN>, %scales: memref<?xf32>)
      workgroup(%sizes: memref<32xf32, #gpu.address_space<workgroup>>)
      kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    %block = gpu.block_id x
    %lane = gpu.thread_id x

    %weight = memref.load %weights[%block, %lane] : memref<?x32xf32>
    %size = math.absf %weight : f32
    memref.store %size, %sizes[%lane] : memref<32xf32, #gpu.address_space<workgroup>>
    gpu.barrier

    // A block of zeros still needs a scale that can be inverted.
    %least = arith.constant 1.0e-30 : f32
    %largest = scf.for %i = %c0 to %c32 step %c1 iter_args(%so_far = %least) -> f32 {
      %other = memref.load %sizes[%i] : memref<32xf32, #gpu.address_space<workgroup>>
      %larger = arith.maxnumf %so_far, %other : f32
      scf.yield %larger : f32
    }

    // The exponent of the largest weight, less 7.
    %exponent_field = arith.constant 0x7f800000 : i32
    %seven = arith.constant 0x03800000 : i32
    %bits = arith.bitcast %largest : f32 to i32
    %power = arith.andi %bits, %exponent_field : i32
    %scale_bits = arith.subi %power, %seven : i32
    %scale = arith.bitcast %scale_bits : i32 to f32

    %scaled = arith.divf %weight, %scale : f32
    %code = arith.truncf %scaled : f32 to f8E4M3FN
    memref.store %code, %codes[%block, %lane] : memref<?x32xf8E4M3FN>

    %is_first = arith.cmpi eq, %lane, %c0 : index
    scf.if %is_first {
      memref.store %scale, %scales[%block] : memref<?xf32>
    }
    gpu.return
  }
}
