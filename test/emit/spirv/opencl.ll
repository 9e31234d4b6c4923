; Modules that must become valid SPIR-V for OpenCL. Each HAS line is a regular expression that the assembly matches,
; and each LACKS line one that it does not.

; ----- an empty module
; HAS OpCapability Linkage
; LACKS OpCapability (Int|Float|Generic|Vector)

; ----- only the capabilities that are used
; HAS OpCapability Int16
; HAS OpCapability Vector16
; HAS OpMemoryModel Physical64 OpenCL
; LACKS OpCapability (Int64|Int8|Float)
define <8 x i16> @f(<8 x i16> %a) {
  %r = add <8 x i16> %a, %a
  ret <8 x i16> %r
}

; ----- 32-bit addresses by the triple
; HAS Physical32
; LACKS Int64
target triple = "spirv32-unknown-unknown"
declare spir_func i32 @_Z13get_global_idj(i32)
define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %i = call spir_func i32 @_Z13get_global_idj(i32 1)
  %less = icmp ult ptr addrspace(1) %p, %q
  %z = zext i1 %less to i32
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 %z, ptr addrspace(1) %at
  ret void
}

; ----- linkage of every kind
; HAS LinkageAttributes "plain" Export
; HAS LinkageAttributes "weak" Export
; HAS LinkageAttributes "outside" Import
; HAS LinkageAttributes "maybe" Import
; HAS LinkageAttributes "extern" Import
; HAS LinkageAttributes "common" Export
; LACKS LinkageAttributes "(inner|own|k)"
@extern = external addrspace(1) global i32
@common = common addrspace(1) global i32 0
@own = internal addrspace(1) global i32 1
@once = linkonce_odr addrspace(1) constant i32 2
@elsewhere = available_externally addrspace(1) constant i32 3
declare i32 @outside(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1))
declare extern_weak void @maybe()
define internal void @inner() noinline { call void @maybe()  ret void }
define weak void @weak() { call void @inner()  ret void }
define i32 @plain() {
  %r = call i32 @outside(ptr addrspace(1) @extern, ptr addrspace(1) @own, ptr addrspace(1) @once, ptr addrspace(1) @elsewhere)
  ret i32 %r
}
define spir_kernel void @k() { call void @weak()  ret void }

; ----- names that need quoting
; HAS OpEntryPoint Kernel %\w+ "a \\"b\\" \\\\ é"
define spir_kernel void @"a \22b\22 \5C \C3\A9"(i32 %"x y", i32 %"\FF", i32 %i32, i32 %"1st", i32 %_) { ret void }
define void @0() { ret void }
@1 = addrspace(1) global i8 1

; ----- execution modes
; HAS LocalSize 8 4 1
; HAS LocalSizeHint 16 1 1
; HAS VecTypeHint 262149
; HAS SubgroupSize 8
; HAS ContractionOff
define spir_kernel void @k() !reqd_work_group_size !0 !work_group_size_hint !1 !vec_type_hint !2 !intel_reqd_sub_group_size !3 { ret void }
!0 = !{i32 8, i32 4, i32 1}
!1 = !{i32 16}
!2 = !{<4 x float> undef, i32 0}
!3 = !{i32 8}

; ----- an undefined aggregate is one value, also inside a constant
; HAS OpStore %\w+ %\w+ Aligned 4
; HAS OpUndef %struct
; HAS OpUndef %array
; LACKS OpStore[^]*OpStore
@g = addrspace(1) global { i32, [2 x float] } { i32 1, [2 x float] poison }
define void @f(ptr %p) {
  store { i32, { [2 x i16], float } } undef, ptr %p, align 4
  ret void
}

; ----- initializers that hold addresses, in any order
; HAS OpSpecConstantOp %\w+ PtrCastToGeneric
; HAS OpSpecConstantOp %\w+ PtrAccessChain
; HAS OpSpecConstantOp %i64 ConvertPtrToU
@table = addrspace(1) global [3 x ptr addrspace(4)] [ptr addrspace(4) addrspacecast (ptr addrspace(1) @late to ptr addrspace(4)), ptr addrspace(4) null, ptr addrspace(4) addrspacecast (ptr addrspace(2) @text to ptr addrspace(4))]
@inside = addrspace(1) global ptr addrspace(1) getelementptr ([4 x i32], ptr addrspace(1) @late, i64 0, i64 2)
@number = addrspace(1) global { i64, ptr addrspace(1) } { i64 ptrtoint (ptr addrspace(1) @byte to i64), ptr addrspace(1) inttoptr (i64 4096 to ptr addrspace(1)) }
@direct = addrspace(1) global ptr addrspace(1) @byte
@late = addrspace(1) global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@byte = addrspace(1) global i8 7
@text = addrspace(2) constant [3 x i8] c"ab\00"
@odd = addrspace(1) global <{ i8, ptr addrspace(1), i24 }> <{ i8 1, ptr addrspace(1) @late, i24 5 }>

; ----- globals of odd types and places
%opaque = type opaque
%empty = type {}
@a = external addrspace(1) global %opaque
@b = addrspace(1) global %empty zeroinitializer
@c = addrspace(1) global [0 x i32] zeroinitializer
@d = addrspace(1) global i1 true
@e = addrspace(3) global [4 x float] undef
@f = addrspace(2) constant <3 x half> <half 1.0, half 2.0, half undef>
@g = addrspace(1) global double 0x7FF8000000000001
@h = addrspace(4) global i32 0
@i = external addrspace(3) global [0 x i8]
@j = addrspace(1) global { %empty, [2 x %empty], <4 x i1> } zeroinitializer
@k = addrspace(2) constant i32 undef
@l = addrspace(1) global [2 x float] [float -0.0, float 0x36A0000000000000]
@m = thread_local addrspace(1) global i128 -1
@n = addrspace(1) global <2 x ptr addrspace(1)> <ptr addrspace(1) @d, ptr addrspace(1) null>
@llvm.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @b to ptr)], section "llvm.metadata"
define ptr addrspace(1) @use() { ret ptr addrspace(1) @a }

; ----- globals and buffers in address space 0 make it generic
; HAS OpVariable %\w+ CrossWorkgroup
; HAS OpPtrCastToGeneric
@count = global i32 0
@address = global ptr @count
declare void @take(ptr, ptr, ptr)
define spir_kernel void @k(ptr %buffer, i1 %c, ptr byval({ i32 }) %s) {
  %slot = alloca i32
  %p = select i1 %c, ptr %slot, ptr @count
  call void @take(ptr %p, ptr %buffer, ptr %s)
  ret void
}

; ----- casts between all address spaces
; HAS OpGenericCastToPtr
define void @f(ptr %p0, ptr addrspace(1) %p1, ptr addrspace(2) %p2, ptr addrspace(4) %p4, ptr %out) {
  %a = addrspacecast ptr %p0 to ptr addrspace(4)
  store volatile ptr addrspace(4) %a, ptr %out
  %b = addrspacecast ptr addrspace(2) %p2 to ptr addrspace(4)
  store volatile ptr addrspace(4) %b, ptr %out
  %c = addrspacecast ptr addrspace(4) %p4 to ptr addrspace(3)
  store volatile ptr addrspace(3) %c, ptr %out
  %d = addrspacecast ptr addrspace(1) %p1 to ptr
  store volatile ptr %d, ptr %out
  %e = addrspacecast ptr addrspace(1) %p1 to ptr addrspace(5)
  store volatile ptr addrspace(5) %e, ptr %out
  store volatile ptr addrspace(4) addrspacecast (ptr addrspace(1) null to ptr addrspace(4)), ptr %out
  %bit = ptrtoint ptr %p0 to i1
  %back = inttoptr i1 %bit to ptr
  store volatile ptr %back, ptr %out
  %wide = ptrtoint ptr %p0 to i128
  store i128 %wide, ptr %out
  ret void
}

; ----- atomics with scopes, orderings and every type
; HAS OpAtomicSMax %i32 %\w+ %i32_2 %i32_770
; HAS OpAtomicIAdd %i64 %\w+ %i32_3 %i32_0
; HAS OpCapability Int64Atomics
; HAS OpMemoryBarrier
define void @f(ptr addrspace(1) %p, ptr addrspace(3) %l, ptr addrspace(2) %c, ptr %q) {
  %a = atomicrmw max ptr addrspace(3) %l, i32 1 syncscope("workgroup") acquire
  %b = atomicrmw add ptr addrspace(1) %p, i64 1 syncscope("subgroup") monotonic
  %x = atomicrmw xchg ptr addrspace(1) %p, ptr %q seq_cst
  %y = atomicrmw xchg ptr addrspace(1) %p, float 1.0 syncscope("singlethread") release
  %z = atomicrmw fadd ptr addrspace(1) %p, double 1.0 acq_rel
  %h = atomicrmw fmax ptr addrspace(1) %p, half 1.0 monotonic
  %n = atomicrmw nand ptr %q, i8 1 monotonic
  %w = atomicrmw uinc_wrap ptr %q, i16 9 monotonic
  %pair = cmpxchg weak ptr addrspace(1) %p, ptr %x, ptr null acq_rel acquire
  %ok = extractvalue { ptr, i1 } %pair, 1
  store i1 %ok, ptr %q
  %two = cmpxchg ptr addrspace(1) %p, i32 1, i32 2 monotonic seq_cst
  %r = load atomic ptr, ptr addrspace(1) %p acquire, align 8
  store atomic ptr %r, ptr addrspace(3) %l release, align 8
  %k = load atomic float, ptr addrspace(2) %c unordered, align 4
  store atomic volatile float %k, ptr %q seq_cst, align 4
  fence syncscope("workgroup") release
  ret void
}

; ----- several edges to one block, and phis of every type
define { i32, ptr } @f(i64 %x, i1 %c, ptr %p, { i32, ptr } %s) {
entry:
  %q = getelementptr float, ptr %p, i64 1
  switch i64 %x, label %other [ i64 -1, label %join  i64 4294967296, label %join  i64 7, label %loop ]
other:
  br i1 %c, label %join, label %join
loop:
  %at = phi ptr [ %q, %entry ], [ %next, %loop ]
  %next = getelementptr inbounds { i8, i64 }, ptr %at, i64 -1, i32 1
  %more = load volatile i1, ptr %next
  br i1 %more, label %loop, label %join
dead:
  br label %join
join:
  %a = phi ptr [ %q, %entry ], [ %q, %entry ], [ null, %other ], [ null, %other ], [ %next, %loop ], [ undef, %dead ]
  %b = phi { i32, ptr } [ %s, %entry ], [ %s, %entry ], [ zeroinitializer, %other ], [ zeroinitializer, %other ], [ poison, %loop ], [ %s, %dead ]
  %r = insertvalue { i32, ptr } %b, ptr %a, 1
  %t = select i1 %c, { i32, ptr } %r, { i32, ptr } %s
  ret { i32, ptr } %t
}
define i8 @bits(i1 %c, i3 %n) {
  switch i1 %c, label %a [ i1 true, label %b ]
a:
  switch i3 %n, label %b [ i3 -1, label %d ]
b:
  ret i8 1
d:
  unreachable
}

; ----- vectors
; HAS OpVectorShuffle
define <4 x float> @f(<4 x float> %a, <2 x float> %b, i1 %c, i8 %i, <4 x i1> %m, ptr %p) {
  %s = shufflevector <2 x float> %b, <2 x float> poison, <4 x i32> <i32 0, i32 poison, i32 1, i32 3>
  %t = select i1 %c, <4 x float> %a, <4 x float> %s
  %u = fcmp ord <4 x float> %t, %a
  %v = xor <4 x i1> %u, %m
  %w = uitofp <4 x i1> %v to <4 x float>
  %e = extractelement <4 x float> %w, i8 %i
  %x = insertelement <4 x float> %t, float %e, i8 %i
  %n = bitcast <4 x i1> %v to i4
  store i4 %n, ptr %p
  %d = bitcast <2 x float> %b to double
  store volatile double %d, ptr %p
  %y = frem <4 x float> %x, <float 1.0, float undef, float 2.0, float 3.0>
  %z = freeze <4 x float> %y
  ret <4 x float> %z
}
define <1 x i32> @one(<1 x i32> %a, <5 x i8> %b, <2 x ptr> %p, <32 x i32> %wide) {
  %q = getelementptr i32, <2 x ptr> %p, <2 x i64> <i64 1, i64 2>
  %l = extractelement <2 x ptr> %q, i32 1
  store <5 x i8> %b, ptr %l
  store <32 x i32> %wide, ptr %l
  ret <1 x i32> %a
}
define <4 x i1> @masks(<4 x i1> %a, <4 x i1> %b, i1 %c) {
  %r = icmp slt <4 x i1> %a, %b
  %s = add <4 x i1> %r, <i1 true, i1 false, i1 true, i1 undef>
  %t = insertelement <4 x i1> %s, i1 %c, i32 0
  ret <4 x i1> %t
}

; ----- parameters and their attributes
; HAS FuncParamAttr ByVal
; HAS FuncParamAttr Zext
; HAS FuncParamAttr NoAlias
%pair = type { i8, i32 }
declare void @outside(ptr sret(%pair), ptr byval(%pair) align 4, i1 zeroext, i16 signext, ptr addrspace(1) byval(i32))
declare {} @nothing({}, [0 x i8])
define spir_kernel void @k(ptr byval(%pair) %s, i1 %b, i8 zeroext %c, ptr addrspace(1) noalias readonly %p, %pair %whole, <3 x i1> %m, half %h, ptr addrspace(4) %g) {
  %r = alloca %pair, i32 2
  call void @outside(ptr sret(%pair) %r, ptr byval(%pair) %s, i1 %b, i16 3, ptr addrspace(1) byval(i32) %p)
  %e = call {} @nothing({} zeroinitializer, [0 x i8] undef)
  ret void
}

; ----- a kernel that another calls, and a kernel that is only declared
declare spir_kernel void @far(ptr addrspace(1))
define spir_kernel void @inner(ptr addrspace(1) %p) { store i32 1, ptr addrspace(1) %p  ret void }
define spir_kernel void @outer(ptr addrspace(1) %p) {
  call spir_kernel void @inner(ptr addrspace(1) %p)
  call spir_kernel void @far(ptr addrspace(1) %p)
  ret void
}

; ----- copies and fills
; HAS OpCopyMemorySized
@text = private addrspace(2) constant [40 x i8] zeroinitializer
define void @f(ptr %p, ptr addrspace(1) %g, i32 %n, i8 %byte) {
  call void @llvm.memcpy.p0.p2.i64(ptr align 4 %p, ptr addrspace(2) align 8 @text, i64 40, i1 true)
  call void @llvm.memcpy.p1.p0.i32(ptr addrspace(1) %g, ptr %p, i32 %n, i1 false)
  call void @llvm.memcpy.p1.p0.i32(ptr addrspace(1) %g, ptr %p, i32 0, i1 true)
  call void @llvm.memmove.p1.p0.i32(ptr addrspace(1) %g, ptr %p, i32 %n, i1 false)
  call void @llvm.memset.p1.i32(ptr addrspace(1) %g, i8 %byte, i32 %n, i1 false)
  store i32 0, ptr %p, !nontemporal !0
  %same = getelementptr i32, ptr %p
  store volatile i32 1, ptr %same
  ret void
}
!0 = !{i32 1}

; ----- printf
; HAS OpExtInst %i32 %\w+ printf
@format = private addrspace(2) constant [9 x i8] c"%d %f %s\00"
declare i32 @printf(ptr addrspace(2), ...)
define spir_kernel void @k(i32 %x) {
  %n = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i32 %x, double 1.5, ptr addrspace(2) @format)
  ret void
}

; ----- events
declare spir_func target("spirv.Event") @_Z21async_work_group_copyPU3AS3iPU3AS1Kim9ocl_event(ptr addrspace(3), ptr addrspace(1), i64, target("spirv.Event"))
declare spir_func void @_Z17wait_group_eventsiPU3AS49ocl_event(i32, ptr addrspace(4))
define spir_kernel void @k(ptr addrspace(3) %l, ptr addrspace(1) %g) {
  %slot = alloca target("spirv.Event")
  %e = call spir_func target("spirv.Event") @_Z21async_work_group_copyPU3AS3iPU3AS1Kim9ocl_event(ptr addrspace(3) %l, ptr addrspace(1) %g, i64 4, target("spirv.Event") zeroinitializer)
  store target("spirv.Event") %e, ptr %slot
  %generic = addrspacecast ptr %slot to ptr addrspace(4)
  call spir_func void @_Z17wait_group_eventsiPU3AS49ocl_event(i32 1, ptr addrspace(4) %generic)
  ret void
}

; ----- built-in variables
; HAS BuiltIn GlobalInvocationId
; HAS BuiltIn WorkDim
; LACKS Import
@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>
@__spirv_BuiltInWorkgroupSize = external addrspace(7) constant <3 x i64>
@__spirv_BuiltInWorkDim = external addrspace(1) constant i32
define spir_kernel void @k(ptr addrspace(1) %p) {
  %id = load <3 x i64>, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId to ptr addrspace(4))
  store volatile <3 x i64> %id, ptr addrspace(1) %p
  %y = load i64, ptr addrspace(7) getelementptr (i8, ptr addrspace(7) @__spirv_BuiltInWorkgroupSize, i64 8)
  store volatile i64 %y, ptr addrspace(1) %p
  %n = load i32, ptr addrspace(1) @__spirv_BuiltInWorkDim
  store volatile i32 %n, ptr addrspace(1) %p
  ret void
}

; ----- a variable in a later block
declare void @take(ptr)
define void @f(i1 %c) {
  br i1 %c, label %then, label %end
then:
  %slot = alloca [2 x i64], align 32
  %none = alloca i32, i32 0
  call void @take(ptr %slot)
  call void @take(ptr %none)
  br label %end
end:
  ret void
}

; ----- a generic pointer is asked for its address space
; HAS OpGenericCastToPtrExplicit %\w+ %\w+ CrossWorkgroup
; HAS OpGenericCastToPtrExplicit %\w+ %\w+ Workgroup
; LACKS Import
declare ptr addrspace(1) @__to_global(ptr addrspace(4))
declare i32 @_Z9get_fencePU3AS4v(ptr addrspace(4))
define void @f(ptr addrspace(4) %p) {
  %global = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %flags = call i32 @_Z9get_fencePU3AS4v(ptr addrspace(4) %p)
  store i32 %flags, ptr addrspace(1) %global
  ret void
}
