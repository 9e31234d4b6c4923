; ModuleID = 'siphash.c'
source_filename = "siphash.c"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64"

; Function Attrs: nofree norecurse nosync nounwind memory(none)
define dso_local i64 @siphash(i64 noundef %key0, i64 noundef %key1, i64 noundef %message) local_unnamed_addr #0 {
entry:
  %xor = xor i64 %key0, 8317987319222330741
  %xor1 = xor i64 %key1, 7237128888997146477
  %xor2 = xor i64 %key0, 7816392313619706465
  %0 = xor i64 %key1, %message
  %xor.i = xor i64 %0, 8387220255154660723
  br label %for.body.i.i

for.body.i.i:                                     ; preds = %for.body.i.i, %entry
  %round.073.i.i = phi i32 [ 0, %entry ], [ %inc.i.i, %for.body.i.i ]
  %1 = phi i64 [ %xor1, %entry ], [ %xor21.i.i, %for.body.i.i ]
  %add136972.i.i = phi i64 [ %xor, %entry ], [ %add13.i.i, %for.body.i.i ]
  %2 = phi i64 [ %xor.i, %entry ], [ %xor26.i.i, %for.body.i.i ]
  %3 = phi i64 [ %xor2, %entry ], [ %or.i68.i.i, %for.body.i.i ]
  %add.i.i = add i64 %add136972.i.i, %1
  %add1.i.i = add i64 %3, %2
  %or.i.i.i = tail call i64 @llvm.fshl.i64(i64 %1, i64 %1, i64 13)
  %xor.i.i = xor i64 %add.i.i, %or.i.i.i
  %or.i56.i.i = tail call i64 @llvm.fshl.i64(i64 %2, i64 %2, i64 16)
  %xor8.i.i = xor i64 %add1.i.i, %or.i56.i.i
  %or.i59.i.i = tail call i64 @llvm.fshl.i64(i64 %add.i.i, i64 %add.i.i, i64 32)
  %add13.i.i = add i64 %xor8.i.i, %or.i59.i.i
  %add17.i.i = add i64 %add1.i.i, %xor.i.i
  %or.i62.i.i = tail call i64 @llvm.fshl.i64(i64 %xor.i.i, i64 %xor.i.i, i64 17)
  %xor21.i.i = xor i64 %add17.i.i, %or.i62.i.i
  %or.i65.i.i = tail call i64 @llvm.fshl.i64(i64 %xor8.i.i, i64 %xor8.i.i, i64 21)
  %xor26.i.i = xor i64 %or.i65.i.i, %add13.i.i
  %or.i68.i.i = tail call i64 @llvm.fshl.i64(i64 %add17.i.i, i64 %add17.i.i, i64 32)
  %inc.i.i = add nuw nsw i32 %round.073.i.i, 1
  %exitcond.not.i.i = icmp eq i32 %inc.i.i, 2
  br i1 %exitcond.not.i.i, label %absorb.exit, label %for.body.i.i, !llvm.loop !6

absorb.exit:                                      ; preds = %for.body.i.i
  %xor1.i = xor i64 %add13.i.i, %message
  %xor.i16 = xor i64 %xor26.i.i, 576460752303423488
  br label %for.body.i.i22

for.body.i.i22:                                   ; preds = %for.body.i.i22, %absorb.exit
  %round.073.i.i23 = phi i32 [ 0, %absorb.exit ], [ %inc.i.i39, %for.body.i.i22 ]
  %4 = phi i64 [ %xor21.i.i, %absorb.exit ], [ %xor21.i.i35, %for.body.i.i22 ]
  %add136972.i.i24 = phi i64 [ %xor1.i, %absorb.exit ], [ %add13.i.i32, %for.body.i.i22 ]
  %5 = phi i64 [ %xor.i16, %absorb.exit ], [ %xor26.i.i37, %for.body.i.i22 ]
  %6 = phi i64 [ %or.i68.i.i, %absorb.exit ], [ %or.i68.i.i38, %for.body.i.i22 ]
  %add.i.i25 = add i64 %add136972.i.i24, %4
  %add1.i.i26 = add i64 %6, %5
  %or.i.i.i27 = tail call i64 @llvm.fshl.i64(i64 %4, i64 %4, i64 13)
  %xor.i.i28 = xor i64 %add.i.i25, %or.i.i.i27
  %or.i56.i.i29 = tail call i64 @llvm.fshl.i64(i64 %5, i64 %5, i64 16)
  %xor8.i.i30 = xor i64 %add1.i.i26, %or.i56.i.i29
  %or.i59.i.i31 = tail call i64 @llvm.fshl.i64(i64 %add.i.i25, i64 %add.i.i25, i64 32)
  %add13.i.i32 = add i64 %xor8.i.i30, %or.i59.i.i31
  %add17.i.i33 = add i64 %add1.i.i26, %xor.i.i28
  %or.i62.i.i34 = tail call i64 @llvm.fshl.i64(i64 %xor.i.i28, i64 %xor.i.i28, i64 17)
  %xor21.i.i35 = xor i64 %add17.i.i33, %or.i62.i.i34
  %or.i65.i.i36 = tail call i64 @llvm.fshl.i64(i64 %xor8.i.i30, i64 %xor8.i.i30, i64 21)
  %xor26.i.i37 = xor i64 %or.i65.i.i36, %add13.i.i32
  %or.i68.i.i38 = tail call i64 @llvm.fshl.i64(i64 %add17.i.i33, i64 %add17.i.i33, i64 32)
  %inc.i.i39 = add nuw nsw i32 %round.073.i.i23, 1
  %exitcond.not.i.i40 = icmp eq i32 %inc.i.i39, 2
  br i1 %exitcond.not.i.i40, label %absorb.exit42, label %for.body.i.i22, !llvm.loop !6

absorb.exit42:                                    ; preds = %for.body.i.i22
  %xor1.i41 = xor i64 %add13.i.i32, 576460752303423488
  %xor5 = xor i64 %or.i68.i.i38, 255
  br label %for.body.i

for.body.i:                                       ; preds = %for.body.i, %absorb.exit42
  %round.073.i = phi i32 [ 0, %absorb.exit42 ], [ %inc.i, %for.body.i ]
  %7 = phi i64 [ %xor21.i.i35, %absorb.exit42 ], [ %xor21.i, %for.body.i ]
  %add136972.i = phi i64 [ %xor1.i41, %absorb.exit42 ], [ %add13.i, %for.body.i ]
  %8 = phi i64 [ %xor26.i.i37, %absorb.exit42 ], [ %xor26.i, %for.body.i ]
  %9 = phi i64 [ %xor5, %absorb.exit42 ], [ %or.i68.i, %for.body.i ]
  %add.i = add i64 %add136972.i, %7
  %add1.i = add i64 %9, %8
  %or.i.i = tail call i64 @llvm.fshl.i64(i64 %7, i64 %7, i64 13)
  %xor.i44 = xor i64 %add.i, %or.i.i
  %or.i56.i = tail call i64 @llvm.fshl.i64(i64 %8, i64 %8, i64 16)
  %xor8.i = xor i64 %add1.i, %or.i56.i
  %or.i59.i = tail call i64 @llvm.fshl.i64(i64 %add.i, i64 %add.i, i64 32)
  %add13.i = add i64 %xor8.i, %or.i59.i
  %add17.i = add i64 %add1.i, %xor.i44
  %or.i62.i = tail call i64 @llvm.fshl.i64(i64 %xor.i44, i64 %xor.i44, i64 17)
  %xor21.i = xor i64 %add17.i, %or.i62.i
  %or.i65.i = tail call i64 @llvm.fshl.i64(i64 %xor8.i, i64 %xor8.i, i64 21)
  %xor26.i = xor i64 %or.i65.i, %add13.i
  %or.i68.i = tail call i64 @llvm.fshl.i64(i64 %add17.i, i64 %add17.i, i64 32)
  %inc.i = add nuw nsw i32 %round.073.i, 1
  %exitcond.not.i = icmp eq i32 %inc.i, 4
  br i1 %exitcond.not.i, label %mix.exit, label %for.body.i, !llvm.loop !6

mix.exit:                                         ; preds = %for.body.i
  %xor8 = xor i64 %add13.i, %xor21.i
  %xor10 = xor i64 %xor8, %or.i68.i
  %xor12 = xor i64 %xor10, %xor26.i
  ret i64 %xor12
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.fshl.i64(i64, i64, i64) #1

attributes #0 = { nofree norecurse nosync nounwind memory(none) "frame-pointer"="all" "no-builtins" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-features"="+ptx88" }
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
