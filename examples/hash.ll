; ModuleID = 'hash.cl'
source_filename = "hash.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite)
define dso_local spir_kernel void @hash(ptr addrspace(1) noundef align 8 captures(none) %values) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 !kernel_arg_name !11 {
entry:
  %call.i = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #3
  %arrayidx.i = getelementptr inbounds nuw i64, ptr addrspace(1) %values, i64 %call.i
  %0 = load i64, ptr addrspace(1) %arrayidx.i, align 8, !tbaa !12
  %add.i = add i64 %0, -7046029254386353131
  %shr.i = lshr i64 %add.i, 30
  %xor.i = xor i64 %shr.i, %add.i
  %mul.i = mul i64 %xor.i, -4658895280553007687
  %shr1.i = lshr i64 %mul.i, 27
  %xor2.i = xor i64 %shr1.i, %mul.i
  %mul3.i = mul i64 %xor2.i, -7723592293110705685
  %shr4.i = lshr i64 %mul3.i, 31
  %xor5.i = xor i64 %shr4.i, %mul3.i
  store i64 %xor5.i, ptr addrspace(1) %arrayidx.i, align 8, !tbaa !12
  ret void
}

; Function Attrs: alwaysinline convergent mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite)
define dso_local spir_func void @__clang_ocl_kern_imp_hash(ptr addrspace(1) noundef align 8 captures(none) %values) local_unnamed_addr #1 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 !kernel_arg_name !11 {
entry:
  %call = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #3
  %arrayidx = getelementptr inbounds nuw i64, ptr addrspace(1) %values, i64 %call
  %0 = load i64, ptr addrspace(1) %arrayidx, align 8, !tbaa !12
  %add = add i64 %0, -7046029254386353131
  %shr = lshr i64 %add, 30
  %xor = xor i64 %shr, %add
  %mul = mul i64 %xor, -4658895280553007687
  %shr1 = lshr i64 %mul, 27
  %xor2 = xor i64 %shr1, %mul
  %mul3 = mul i64 %xor2, -7723592293110705685
  %shr4 = lshr i64 %mul3, 31
  %xor5 = xor i64 %shr4, %mul3
  store i64 %xor5, ptr addrspace(1) %arrayidx, align 8, !tbaa !12
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #2

attributes #0 = { convergent mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { alwaysinline convergent mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #2 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent nounwind willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.errno.tbaa = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"omnipotent char", !6, i64 0}
!6 = !{!"Simple C/C++ TBAA"}
!7 = !{i32 1}
!8 = !{!"none"}
!9 = !{!"ulong*"}
!10 = !{!""}
!11 = !{!"values"}
!12 = !{!13, !13, i64 0}
!13 = !{!"long", !5, i64 0}
