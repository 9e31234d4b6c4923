; ModuleID = 'siphash.c'
source_filename = "siphash.c"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: nofree norecurse nosync nounwind memory(none)
define dso_local spir_func i64 @siphash(i64 noundef %key0, i64 noundef %key1, i64 noundef %message) local_unnamed_addr #0 {
entry:
  %xor = xor i64 %key0, 8317987319222330741
  %xor2 = xor i64 %key0, 7816392313619706465
  %0 = xor i64 %key1, %message
  %1 = insertelement <2 x i64> poison, i64 %key1, i64 0
  %2 = insertelement <2 x i64> %1, i64 %0, i64 1
  %3 = xor <2 x i64> %2, <i64 7237128888997146477, i64 8387220255154660723>
  %4 = insertelement <2 x i64> poison, i64 %xor, i64 0
  %5 = insertelement <2 x i64> %4, i64 %xor2, i64 1
  br label %for.body.i.i

for.body.i.i:                                     ; preds = %for.body.i.i, %entry
  %cmp.i.i = phi i1 [ true, %entry ], [ false, %for.body.i.i ]
  %6 = phi <2 x i64> [ %5, %entry ], [ %19, %for.body.i.i ]
  %7 = phi <2 x i64> [ %3, %entry ], [ %16, %for.body.i.i ]
  %8 = add <2 x i64> %6, %7
  %9 = tail call <2 x i64> @llvm.fshl.v2i64(<2 x i64> %7, <2 x i64> %7, <2 x i64> <i64 13, i64 16>)
  %10 = extractelement <2 x i64> %8, i64 0
  %or.i59.i.i = tail call i64 @llvm.fshl.i64(i64 %10, i64 %10, i64 32)
  %11 = xor <2 x i64> %8, %9
  %12 = shufflevector <2 x i64> %8, <2 x i64> poison, <2 x i32> <i32 1, i32 poison>
  %13 = insertelement <2 x i64> %12, i64 %or.i59.i.i, i64 1
  %14 = add <2 x i64> %11, %13
  %15 = tail call <2 x i64> @llvm.fshl.v2i64(<2 x i64> %11, <2 x i64> %11, <2 x i64> <i64 17, i64 21>)
  %16 = xor <2 x i64> %14, %15
  %17 = extractelement <2 x i64> %14, i64 0
  %or.i68.i.i = tail call i64 @llvm.fshl.i64(i64 %17, i64 %17, i64 32)
  %18 = shufflevector <2 x i64> %14, <2 x i64> poison, <2 x i32> <i32 1, i32 poison>
  %19 = insertelement <2 x i64> %18, i64 %or.i68.i.i, i64 1
  br i1 %cmp.i.i, label %for.body.i.i, label %absorb.exit, !llvm.loop !6

absorb.exit:                                      ; preds = %for.body.i.i
  %20 = extractelement <2 x i64> %14, i64 1
  %xor1.i = xor i64 %20, %message
  %21 = xor <2 x i64> %16, <i64 0, i64 576460752303423488>
  %22 = insertelement <2 x i64> %19, i64 %xor1.i, i64 0
  br label %for.body.i.i22

for.body.i.i22:                                   ; preds = %for.body.i.i22, %absorb.exit
  %cmp.i.i23 = phi i1 [ true, %absorb.exit ], [ false, %for.body.i.i22 ]
  %23 = phi <2 x i64> [ %22, %absorb.exit ], [ %36, %for.body.i.i22 ]
  %24 = phi <2 x i64> [ %21, %absorb.exit ], [ %33, %for.body.i.i22 ]
  %25 = add <2 x i64> %23, %24
  %26 = tail call <2 x i64> @llvm.fshl.v2i64(<2 x i64> %24, <2 x i64> %24, <2 x i64> <i64 13, i64 16>)
  %27 = extractelement <2 x i64> %25, i64 0
  %or.i59.i.i31 = tail call i64 @llvm.fshl.i64(i64 %27, i64 %27, i64 32)
  %28 = xor <2 x i64> %25, %26
  %29 = shufflevector <2 x i64> %25, <2 x i64> poison, <2 x i32> <i32 1, i32 poison>
  %30 = insertelement <2 x i64> %29, i64 %or.i59.i.i31, i64 1
  %31 = add <2 x i64> %28, %30
  %32 = tail call <2 x i64> @llvm.fshl.v2i64(<2 x i64> %28, <2 x i64> %28, <2 x i64> <i64 17, i64 21>)
  %33 = xor <2 x i64> %31, %32
  %34 = extractelement <2 x i64> %31, i64 0
  %or.i68.i.i38 = tail call i64 @llvm.fshl.i64(i64 %34, i64 %34, i64 32)
  %35 = shufflevector <2 x i64> %31, <2 x i64> poison, <2 x i32> <i32 1, i32 poison>
  %36 = insertelement <2 x i64> %35, i64 %or.i68.i.i38, i64 1
  br i1 %cmp.i.i23, label %for.body.i.i22, label %absorb.exit40, !llvm.loop !6

absorb.exit40:                                    ; preds = %for.body.i.i22
  %37 = xor <2 x i64> %36, <i64 576460752303423488, i64 255>
  br label %for.body.i

for.body.i:                                       ; preds = %for.body.i, %absorb.exit40
  %round.073.i = phi i32 [ 0, %absorb.exit40 ], [ %inc.i, %for.body.i ]
  %38 = phi <2 x i64> [ %33, %absorb.exit40 ], [ %48, %for.body.i ]
  %39 = phi <2 x i64> [ %37, %absorb.exit40 ], [ %51, %for.body.i ]
  %40 = add <2 x i64> %39, %38
  %41 = tail call <2 x i64> @llvm.fshl.v2i64(<2 x i64> %38, <2 x i64> %38, <2 x i64> <i64 13, i64 16>)
  %42 = extractelement <2 x i64> %40, i64 0
  %or.i59.i = tail call i64 @llvm.fshl.i64(i64 %42, i64 %42, i64 32)
  %43 = xor <2 x i64> %40, %41
  %44 = shufflevector <2 x i64> %40, <2 x i64> poison, <2 x i32> <i32 1, i32 poison>
  %45 = insertelement <2 x i64> %44, i64 %or.i59.i, i64 1
  %46 = add <2 x i64> %43, %45
  %47 = tail call <2 x i64> @llvm.fshl.v2i64(<2 x i64> %43, <2 x i64> %43, <2 x i64> <i64 17, i64 21>)
  %48 = xor <2 x i64> %46, %47
  %49 = extractelement <2 x i64> %46, i64 0
  %or.i68.i = tail call i64 @llvm.fshl.i64(i64 %49, i64 %49, i64 32)
  %inc.i = add nuw nsw i32 %round.073.i, 1
  %cmp.i = icmp samesign ult i32 %round.073.i, 3
  %50 = shufflevector <2 x i64> %46, <2 x i64> poison, <2 x i32> <i32 1, i32 poison>
  %51 = insertelement <2 x i64> %50, i64 %or.i68.i, i64 1
  br i1 %cmp.i, label %for.body.i, label %mix.exit, !llvm.loop !6

mix.exit:                                         ; preds = %for.body.i
  %shift = shufflevector <2 x i64> %46, <2 x i64> poison, <2 x i32> <i32 1, i32 poison>
  %foldExtExtBinop = xor <2 x i64> %shift, %48
  %xor8 = extractelement <2 x i64> %foldExtExtBinop, i64 0
  %52 = extractelement <2 x i64> %48, i64 1
  %53 = xor i64 %xor8, %52
  %xor12 = xor i64 %53, %or.i68.i
  ret i64 %xor12
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.fshl.i64(i64, i64, i64) #1

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <2 x i64> @llvm.fshl.v2i64(<2 x i64>, <2 x i64>, <2 x i64>) #1

attributes #0 = { nofree norecurse nosync nounwind memory(none) "frame-pointer"="all" "no-builtins" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!llvm.errno.tbaa = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{!3, !3, i64 0}
!3 = !{!"int", !4, i64 0}
!4 = !{!"omnipotent char", !5, i64 0}
!5 = !{!"Simple C/C++ TBAA"}
!6 = distinct !{!6, !7, !8}
!7 = !{!"llvm.loop.mustprogress"}
!8 = !{!"llvm.loop.unroll.disable"}
