// Kernels that repeat one op, and what that op costs on a device.
import { median, milliseconds, repeated } from "./support.mjs";

export const SIZES = { global: [16_384, 1, 1], local: [64, 1, 1] };
/** A run is lengthened until it takes this much more than its launch. */
const LEAST_MS = 50;
const RUNS = 3;

const FORMATS = {
  f32: { bits: "i32", fraction: "0x7fffff", two: "0x40000000" },
  i64: { bits: "i64", fraction: "0xfffffffffffffff", two: "1" },
  f64: { bits: "i64", fraction: "0xfffffffffffff", two: "0x4000000000000000" },
};

export const plain = (op) => (type) => `%r = ${op} : ${type}`;

/** Each gives `%r` from `%x` and `%y`, which lie between 2 and 4. */
export const FLOAT_OPS = {
  "loop alone": plain("arith.negf %x"),
  add: plain("arith.addf %x, %y"),
  sub: plain("arith.subf %x, %y"),
  mul: plain("arith.mulf %x, %y"),
  div: plain("arith.divf %x, %y"),
  rem: plain("arith.remf %x, %y"),
  sqrt: plain("math.sqrt %x"),
  fma: plain("math.fma %x, %y, %x"),
  compare: (type) => `%less = arith.cmpf olt, %x, %y : ${type}\n%r = arith.select %less, %x, %y : ${type}`,
  min: plain("arith.minnumf %x, %y"),
  max: plain("arith.maxnumf %x, %y"),
  floor: plain("math.floor %x"),
  ceil: plain("math.ceil %x"),
  trunc: plain("math.trunc %x"),
  round: plain("math.round %x"),
  rint: plain("math.roundeven %x"),
  "to i32 and back": (type) => `%n = arith.fptosi %x : ${type} to i32\n%r = arith.sitofp %n : i32 to ${type}`,
  "to bf16 and back": (type) => `%n = arith.truncf %x : ${type} to bf16\n%r = arith.extf %n : bf16 to ${type}`,
};

export const FLOAT_FUNCTIONS = {
  exp: plain("math.exp %x"),
  log: plain("math.log %x"),
  pow: plain("math.powf %x, %y"),
  sin: plain("math.sin %x"),
  cos: plain("math.cos %x"),
};

/** Short ops are repeated in each turn of the loop, which would otherwise cost more than they do. */
const stepsFor = (op) => (Object.values(FLOAT_FUNCTIONS).includes(op) ? 1 : 8);

/** Each step takes its operands from the bits of the last results, so that no driver can skip or hoist the op. */
function chain(type, op, steps) {
  const { bits, fraction, two } = FORMATS[type];
  const operand = (name, source) => `%${name}_fraction = arith.andi ${source}, %fraction : ${bits}
    %${name}_bits = arith.ori %${name}_fraction, %two : ${bits}
    %${name} = arith.bitcast %${name}_bits : ${bits} to ${type}`;
  const call = (_, i) => `%v${i + 2} = func.call @step(%v${i + 1}, %v${i}) : (${bits}, ${bits}) -> ${bits}`;
  return `func.func private @step(%last: ${bits}, %before: ${bits}) -> ${bits} {
    %fraction = arith.constant ${fraction} : ${bits}
    %two = arith.constant ${two} : ${bits}
    ${operand("x", "%last")}
    ${operand("y", "%before")}
    ${op(type)}
    %result = arith.bitcast %r : ${type} to ${bits}
    %mixed = arith.addi %result, %before : ${bits}
    return %mixed : ${bits}
  }
  func.func @chain(%data: !llvm.ptr<1>, %turns: i32) attributes {gpu.kernel} {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %id = nc.work_item global_id 0 : i32
    %cell = llvm.getelementptr %data[%id] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, ${bits}
    %seed = llvm.load %cell : !llvm.ptr<1> -> ${bits}
    cf.br ^turn(%zero, %seed, %seed : i32, ${bits}, ${bits})
  ^turn(%turn: i32, %v0: ${bits}, %v1: ${bits}):
    ${Array.from({ length: steps }, call).join("\n")}
    %next = arith.addi %turn, %one : i32
    %more = arith.cmpi ult, %next, %turns : i32
    cf.cond_br %more, ^turn(%next, %v${steps}, %v${steps + 1} : i32, ${bits}, ${bits}), ^done
  ^done:
    llvm.store %v${steps + 1}, %cell : ${bits}, !llvm.ptr<1>
    return
  }`;
}

/** `load` takes a kernel's text, and gives a function that launches it on `(data, turns)`. */
export async function nanoseconds(load, type, op) {
  const [invocations, steps] = [SIZES.global[0], stepsFor(op)];
  const launch = load(chain(type, op, steps));
  const data = Uint32Array.from({ length: 2 * invocations }, (_, i) => Math.imul(i + 1, 0x9e3779b9));
  const time = (turns) => milliseconds(() => launch(data, turns));
  // The first launch compiles the shader.
  const overhead = Math.min(...(await repeated(RUNS, () => time(1))));
  let turns = 4;
  while (turns < 2 ** 15 && (await time(turns)) < Math.max(overhead + LEAST_MS, 2 * overhead)) turns *= 2;
  const ms = median(await repeated(RUNS, () => time(turns))) - overhead;
  return (1e6 * ms) / ((turns - 1) * steps * invocations);
}
