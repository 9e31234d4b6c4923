// Inputs at and past narrowc's limits. Each is a kernel, so that opt, compile and run all take it.
const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("\n");

export const mlirKernel = (body, rest = "") => `${rest}
func.func @main(%out: memref<?xi32>) attributes {gpu.kernel} {
  %zero = arith.constant 0 : index
  %x = memref.load %out[%zero] : memref<?xi32>
  %odd = arith.trunci %x : i32 to i1
${body}
  return
}`;
const mlirStore = (value) => `  memref.store ${value}, %out[%zero] : memref<?xi32>`;

export const llvmKernel = (body, rest = "") => `${rest}
define spir_kernel void @main(ptr addrspace(1) %out) {
entry:
  %x = load i32, ptr addrspace(1) %out
${body}
  ret void
}`;
const llvmStore = (value) => `  store i32 ${value}, ptr addrspace(1) %out`;

const nest = (depth, open, inner, close) => open.repeat(depth) + inner + close.repeat(depth);

export const NESTED = {
  "regions.mlir": (depth) => mlirKernel(nest(depth, "scf.if %odd {\n", mlirStore("%x"), "}\n")),
  "types.mlir": (depth) => mlirKernel("", `func.func private @f(${nest(depth, "tuple<", "i32", ">")})`),
  "llvm-types.mlir": (depth) => mlirKernel("", `llvm.func @f(!llvm.${nest(depth, "array<1 x ", "i32", ">")})`),
  "attributes.mlir": (depth) => mlirKernel("", `func.func private @f() attributes {a = ${nest(depth, "[", "", "]")}}`),
  "aliases.mlir": (depth) =>
    mlirKernel("", `!t0 = i32\n${lines(depth, (i) => `!t${i + 1} = tuple<!t${i}>`)}\nfunc.func private @f(!t${depth})`),
  "types.ll": (depth) => llvmKernel(`  %slot = alloca ${nest(depth, "[1 x ", "i32", "]")}`),
  "named-types.ll": (depth) =>
    llvmKernel(
      `  %slot = alloca %t${depth}`,
      `%t0 = type { i32 }\n${lines(depth, (i) => `%t${i + 1} = type { %t${i} }`)}`,
    ),
  "constants.ll": (depth) => llvmKernel(llvmStore(nest(depth, "add (i32 ", "1", ", i32 1)"))),
};

export const doublingTypes = (levels) => ({
  "types.mlir": mlirKernel("", `!t0 = i32\n${lines(levels, (i) => `!t${i + 1} = tuple<!t${i}, !t${i}>`)}`),
  "types.ll": llvmKernel("", `%t0 = type { i32 }\n${lines(levels, (i) => `%t${i + 1} = type { %t${i}, %t${i} }`)}`),
});

export const product = (width) =>
  mlirKernel(`  %wide = arith.extsi %x : i32 to i${width}
  %square = arith.muli %wide, %wide : i${width}
  %amount = arith.constant ${width - 40} : i${width}
  %high = arith.shrui %square, %amount : i${width}
  %low = arith.trunci %high : i${width} to i32
${mlirStore("%low")}`);

export const longVector = (lanes) =>
  mlirKernel(`  %all = vector.broadcast %x : i32 to vector<${lanes}xi32>
  %squares = arith.muli %all, %all : vector<${lanes}xi32>
  %sum = vector.reduction <add>, %squares : vector<${lanes}xi32> into i32
${mlirStore("%sum")}`);

export const doublingCalls = (levels) =>
  llvmKernel(
    `  %y = call i32 @f${levels}(i32 %x)\n${llvmStore("%y")}`,
    `define internal i32 @f0(i32 %x) {\n  %y = mul i32 %x, %x\n  ret i32 %y\n}\n${lines(
      levels,
      (i) => `define internal i32 @f${i + 1}(i32 %x) {
  %y = call i32 @f${i}(i32 %x)
  %z = call i32 @f${i}(i32 %y)
  ret i32 %z
}`,
    )}`,
  );

export const endlessLoop = () => llvmKernel("  br label %loop\nloop:\n  br label %loop\nnever:");

/** Each adds `%x` to it that many times. */
export const CHAINS = {
  blocks: (length) =>
    llvmKernel(`  %v0 = add i32 %x, 0
${lines(length, (i) => `  br label %b${i}\nb${i}:\n  %v${i + 1} = add i32 %v${i}, %x`)}
${llvmStore(`%v${length}`)}`),
  uses: (length) =>
    mlirKernel(`  %v0 = arith.ori %x, %x : i32
${lines(length, (i) => `  %v${i + 1} = arith.addi %v${i}, %x : i32`)}
${mlirStore(`%v${length}`)}`),
  /** Through a variable, in blocks that no pass can join. */
  branches: (length) =>
    llvmKernel(`  %slot = alloca i32
  store i32 %x, ptr %slot
${lines(
  length,
  (i) => `  %c${i} = icmp ne i32 %x, ${-1 - i}
  br i1 %c${i}, label %t${i}, label %e${i}
t${i}:
  %a${i} = load i32, ptr %slot
  %s${i} = add i32 %a${i}, %x
  store i32 %s${i}, ptr %slot
  br label %e${i}
e${i}:`,
)}
  %sum = load i32, ptr %slot
${llvmStore("%sum")}`),
};
