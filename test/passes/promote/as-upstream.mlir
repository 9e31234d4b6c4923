#file = #llvm.di_file<"a.c" in "">
#scope = #llvm.di_subprogram<scope = #file, name = "f", file = #file, subprogramFlags = Optimized>
#variable = #llvm.di_local_variable<scope = #scope, name = "v">

llvm.func @debug_info_follows_the_value(%a: i64, %c: i1, %b: i32) -> i64 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  %q = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.intr.dbg.declare #variable = %p : !llvm.ptr
  llvm.intr.dbg.value #variable = %q : !llvm.ptr
  llvm.cond_br %c, ^set, ^done
^set:
  llvm.store %a, %p : i64, !llvm.ptr
  llvm.store %b, %q : i32, !llvm.ptr
  llvm.br ^done
^unreachable:
  llvm.br ^done
^done:
  %x = llvm.load %q : !llvm.ptr -> i32
  %y = llvm.add %x, %x : i32
  %r = llvm.load %p : !llvm.ptr -> i64
  llvm.return %r : i64
}

llvm.func @partial_store_then_whole_load(%a: i32, %b: i16) -> f32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.intr.lifetime.start %p : !llvm.ptr
  llvm.store %a, %p : i32, !llvm.ptr
  llvm.store %b, %p : i16, !llvm.ptr
  %r = llvm.load %p : !llvm.ptr -> f32
  llvm.intr.lifetime.end %p : !llvm.ptr
  llvm.return %r : f32
}

llvm.func @memset_of_a_float(%byte: i8) -> f64 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %size = llvm.mlir.constant(8 : i32) : i32
  %p = llvm.alloca %one x f64 : (i32) -> !llvm.ptr
  "llvm.intr.memset"(%p, %byte, %size) <{isVolatile = false}> : (!llvm.ptr, i8, i32) -> ()
  %r = llvm.load %p : !llvm.ptr -> f64
  llvm.return %r : f64
}

llvm.func @pointer_read_as_an_integer(%a: !llvm.ptr) -> i16 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  llvm.store %a, %p : !llvm.ptr, !llvm.ptr
  %r = llvm.load %p : !llvm.ptr -> i16
  llvm.return %r : i16
}
