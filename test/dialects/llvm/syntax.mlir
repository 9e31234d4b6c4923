// Forms that the output of clang does not reach.
llvm.func @a(%a: i32, %f: f32, %p: !llvm.ptr, %b: i1, %v: vector<2xi1>, %vp: vector<2x!llvm.ptr>) {
 %0 = llvm.add %a, %a overflow<none> : i32
 %13 = llvm.mlir.zero : i8
 %1 = llvm.icmp "ne" %vp, %vp : vector<2x!llvm.ptr>
 %2 = llvm.fcmp "_true" %f, %f {fastmathFlags = #llvm.fastmath<fast>} : f32
 %3 = llvm.fadd %f, %f {fastmathFlags = #llvm.fastmath<nnan,ninf,reassoc>} : f32
 %4 = llvm.fadd %f, %f {fastmathFlags = #llvm.fastmath<none>} : f32
 %5 = llvm.fneg %f {fastmathFlags = #llvm.fastmath<afn>} : f32
 %6 = llvm.select %b, %f, %f {fastmathFlags = #llvm.fastmath<fast>} : i1, f32
 %7 = "llvm.intr.sqrt"(%f) : (f32) -> f32
 %8 = llvm.intr.sin(%f) {fastmathFlags = #llvm.fastmath<fast>} : (f32) -> f32
 %9 = llvm.call @g() {fastmathFlags = #llvm.fastmath<fast>} : () -> f32
 llvm.call %p(%a) vararg(!llvm.func<void (i32, ...)>) : !llvm.ptr, (i32) -> ()
 %10 = llvm.getelementptr %p[-1] : (!llvm.ptr) -> !llvm.ptr, i8
 %11 = llvm.getelementptr %vp[%a] : (vector<2x!llvm.ptr>, i32) -> vector<2x!llvm.ptr>, i8
 %12 = llvm.alloca %a x !llvm.array<2 x ptr<3>> : (i32) -> !llvm.ptr<5>
 "llvm.intr.memcpy"(%p, %p, %a) <{isVolatile = true}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
 "llvm.intr.memset"(%p, %13, %a) {isVolatile = false} : (!llvm.ptr, i8, i32) -> ()
 llvm.switch %a : i32, ^a [] {foo}
^a:
 llvm.switch %a : i32, ^b(%a : i32) [ 1: ^a, 4294967295: ^b(%0 : i32) ] {branch_weights = array<i32: 1, 2, 3>}
^b(%x: i32):
 llvm.switch %b : i1, ^c [ 1: ^a ]
^c:
 llvm.unreachable
}
llvm.func @g() -> f32
// -----
llvm.func @c() {
 %0 = llvm.mlir.constant(1 : index) : i64
 %1 = llvm.mlir.constant([1.0 : f32, 2.0 : f32]) : !llvm.struct<(f32, f32)>
 %2 = llvm.mlir.constant("ab") : !llvm.array<2 x i8>
 %3 = llvm.mlir.constant(1.0 : f8E4M3FN) : i8
 %4 = llvm.mlir.constant(dense<1> : vector<2x2xi32>) : !llvm.array<2 x vector<2xi32>>
 %5 = llvm.mlir.constant(sparse<[[0]],[1.0]> : vector<4xf32>) : vector<4xf32>
 %7 = llvm.mlir.none : !llvm.token
 %8 = llvm.mlir.constant([[1 : i32, #llvm.zero], #llvm.undef]) : !llvm.array<2 x struct<(i32, ptr)>>
 %9 = llvm.mlir.constant(dense<(1.0,2.0)> : tensor<2xcomplex<f32>>) : !llvm.array<2 x struct<(f32,f32)>>
 llvm.return
}
// -----
"a.b"() : () -> (!llvm.void, !llvm.func<void (...)>, !llvm.func<i32 (i32, f32, ...)>, !llvm.ptr<0>, !llvm.ptr<42>, !llvm.struct<()>, !llvm.struct<packed ()>, !llvm.struct<"a", opaque>, !llvm.struct<"", ()>, !llvm.struct<"b", packed (i32, !llvm.struct<(i1)>)>, !llvm.array<0 x array<3 x vector<4x!llvm.ptr>>>, !llvm.target<"a">, !llvm.target<"a", ptr, i32, 1, 2>, !llvm.label, !llvm.metadata, !llvm.ppc_fp128, !llvm.x86_amx, vector<4x!llvm.ppc_fp128>, vector<[2]x!llvm.ptr<1>>, !llvm<struct<(i32)>>, !llvm.struct<(index, memref<?xf32>)>, !llvm.func<struct<(i8)> (array<2 x i8>)>)
// -----
"a.b"() : () -> (!llvm.struct<"self", (struct<"self">)>, !llvm.struct<"x", (struct<"y", (struct<"x">)>)>)
// -----
!s = !llvm.struct<(i32, f32)>
llvm.func @al(!llvm.array<2 x !s>) -> !llvm.void
llvm.func private @p() { llvm.return }
llvm.func extern_weak hidden unnamed_addr cc_10 @q(i32 {llvm.inreg}) attributes {sym_visibility = "private"}
llvm.func linkonce_odr protected @r() attributes {alignment = 2 : i64, garbageCollector = "x", section = "s", passthrough = ["a"], memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = readwrite, errnoMem = none, targetMem0 = none, targetMem1 = none>, target_features = #llvm.target_features<["+a"]>, frame_pointer = #llvm.framePointerKind<none>} { llvm.return }
llvm.func ccc @s()
llvm.func external @t(...)
llvm.func @w() attributes {arm_streaming, tune_cpu = "x", denormal_fp_math = "ieee", uwtable_kind = #llvm.uwtableKind<async>}
// -----
llvm.comdat @cd { llvm.comdat_selector @any any
 llvm.comdat_selector @l largest }
llvm.mlir.global @g(1 : i64) comdat(@cd::@any) : i64
llvm.func @f() comdat(@cd::@l) attributes {dso_local}
llvm.mlir.global common @c(0 : i32) {addr_space = 3 : i32} : i32
llvm.mlir.global appending @ap() : !llvm.array<2 x i64>
llvm.mlir.global weak_odr @x() {externally_initialized} : i8
llvm.mlir.global internal constant @z(dense<[1.0, 2.0]> : vector<2xf32>) : vector<2xf32>
llvm.mlir.global external @e2("") {foo}
llvm.mlir.alias weak hidden thread_local unnamed_addr @al : i64 { %0 = llvm.mlir.addressof @g : !llvm.ptr
 llvm.return %0 : !llvm.ptr }
llvm.func @d() { llvm.return }
llvm.mlir.global_dtors dtors = [@d], priorities = [0 : i32], data = [#llvm.zero]
llvm.linker_options ["a", "b"]
llvm.module_flags [#llvm.mlir.module_flag<error,"wchar_size",4:i32>, #llvm.mlir.module_flag<append, "CG Profile", [#llvm.cgprofile_entry<from = @d, to = @d, count = 222>]>]
// -----
func.func @v(%a: vector<4xf32>, %b: vector<[4]xf32>, %c: vector<8xi1>, %p: !llvm.ptr, %i: i64, %d: vector<8xf32>, %f: f32, %j: i32) {
 %0 = llvm.intr.vector.insert %a, %b[0] : vector<4xf32> into vector<[4]xf32>
 %1 = llvm.intr.vector.extract %b[0] : vector<4xf32> from vector<[4]xf32>
 %2 = llvm.intr.get.active.lane.mask %i, %i : i64, i64 to vector<8xi1>
 return }
// -----
func.func @v(%a: vector<4xf32>, %c: vector<8xi1>, %p: !llvm.ptr, %i: i64, %d: vector<8xf32>, %f: f32, %j: i32) {
 %5 = "llvm.intr.masked.expandload"(%p, %c, %d) : (!llvm.ptr, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
 %6 = llvm.intr.stepvector : vector<4xi32>
 %7 = "llvm.intr.vscale"() : () -> i32
 %8 = llvm.intr.expect.with.probability %j, %j, 0.5 : i32
 %9 = llvm.intr.ssa.copy %f : f32
 %10 = llvm.intr.masked.load %p, %c {alignment = 1 : i32} : (!llvm.ptr, vector<8xi1>) -> vector<8xf32>
 llvm.intr.masked.store %d, %p, %c {alignment = 1 : i32} : vector<8xf32>, vector<8xi1> into !llvm.ptr
 %11 = llvm.intr.powi(%a, %j) : (vector<4xf32>, i32) -> vector<4xf32>
 %12 = llvm.intr.lrint(%a) : (vector<4xf32>) -> vector<4xi32>
 %13 = "llvm.intr.vector.reduce.fmul"(%f, %a) {fastmathFlags = #llvm.fastmath<reassoc>} : (f32, vector<4xf32>) -> f32
 %14 = llvm.call_intrinsic "llvm.round"(%f) {fastmathFlags = #llvm.fastmath<reassoc>} : (f32) -> f32
 %15 = llvm.inline_asm asm_dialect = intel operand_attrs = [{elementtype = i32}] "a", "b" %p : (!llvm.ptr) -> i8
 llvm.inline_asm tail_call_kind = <none> "a", "b" : () -> ()
 %16 = llvm.intr.sshl.sat(%j, %j) : (i32, i32) -> i32
 %17 = "llvm.intr.annotation"(%j, %p, %p, %j) : (i32, !llvm.ptr, !llvm.ptr, i32) -> i32
 "llvm.intr.trap"() : () -> ()
 llvm.intr.debugtrap
 %18 = llvm.atomicrmw _and %p, %j acquire : !llvm.ptr, i32
 %19 = llvm.load %p {nontemporal, llvm.mmra = #llvm.mmra_tag<"a":"b">} : !llvm.ptr -> i8
 %20 = llvm.bitcast %a : vector<4xf32> to i128
 %21 = llvm.ptrtoint %p : !llvm.ptr to i1
 llvm.intr.vaend %p : !llvm.ptr
 %22 = llvm.intr.stacksave : !llvm.ptr<1>
 %23 = llvm.fptrunc %f : f32 to f16
 return }
// -----
#f = #llvm.di_file<"a" in "b">
#cu = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #f, isOptimized = true, emissionKind = Full>
#sp = #llvm.di_subprogram<compileUnit = #cu, scope = #f, name = "x", file = #f, subprogramFlags = "Optimized|Definition", type = <callingConvention = DW_CC_normal>>
#t = #llvm.di_composite_type<tag = DW_TAG_array_type, flags = "Vector|Public", elements = #llvm.di_subrange<count = 4>>
#t2 = #llvm.di_composite_type<flags = "Public">
#v = #llvm.di_local_variable<scope = #sp, name = "v", type = #t>
#v2 = #llvm.di_local_variable<scope = #sp, name = "v", type = #t2>
#l = #llvm.di_label<scope = #sp, name = "l", file = #f, line = 42>
llvm.func @f(%a: i32, %p: !llvm.ptr) {
 llvm.intr.dbg.value #v #llvm.di_expression<> = %a : i32
 llvm.intr.dbg.value #v #llvm.di_expression<[DW_OP_LLVM_convert(32, DW_ATE_signed), DW_OP_constu(0x10)]> = %a : i32
 llvm.intr.dbg.declare #v2 = %p : !llvm.ptr {foo}
 llvm.intr.dbg.label #l
 llvm.return
} loc(fused<#sp>["a":1:1])
// -----
#d = #llvm.alias_scope_domain<id = distinct[0]<>, description = "d">
#s = #llvm.alias_scope<id = "s", domain = #d>
#r = #llvm.tbaa_root<id = "r">
#t = #llvm.tbaa_type_desc<id = "t", members = {<#r, 0>, #llvm.tbaa_member<#r, 4>}>
#g = #llvm.tbaa_tag<access_type = #t, base_type = #t, offset = 0, constant = true>
llvm.func @f(%p: !llvm.ptr) {
 llvm.intr.experimental.noalias.scope.decl #s
 llvm.call @f(%p) {tbaa = [#g], alias_scopes = [#s], access_groups = [#llvm.access_group<id = distinct[1]<>>]} : (!llvm.ptr) -> ()
 llvm.br ^a {loop_annotation = #llvm.loop_annotation<unroll = <disable = true>, startLoc = loc(fused<"a">["a":1:1])>}
^a: llvm.return }
// -----
module attributes {dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<"dlti.endianness", "big">, #dlti.dl_entry<index, 32 : i32>, #dlti.dl_entry<i64, dense<64> : vector<2xi64>>>, a.b = #dlti.dl_entry<"a", 1>, a.c = #dlti.dl_spec<>, dlti.map = #dlti.map<"a" = 1 : i32>, dlti.target_system_spec = #dlti.target_system_spec<"CPU" = #dlti.target_device_spec<"a" = 1 : i32>>} {}
// -----
#f = #llvm.di_file<"a" in "b">
#b = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "", sizeInBits = 0>
#e = #llvm.di_expression<[DW_OP_LLVM_fragment(16, 8), DW_OP_deref, DW_OP_plus_uconst(4)]>
#cu = #llvm.di_compile_unit<splitDebugFilename="x", nameTableKind = GNU, id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #f, isOptimized = false, emissionKind = None, producer=""> 
#cu2 = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #f, isOptimized = false, emissionKind = LineTablesOnly, nameTableKind = Default> 
#c = #llvm.di_composite_type<associated=#e, allocated=#e, rank=#e, dataLocation=#e, alignInBits=1, sizeInBits=2, flags="Public|Vector", baseType=#b, scope=#f, line=1, file=#f, name="n", tag=DW_TAG_array_type, elements=#b>
#c0 = #llvm.di_composite_type<flags=Zero, line=0>
#d = #llvm.di_derived_type<extraData=#b, dwarfAddressSpace=0, offsetInBits=1, alignInBits=1, sizeInBits=1, baseType=#b, name="n", tag=DW_TAG_member>
#an = #llvm.di_annotation<name="a", value="b">
#sp = #llvm.di_subprogram<subprogramFlags=Definition, scopeLine=0, line=0, file=#f, name="a", annotations=#an>
#m = #llvm.di_module<isDecl=true, line=1, apinotes="a", includePath="i", configMacros="c", name="n", scope=#f, file=#f>
#ns = #llvm.di_namespace<name="n", scope=#f, exportSymbols=false>
#ie = #llvm.di_imported_entity<name="n", line=1, file=#f, entity=#m, scope=#sp, tag=DW_TAG_imported_module>
#st = #llvm.di_string_type<encoding=DW_ATE_UTF, stringLocationExp=#e, stringLengthExp=#e, alignInBits=8, sizeInBits=8, name="s", tag=DW_TAG_string_type>
#cb = #llvm.di_common_block<line=1, file=#f, name="n", scope=#sp>
#gs = #llvm.di_generic_subrange<count=#e, lowerBound=#e, stride=#e>
#sr = #llvm.di_subrange<stride=1, upperBound=2, lowerBound=0, count=3>
#lf = #llvm.di_lexical_block_file<scope=#sp, file=#f, discriminator=0>
#lv = #llvm.di_local_variable<flags=Artificial, type=#b, alignInBits=8, arg=0, line=1, scope=#sp>
#gv = #llvm.di_global_variable<alignInBits=8, isDefined=false, isLocalToUnit=false, type=#b, line=0, file=#f>
#ge = #llvm.di_global_variable_expression<var=#gv, expr=#e>
#ge2 = #llvm.di_global_variable_expression<var=#gv>
#ag = #llvm.access_group<id=distinct[1]<>>
#fu = #llvm.loop_annotation<disableNonforced = false>
#l = #llvm.loop_annotation<isVectorized=false, mustProgress=true, unswitch=<partialDisable=true>, peeled=<count=2:i32>, pipeline=<disable=true, initiationinterval=1:i32>, distribute=<disable=true, followupCoincident=#fu, followupSequential=#fu, followupFallback=#fu, followupAll=#fu>, licm=<disable=true, versioningDisable=true>, unrollAndJam=<disable=false,count=1:i32,followupOuter=#fu,followupInner=#fu,followupRemainderOuter=#fu,followupRemainderInner=#fu,followupAll=#fu>, unroll=<full=true,runtimeDisable=true,count=3,disable=true,followupUnrolled=#fu,followupRemainder=#fu,followupAll=#fu>, interleave=<count=1:i32>, vectorize=<width=4:i32,scalableEnable=false,predicateEnable=true,disable=false,followupVectorized=#fu,followupEpilogue=#fu,followupAll=#fu>, parallelAccesses=#ag,#ag>
"a.b"() {a=[#b,#cu,#cu2,#c,#c0,#d,#sp,#ns,#ie,#st,#cb,#gs,#sr,#lf,#lv,#ge,#ge2,#l,#llvm.tbaa_root<>, #llvm.tbaa_root,#llvm.di_expression<>, #llvm.di_subroutine_type<>,#llvm.dereferenceable<bytes=4,mayBeNull=false>,#llvm.alias_scope_domain<id="x">,#llvm.vscale_range<minRange=1:i32,maxRange=2:i32>, #llvm.framePointerKind<"non-leaf">, #llvm.mmra_tag<"a":"b">]} : () -> ()
llvm.func @f(%p: !llvm.ptr) vscale_range(1, 2) { %0 = llvm.load %p dereferenceable<bytes = 4, mayBeNull = true> : !llvm.ptr -> !llvm.ptr
%2 = llvm.mlir.zero : i64
%1 = llvm.inttoptr %2 dereferenceable<bytes = 4> : i64 to !llvm.ptr
llvm.return }
