import { expect, test } from "vitest";
import { print } from "../../../src/text/printer.ts";
import { callable } from "../../support/interpret.ts";
import { opt, transformed } from "../../support/opt.ts";
import { randomBlocks } from "../../support/random-cfg.ts";
import { run, testWith } from "../../support/tools.ts";

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join("\n");
const SLOTS = 4;

/** Some blocks of a random graph, reducible or not, read one slot and write another. */
function randomProgram(seed) {
  const update = (b) =>
    (b * 7 + seed) % 3
      ? ""
      : `%in${b} = memref.load %slot${(b + seed) % SLOTS}[] : memref<i32>
         %out${b} = arith.addi %in${b}, %h${b} : i32
         memref.store %out${b}, %slot${(b * b) % SLOTS}[] : memref<i32>`;
  const finish = (h) => `${times(SLOTS, (i) => `${h}.${i} = memref.load %slot${i}[] : memref<i32>`)}
    return ${h}.0, ${h}.1, ${h}.2, ${h}.3 : i32, i32, i32, i32`;
  const slot = (i) => `%slot${i} = memref.alloca() : memref<i32>\nmemref.store %x, %slot${i}[] : memref<i32>`;
  return `func.func @f(%x: i32, %y: i32) -> (i32, i32, i32, i32) {
    ${times(SLOTS, slot)}\n${randomBlocks(seed, finish, update)}\n}`;
}

test("random graphs give the same results after promotion", () => {
  for (let seed = 0; seed < 200; seed++) {
    const ir = transformed(randomProgram(seed), "mem2reg");
    expect(print(ir)).not.toContain("memref");
    const [before, after] = [callable(randomProgram(seed)), callable(ir)];
    for (let x = 1; x < 6; x++) expect(after(x * 7919, x << 29)).toEqual(before(x * 7919, x << 29));
  }
});

testWith("mlir-opt")("no graph gets more block arguments than from mlir-opt", () => {
  const text = times(40, (seed) => randomProgram(seed).replace("@f", `@f${seed}`));
  const argumentsIn = (output) => output.match(/%\d+: i32/g).length;
  expect(argumentsIn(opt(text, "mem2reg"))).toBeLessThanOrEqual(argumentsIn(run(["mlir-opt", "--mem2reg"], text)));
});

const SIZE = 5000;
const inFunction = (body) => `llvm.func @f(%x: i32, %c: i1) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %s0 = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  ${body}\n}`;

test("a long chain of slots that hold pointers to slots goes in one run", () => {
  const link = (i) => `%s${i + 1} = llvm.alloca %one x !llvm.struct<(i32, ptr)> : (i32) -> !llvm.ptr
    llvm.store %s${i}, %s${i + 1} : !llvm.ptr, !llvm.ptr`;
  const follow = (i) => `%l${i + 1} = llvm.load ${i ? `%l${i}` : "%s500"} : !llvm.ptr -> !llvm.ptr`;
  const body = `llvm.store %x, %s0 : i32, !llvm.ptr\n${times(500, link)}\n${times(500, follow)}
    %r = llvm.load %l500 : !llvm.ptr -> i32\nllvm.return %r : i32`;
  expect(opt(inFunction(body), "mem2reg")).toMatch(/constant.*\n\s+llvm\.return %arg0/);
});

test("each header of a deep nest of loops gets its argument", () => {
  const header = (i) => `^h${i}:\nllvm.br ^h${i + 1}`;
  const latch = (i) => `^t${i}:\nllvm.cond_br %c, ^h${i}, ${i ? `^t${i - 1}` : "^end"}`;
  const body = `llvm.br ^h0\n${times(SIZE, header)}
    ^h${SIZE}:\n%v = llvm.load %s0 : !llvm.ptr -> i32\nllvm.store %x, %s0 : i32, !llvm.ptr\nllvm.br ^t${SIZE - 1}
    ${times(SIZE, latch)}\n^end:\nllvm.return %v : i32`;
  expect(opt(inFunction(body), "mem2reg").match(/^ *\^bb\d+\(/gm)).toHaveLength(SIZE);
});
