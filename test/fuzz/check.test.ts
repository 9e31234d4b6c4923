// `check` catches planted faults, shrinks them, and stays silent where a change is permitted.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Batch, generate } from "../../fuzz/generator/index.ts";
import { arith, Build, cf, definePass, intAttr, interpret, llvm, math, memref, types } from "../../src/index.ts";
import { check } from "../../src/tools.ts";
import { attempt, narrowc, run, scratch } from "../support/tools.ts";

/** A pass that does `change` to each op of one kind. */
const planted = (def, change) =>
  definePass({
    name: "planted",
    summary: "Is wrong on purpose",
    run: ({ ir, root }) => ir.walk(root, (op) => void (ir.def(op) === def && change(ir, op, new Build(ir).before(op)))),
  });
const swapping = (from, to) => planted(from, (ir, op) => ir.setDef(op, to));
const replacing = (def, value) => planted(def, (ir, op, b) => ir.replaceOp(op, [value(b, op, ...ir.operands(op))]));
const withPlanted = (text, pass, options = {}) =>
  check(text, { pipeline: "cse, func.func(planted), symbol-dce", passes: [pass], ...options });

const MIXED = `
func.func @mix(%a: i64, %b: i64, %x: f32, %out: memref<2xi64>) -> (i64, f32) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : i64
  %seven = arith.constant 7 : i64
  %sum = arith.addi %a, %b : i64
  %shifted = arith.shrsi %sum, %seven : i64
  %odd = arith.ori %b, %one : i64
  %rest = arith.remui %a, %odd : i64
  memref.store %rest, %out[%zero] : memref<2xi64>
  %half = math.round %x : f32
  %less = arith.cmpi slt, %a, %b : i64
  cf.cond_br %less, ^end(%shifted : i64), ^end(%sum : i64)
^end(%result: i64):
  return %result, %half : i64, f32
}`;

test.each([
  ["a shift that loses the sign", swapping(arith.shrsi, arith.shrui), /result 0 was 0x\w+ and is now 0x/],
  ["rounding that differs only at a tie", swapping(math.round, math.roundeven), /result 1 was/],
  ["a lost store", planted(memref.store, (ir, op) => ir.erase(op)), /in parameter 3.*, byte \d was/],
  ["new poison", replacing(arith.shrsi, (b, _, a) => b.value(arith.shli, [a, a])), /result 0 was/],
  ["a division by zero", replacing(arith.ori, (_, __, b) => b), /division by zero|byte \d was/],
  [
    "a branch that is always taken",
    planted(cf.condBr, (ir, op, b) => ir.setOperand(op, 0, b.int(types.i1, 1))),
    /result 0/,
  ],
  ["invalid IR", planted(arith.addi, (ir, op, b) => ir.setOperand(op, 1, b.int(types.i32, 1))), /invalid IR/],
])("catches %s", (_, pass, problem) => {
  const { finding, passes } = withPlanted(MIXED, pass);
  expect(passes).toBe(2);
  expect(finding).toMatchObject({
    pass: "planted",
    pipeline: "func.func(planted)",
    problem: expect.stringMatching(problem),
  });
  const { text, launch } = finding.reproducer;
  expect(text.match(/ = |store/g).length).toBeLessThanOrEqual(10);
  expect(check(text, { pipeline: finding.pipeline, passes: [pass], launches: [launch] }).finding).toBeDefined();
});

test("catches a loop that no longer ends, and changed output", () => {
  const counting = `func.func @main() {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    cf.br ^loop(%zero : i32)
  ^loop(%i: i32):
    %next = arith.addi %i, %one : i32
    %first = arith.cmpi eq, %i, %zero : i32
    cf.cond_br %first, ^loop(%next : i32), ^end
  ^end:
    vector.print %next : i32
    return
  }`;
  expect(withPlanted(counting, swapping(arith.addi, arith.muli), { maxSteps: 10_000 }).finding.problem).toMatch(
    "still running",
  );
  expect(withPlanted(counting, swapping(arith.addi, arith.subi)).finding.problem).toBe(
    "line 1 of the output was '2' and is now '-2'",
  );
});

test("shrinks a long kernel, and its launch, to the op at fault", () => {
  const kernel = new Batch([generate(2, { floats: ["f16"] }, 30), generate(4, { floats: ["f16"] }, 30)]).kernel();
  expect(kernel.split("\n").length).toBeGreaterThan(150);
  const sizes = { global: [4, 1, 1], local: [4, 1, 1] };
  const args = [1024, 4096].map((length) => ({ kind: "buffer", bytes: Uint8Array.from({ length }, (_, i) => 37 * i) }));
  const { finding } = withPlanted(kernel, swapping(llvm.sext, llvm.zext), {
    pipeline: "planted",
    launches: [{ ...sizes, args }],
  });
  expect(finding.reproducer.text).toMatch("llvm.sext");
  expect(finding.reproducer.text.split("\n").length).toBeLessThan(30);
  expect(finding.reproducer.launch.global).toEqual([1, 1, 1]);
});

const unary = (body) => `define i32 @f(i32 %x) {\n${body}\n  ret i32 %y\n}`;
const constant = (bits) => (b) => b.constant(intAttr(types.i32, bits), types.i32);
const poison = (b) => b.poison(types.i32);

test.each([
  ["poison may become anything", "%y = add i32 %x, poison", llvm.add, constant(5), false],
  ["undef may become anything", "%y = xor i32 %x, undef", llvm.xor, constant(5), false],
  ["undef may not become poison", "%y = xor i32 %x, undef", llvm.xor, poison, true],
  ["masked undef may become what fits the mask", "%y = and i32 undef, 12", llvm.and, constant(4), false],
  ["masked undef may not become more", "%y = and i32 undef, 12", llvm.and, constant(5), true],
  ["a product of undef may be any product", "%y = mul i32 undef, undef", llvm.mul, constant(0x1234), false],
  ["a promise may be dropped", "%y = add nsw i32 %x, %x", llvm.add, (b, _, x) => b.add(x, x), false],
  [
    "a freeze may not be dropped",
    "%p = shl i32 1, %x\n%f = freeze i32 %p\n%y = and i32 %f, 0",
    llvm.freeze,
    (_, __, p) => p,
    true,
  ],
])("%s", (_, body, def, value, isCaught) => {
  const { finding } = withPlanted(unary(body), replacing(def, value), { pipeline: "planted" });
  expect(finding !== undefined).toBe(isCaught);
});

test.each(["wgsl", "vulkan", "opencl"])("follows a function whose parameters are split for %s", (target) => {
  const wide = `define { i96, half } @f(i96 %a, i7 %b, <2 x i64> %v, half %h) {
    %lane = extractelement <2 x i64> %v, i32 1
    %c = sext i64 %lane to i96
    %d = sext i7 %b to i96
    %e = mul i96 %a, %c
    %sum = add i96 %e, %d
    %square = fmul half %h, %h
    %first = insertvalue { i96, half } poison, i96 %sum, 0
    %both = insertvalue { i96, half } %first, half %square, 1
    ret { i96, half } %both
  }`;
  expect(check(wide, { target })).toMatchObject({ entry: "f", inputs: 32, approximate: [], finding: undefined });
});

test("approximate functions raise no alarm, and hide no later fault", () => {
  const text = `func.func @f(%x: f32) -> i32 {
    %y = math.sin %x : f32
    %z = math.exp %y : f32
    %bits = arith.bitcast %z : f32 to i32
    %hash = math.ctpop %bits : i32
    return %hash : i32
  }`;
  expect(check(text)).toMatchObject({ approximate: ["expand-math"], finding: undefined });
  const { finding } = withPlanted(text, swapping(math.ctpop, math.ctlz), { pipeline: "expand-math, planted" });
  expect(finding.pass).toBe("planted");
});

test("the command passes the examples", () => {
  expect(run(narrowc("check", "examples/hash.ll", "--target", "vulkan"))).toMatch(
    /^no pass changes what '\w+' computes \(\d+ passes, 32 inputs\)\n$/,
  );
  expect(run(narrowc("check", "--inputs", "4"), readFileSync("examples/quantize.mlir"))).toMatch("4 inputs");
});

test("the command names a pass that changes a result, and writes a reproducer that runs", () => {
  const [input, output] = ["in.mlir", "out.mlir"].map((name) => join(scratch(), name));
  writeFileSync(
    input,
    `func.func @f(%x: f32, %n: i24, %out: memref<?xf8E4M3FN>) {
      %zero = arith.constant 0 : index
      %twice = arith.addf %x, %x : f32
      %y = arith.truncf %twice : f32 to f8E4M3FN
      memref.store %y, %out[%zero] : memref<?xf8E4M3FN>
      return
    }`,
  );
  const { status, stderr } = attempt(
    narrowc("check", input, "--pass-pipeline", "cse,saturate-fp8-truncf", "-o", output),
  );
  expect(status).toBe(1);
  expect(stderr).toMatch(
    /in\.mlir:1:1: error: pass 2, 'saturate-fp8-truncf', changes what 'f' computes: in parameter 2/,
  );
  const [, flags] = /^\/\/ narrowc check FILE (.*)/.exec(readFileSync(output, "utf8"));
  const again = attempt(narrowc("check", output, ...flags.replaceAll("'", "").split(" ")));
  expect(again.stderr).toMatch("pass 1, 'saturate-fp8-truncf', changes");
});

test("the command says so when no input is defined", () => {
  const { status, stderr } = attempt(narrowc("check"), unary("%y = udiv i32 %x, 0"));
  expect(status).toBe(1);
  expect(stderr).toMatch(/<stdin>:2:1: error: division by zero.*give one with --arg/s);
});

test("the interpreter does not skip global constructors in silence", () => {
  const text = `@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @main, ptr null }]
    define void @main() { ret void }`;
  expect(() => interpret(text)).toThrow(/:1:1: error: the interpreter does not run global constructors/);
});

test.each(["wgsl", "opencl"])("checks a program that prints, though %s has no output", (target) => {
  const text = `func.func @main() {
    %a = arith.constant -5 : i96
    %square = arith.muli %a, %a : i96
    %halves = arith.constant dense<1.5> : vector<2x2xf16>
    vector.print %square : i96
    vector.print %halves : vector<2x2xf16>
    return
  }`;
  expect(check(text, { target })).toMatchObject({ inputs: 1, finding: undefined });
});
