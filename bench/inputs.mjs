// Generates the benchmarks' inputs. The same size and seed always give the same text.

export function randomBelow(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

const times = (count, each) => Array.from({ length: count }, (_, i) => each(i)).join("\n");

function until(bytes, each) {
  const parts = [];
  for (let size = 0; size < bytes; size += parts.at(-1).length) parts.push(each(parts.length));
  return parts.join("\n");
}

/** Functions of arith ops and functions of llvm ops, in turn. */
export function mixed(bytes, seed = 1) {
  const random = randomBelow(seed);
  const pick = (list) => list[random(list.length)];
  const earlier = (i) => (i ? `%v${i - 1 - random(Math.min(i, 8))}` : "%b");
  const arithOp = (i) =>
    pick([
      () =>
        `%v${i} = arith.${pick(["addi", "muli", "xori", "subi", "shrui", "maxsi"])} ${earlier(i)}, ${earlier(i)} : i64`,
      () => `%v${i} = arith.addi ${earlier(i)}, %a overflow<nsw> : i64`,
      () => `%v${i} = arith.constant ${random(100000)} : i64`,
      () =>
        `%c${i} = arith.cmpi ${pick(["ult", "sge", "eq"])}, ${earlier(i)}, %a : i64\n  %v${i} = arith.select %c${i}, ${earlier(i)}, %b : i64`,
      () => `%t${i} = arith.trunci ${earlier(i)} : i64 to i32\n  %v${i} = arith.extsi %t${i} : i32 to i64`,
    ])();
  const llvmOp = (i) =>
    pick([
      () => `%v${i} = llvm.${pick(["add", "mul", "and", "shl"])} ${earlier(i)}, ${earlier(i)} : i64`,
      () => `%v${i} = llvm.mlir.constant(${random(4096)} : i64) : i64`,
      () =>
        `%p${i} = llvm.getelementptr inbounds %a[${earlier(i)}] : (!llvm.ptr, i64) -> !llvm.ptr, i64\n  %v${i} = llvm.load %p${i} {alignment = 8 : i64} : !llvm.ptr -> i64`,
      () => `%v${i} = llvm.xor ${earlier(i)}, %b : i64\n  llvm.store %v${i}, %a {alignment = 8 : i64} : i64, !llvm.ptr`,
    ])();
  return until(bytes, (n) =>
    n % 2
      ? `llvm.func @f${n}(%a: !llvm.ptr, %b: i64) -> i64 {\n${times(60, (i) => `  ${llvmOp(i)}`)}\n  llvm.return %v59 : i64\n}`
      : `func.func @f${n}(%a: i64, %b: i64) -> i64 {\n${times(60, (i) => `  ${arithOp(i)}`)}\n  return %v59 : i64\n}`,
  );
}

/** Functions with scalar and struct slots, a loop, and whole and partial stores. */
export function slots(bytes, seed = 1) {
  const random = randomBelow(seed);
  const struct = "!llvm.struct<(i32, i32, i64)>";
  const statement = (i) => {
    const [from, to] = [random(6), random(6)];
    const update = `  %l${i} = llvm.load %s${from} {alignment = 4 : i64} : !llvm.ptr -> i32\n  %m${i} = llvm.${["add", "mul", "xor"][random(3)]} %l${i}, %i : i32`;
    const store = [
      `  llvm.store %m${i}, %s${to} {alignment = 4 : i64} : i32, !llvm.ptr`,
      `  %h${i} = llvm.trunc %m${i} : i32 to i16\n  llvm.store %h${i}, %s${to} {alignment = 2 : i64} : i16, !llvm.ptr`,
    ];
    return `${update}\n${store[Number(random(4) === 0)]}`;
  };
  return until(
    bytes,
    (n) => `llvm.func @f${n}(%n: i32, %x: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %zero = llvm.mlir.constant(0 : i32) : i32
  %counter = llvm.alloca %one x i32 {alignment = 4 : i64} : (i32) -> !llvm.ptr
  %pair = llvm.alloca %one x ${struct} {alignment = 8 : i64} : (i32) -> !llvm.ptr
${times(4, (i) => `  %s${i} = llvm.alloca %one x i32 {alignment = 4 : i64} : (i32) -> !llvm.ptr`)}
${times(2, (i) => `  %s${4 + i} = llvm.getelementptr inbounds %pair[0, ${i}] : (!llvm.ptr) -> !llvm.ptr, ${struct}`)}
${times(6, (i) => `  llvm.store %x, %s${i} {alignment = 4 : i64} : i32, !llvm.ptr`)}
  llvm.store %zero, %counter : i32, !llvm.ptr
  llvm.br ^test
^test:
  %i = llvm.load %counter : !llvm.ptr -> i32
  %more = llvm.icmp "slt" %i, %n : i32
  llvm.cond_br %more, ^body, ^done
^body:
${times(4 + random(8), statement)}
  %next = llvm.add %i, %one : i32
  llvm.store %next, %counter : i32, !llvm.ptr
  llvm.br ^test
^done:
  %r = llvm.load %s${random(6)} : !llvm.ptr -> i32
  llvm.return %r : i32
}`,
  );
}

/** One function whose blocks branch a little way ahead or back, and each update one of 40 slots. */
export function manyBlocks(blocks, seed = 1) {
  const random = randomBelow(seed);
  const other = (i) => (random(8) ? Math.min(blocks, i + 2 + random(3)) : Math.max(0, i - random(20)));
  const block = (i) => `^b${i}:
  %l${i} = llvm.load %s${random(40)} : !llvm.ptr -> i32
  %a${i} = llvm.add %l${i}, %x : i32
  llvm.store %a${i}, %s${random(40)} : i32, !llvm.ptr
  %c${i} = llvm.icmp "ult" %a${i}, %x : i32
  llvm.cond_br %c${i}, ^b${i + 1}, ^b${other(i)}`;
  return `llvm.func @f(%x: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
${times(40, (i) => `  %s${i} = llvm.alloca %one x i32 : (i32) -> !llvm.ptr\n  llvm.store %x, %s${i} : i32, !llvm.ptr`)}
  llvm.br ^b0
${times(blocks, block)}
^b${blocks}:
  %r = llvm.load %s0 : !llvm.ptr -> i32
  llvm.return %r : i32
}`;
}

/** Functions of 100 live i64 ops, of the kinds that mlir-opt can emulate. */
export function wide(ops, seed = 1) {
  const random = randomBelow(seed);
  const names = ["addi", "subi", "muli", "andi", "ori", "xori", "shli", "shrui", "shrsi", "maxsi", "minui"];
  const operand = (i, back) => (i >= back ? `%v${i - back}` : back % 2 ? "%a" : "%b");
  const op = (i) =>
    `  %v${i} = arith.${names[random(names.length)]} ${operand(i, 1)}, ${operand(i, 2 + random(6))} : i64`;
  return times(
    ops / 100,
    (n) => `func.func @f${n}(%a: i64, %b: i64) -> i64 {\n${times(100, op)}\n  return %v99 : i64\n}`,
  );
}

/** LLVM IR kernels with a loop of integer and float work, as clang -O2 prints them. */
export function kernels(bytes, seed = 1) {
  const random = randomBelow(seed);
  const step = (i) =>
    [
      `  %x${i + 1} = ${["add", "xor", "mul"][random(3)]} i64 %x${i}, ${random(2) ? "%id" : 1 + random(2 ** 30)}`,
      `  %s${i} = lshr i64 %x${i}, ${1 + random(60)}\n  %x${i + 1} = xor i64 %s${i}, %x${i}`,
      `  %k${i} = and i64 %x${i}, 255\n  %p${i} = getelementptr inbounds nuw float, ptr addrspace(1) %table, i64 %k${i}
  %f${i} = load float, ptr addrspace(1) %p${i}, align 4\n  %g${i} = fmul float %f${i}, 2.500000e-01
  %u${i} = fptoui float %g${i} to i32\n  %z${i} = zext i32 %u${i} to i64\n  %x${i + 1} = add i64 %x${i}, %z${i}`,
    ][random(3)];
  const kernel = (
    n,
  ) => `define spir_kernel void @k${n}(ptr addrspace(1) noundef align 8 %io, ptr addrspace(1) noundef readonly align 4 %table, i32 noundef %n) {
entry:
  %id = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0)
  %mine = getelementptr inbounds nuw i64, ptr addrspace(1) %io, i64 %id
  %first = load i64, ptr addrspace(1) %mine, align 8
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x0 = phi i64 [ %first, %entry ], [ %x24, %loop ]
${times(24, step)}
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  store i64 %x24, ptr addrspace(1) %mine, align 8
  ret void
}`;
  return `target triple = "spir64"\ndeclare spir_func i64 @_Z13get_global_idj(i32 noundef)\n${until(bytes, kernel)}\n`;
}
