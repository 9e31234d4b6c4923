; Modules that must become valid SPIR-V for Vulkan, in the form of opencl.ll. NATIVE turns on every feature.

; ----- bindings, and the constants that a host sets
; HAS OpDecorate %in Binding 0
; HAS OpDecorate %in NonWritable
; HAS OpDecorate %out Binding 1
; HAS OpDecorate %out Coherent
; HAS OpDecorate %parameters Binding 2
; HAS OpMemberDecorate %\w+ 1 Offset 8
; HAS OpDecorate %tile_words SpecId 3
; HAS BuiltIn WorkgroupSize
; HAS ; Version: 1.3
; LACKS OpCapability (?!Shader)
define spir_kernel void @k(ptr addrspace(1) %in, float %scale, ptr addrspace(3) %tile, i64 %at, ptr addrspace(1) %out) {
  %x = load float, ptr addrspace(1) %in
  store volatile float %x, ptr addrspace(3) %tile
  %y = load volatile float, ptr addrspace(3) %tile
  %z = fmul float %y, %scale
  store float %z, ptr addrspace(1) %out
  %next = getelementptr i64, ptr addrspace(1) %out, i64 1
  store i64 %at, ptr addrspace(1) %next
  ret void
}

; ----- a required size needs no constants
; HAS LocalSize 8 2 1
; LACKS SpecId
define spir_kernel void @k() !reqd_work_group_size !{i32 8, i32 2, i32 1} { ret void }

; ----- beside an open size, a required one is the default
; HAS OpSpecConstant %i32 8
define spir_kernel void @open() { ret void }
define spir_kernel void @fixed() !reqd_work_group_size !{i32 8, i32 2, i32 1} { ret void }

; ----- only what the source allows may be fused
; HAS OpFMul[^]*OpFAdd
; HAS NoContraction
; LACKS NoContraction[^]*NoContraction
define spir_kernel void @k(ptr addrspace(1) %p, float %a, float %b) {
  %product = fmul float %a, %b
  %sum = fadd contract float %product, %a
  store float %sum, ptr addrspace(1) %p
  ret void
}

; ----- emulation uses the instructions for carries and wide products
; HAS OpIAddCarry
; HAS OpUMulExtended
; LACKS Int64
define spir_kernel void @k(ptr addrspace(1) %p, i64 %a, i64 %b) {
  %product = mul i64 %a, %b
  %sum = add i64 %product, %a
  store i64 %sum, ptr addrspace(1) %p
  ret void
}

; ----- declared features are native
; NATIVE
; HAS OpUDiv %i64
; HAS OpSDiv %i8
; HAS OpFAdd %f64
; HAS OpFMul %f16
; HAS OpGroupNonUniformIAdd %i32 %i32_3 Reduce
; LACKS OpSRem
declare spir_func i32 @_Z20sub_group_reduce_addi(i32)
define spir_kernel void @k(ptr addrspace(1) %p, i64 %a, i8 %b, double %c, half %d, i32 %e) {
  %q = udiv i64 1000, %a
  store i64 %q, ptr addrspace(1) %p
  %r = srem i8 100, %b
  %wide = zext i8 %r to i32
  %byte = getelementptr i64, ptr addrspace(1) %p, i64 3
  store i32 %wide, ptr addrspace(1) %byte
  %s = fadd double %c, 1.0
  %next = getelementptr i64, ptr addrspace(1) %p, i64 1
  store double %s, ptr addrspace(1) %next
  %t = fmul half %d, %d
  %last = getelementptr i64, ptr addrspace(1) %p, i64 2
  store half %t, ptr addrspace(1) %last
  %u = call spir_func i32 @_Z20sub_group_reduce_addi(i32 %e)
  %total = getelementptr i64, ptr addrspace(1) %p, i64 4
  store i32 %u, ptr addrspace(1) %total
  ret void
}

; ----- a loop that never ends, and a fence
; HAS OpLoopMerge
; HAS OpMemoryBarrier
define spir_kernel void @k(ptr addrspace(1) %p) {
  br label %loop
loop:
  %old = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  fence seq_cst
  br label %loop
}
