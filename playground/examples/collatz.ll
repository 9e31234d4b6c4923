; Counts Collatz steps with a loop that is entered at two places. WGSL has no
; goto, so see what lift-cf-to-scf makes of it under Graph.
target triple = "spir64"

define spir_kernel void @collatz(ptr addrspace(1) %starts, ptr addrspace(1) %steps) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr i64, ptr addrspace(1) %starts, i64 %id
  %start = load i64, ptr addrspace(1) %from
  %is_odd = trunc i64 %start to i1
  br i1 %is_odd, label %odd, label %even

odd:
  %n = phi i64 [ %start, %entry ], [ %half, %even ]
  %count = phi i32 [ 0, %entry ], [ %halvings, %even ]
  %triple = mul i64 %n, 3
  %grown = add i64 %triple, 1
  %more = add i32 %count, 1
  %is_one = icmp eq i64 %n, 1
  br i1 %is_one, label %done, label %even

even:
  %m = phi i64 [ %start, %entry ], [ %grown, %odd ], [ %half, %even ]
  %so_far = phi i32 [ 0, %entry ], [ %more, %odd ], [ %halvings, %even ]
  %half = lshr i64 %m, 1
  %halvings = add i32 %so_far, 1
  %now_odd = trunc i64 %half to i1
  br i1 %now_odd, label %odd, label %even

done:
  %to = getelementptr i32, ptr addrspace(1) %steps, i64 %id
  store i32 %count, ptr addrspace(1) %to
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
