; ModuleID = 'mandelbrot.cl'
source_filename = "mandelbrot.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: convergent nofree norecurse nounwind memory(argmem: write)
define dso_local spir_kernel void @mandelbrot(ptr addrspace(1) noundef writeonly align 4 captures(none) %steps, double noundef %left, double noundef %top, double noundef %pixel, i32 noundef %limit) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 !kernel_arg_name !11 {
entry:
  %call.i = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #3
  %conv.i = trunc i64 %call.i to i32
  %call1.i = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 1) #3
  %conv2.i = trunc i64 %call1.i to i32
  %conv3.i = uitofp i32 %conv.i to double
  %mul.i = fmul double %pixel, %conv3.i
  %add.i = fadd double %left, %mul.i
  %conv4.i = uitofp i32 %conv2.i to double
  %mul5.i = fmul double %pixel, %conv4.i
  %sub.i = fsub double %top, %mul5.i
  %cmp.i1.not = icmp eq i32 %limit, 0
  br i1 %cmp.i1.not, label %__clang_ocl_kern_imp_mandelbrot.exit, label %land.rhs.i

land.rhs.i:                                       ; preds = %entry, %for.body.i
  %x.0.i4 = phi double [ %add15.i, %for.body.i ], [ 0.000000e+00, %entry ]
  %step.0.i3 = phi i32 [ %inc.i, %for.body.i ], [ 0, %entry ]
  %y.0.i2 = phi double [ %add18.i, %for.body.i ], [ 0.000000e+00, %entry ]
  %mul7.i = fmul double %x.0.i4, %x.0.i4
  %mul8.i = fmul double %y.0.i2, %y.0.i2
  %add9.i = fadd double %mul8.i, %mul7.i
  %cmp10.i = fcmp ugt double %add9.i, 4.000000e+00
  br i1 %cmp10.i, label %__clang_ocl_kern_imp_mandelbrot.exit, label %for.body.i

for.body.i:                                       ; preds = %land.rhs.i
  %sub14.i = fsub double %mul7.i, %mul8.i
  %add15.i = fadd double %add.i, %sub14.i
  %mul16.i = fmul double %x.0.i4, 2.000000e+00
  %mul17.i = fmul double %y.0.i2, %mul16.i
  %add18.i = fadd double %sub.i, %mul17.i
  %inc.i = add nuw i32 %step.0.i3, 1
  %cmp.i = icmp ult i32 %inc.i, %limit
  br i1 %cmp.i, label %land.rhs.i, label %__clang_ocl_kern_imp_mandelbrot.exit

__clang_ocl_kern_imp_mandelbrot.exit:             ; preds = %land.rhs.i, %for.body.i, %entry
  %step.0.i.lcssa = phi i32 [ 0, %entry ], [ %limit, %for.body.i ], [ %step.0.i3, %land.rhs.i ]
  %conv19.i = and i64 %call1.i, 4294967295
  %call20.i = tail call spir_func i64 @_Z15get_global_sizej(i32 noundef 0) #3
  %mul21.i = mul i64 %call20.i, %conv19.i
  %conv22.i = and i64 %call.i, 4294967295
  %0 = getelementptr i32, ptr addrspace(1) %steps, i64 %mul21.i
  %arrayidx.i = getelementptr i32, ptr addrspace(1) %0, i64 %conv22.i
  store i32 %step.0.i.lcssa, ptr addrspace(1) %arrayidx.i, align 4, !tbaa !3
  ret void
}

; Function Attrs: alwaysinline convergent nofree norecurse nounwind memory(argmem: write)
define dso_local spir_func void @__clang_ocl_kern_imp_mandelbrot(ptr addrspace(1) noundef writeonly align 4 captures(none) %steps, double noundef %left, double noundef %top, double noundef %pixel, i32 noundef %limit) local_unnamed_addr #1 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 !kernel_arg_name !11 {
entry:
  %call = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #3
  %conv = trunc i64 %call to i32
  %call1 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 1) #3
  %conv2 = trunc i64 %call1 to i32
  %conv3 = uitofp i32 %conv to double
  %mul = fmul double %pixel, %conv3
  %add = fadd double %left, %mul
  %conv4 = uitofp i32 %conv2 to double
  %mul5 = fmul double %pixel, %conv4
  %sub = fsub double %top, %mul5
  %cmp37.not = icmp eq i32 %limit, 0
  br i1 %cmp37.not, label %for.end, label %land.rhs

land.rhs:                                         ; preds = %entry, %for.body
  %x.040 = phi double [ %add15, %for.body ], [ 0.000000e+00, %entry ]
  %step.039 = phi i32 [ %inc, %for.body ], [ 0, %entry ]
  %y.038 = phi double [ %add18, %for.body ], [ 0.000000e+00, %entry ]
  %mul7 = fmul double %x.040, %x.040
  %mul8 = fmul double %y.038, %y.038
  %add9 = fadd double %mul8, %mul7
  %cmp10 = fcmp ugt double %add9, 4.000000e+00
  br i1 %cmp10, label %for.end, label %for.body

for.body:                                         ; preds = %land.rhs
  %sub14 = fsub double %mul7, %mul8
  %add15 = fadd double %add, %sub14
  %mul16 = fmul double %x.040, 2.000000e+00
  %mul17 = fmul double %y.038, %mul16
  %add18 = fadd double %sub, %mul17
  %inc = add nuw i32 %step.039, 1
  %cmp = icmp ult i32 %inc, %limit
  br i1 %cmp, label %land.rhs, label %for.end

for.end:                                          ; preds = %land.rhs, %for.body, %entry
  %step.0.lcssa = phi i32 [ 0, %entry ], [ %limit, %for.body ], [ %step.039, %land.rhs ]
  %conv19 = and i64 %call1, 4294967295
  %call20 = tail call spir_func i64 @_Z15get_global_sizej(i32 noundef 0) #3
  %mul21 = mul i64 %call20, %conv19
  %conv22 = and i64 %call, 4294967295
  %0 = getelementptr i32, ptr addrspace(1) %steps, i64 %mul21
  %arrayidx = getelementptr i32, ptr addrspace(1) %0, i64 %conv22
  store i32 %step.0.lcssa, ptr addrspace(1) %arrayidx, align 4, !tbaa !3
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z15get_global_sizej(i32 noundef) local_unnamed_addr #2

attributes #0 = { convergent nofree norecurse nounwind memory(argmem: write) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { alwaysinline convergent nofree norecurse nounwind memory(argmem: write) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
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
!7 = !{i32 1, i32 0, i32 0, i32 0, i32 0}
!8 = !{!"none", !"none", !"none", !"none", !"none"}
!9 = !{!"uint*", !"double", !"double", !"double", !"uint"}
!10 = !{!"", !"", !"", !"", !""}
!11 = !{!"steps", !"left", !"top", !"pixel", !"limit"}
