import { expect } from "vitest";
import { callable } from "../../support/interpret.ts";
import { opt } from "../../support/opt.ts";
import { randomBlocks, randomFunction } from "../../support/random-cfg.ts";
import { testWith } from "../../support/tools.ts";
import { runWgsl, wgslOf } from "../../support/webgpu.ts";

const ROUNDS = Number(process.env.NARROWC_RANDOM_CFGS ?? 15);
const INVOCATIONS = 32;
const OUT = `nc.memory storage @out : i32 {owner = "main", parameter = 0 : i32, binding = 0 : i32, written}`;
const kernelOf = (body) => `${OUT}\nfunc.func @main() attributes {gpu.kernel} {\n${body}\n}`;
const inputs = () => Uint32Array.from({ length: INVOCATIONS }, (_, i) => Math.imul(i + 1, 0x9e3779b1));

async function expectSameAsInterpreter(seed, mlir) {
  const reference = callable(randomFunction(seed), "f");
  const values = inputs();
  const expected = [...values].map((x, i) => Number(reference(x, 0x2545f491 * (1 + (i >> 4)))[0]));
  await runWgsl(wgslOf(seed % 2 ? mlir : opt(mlir, "canonicalize,cse")), [values], { global: INVOCATIONS, local: 16 });
  expect([...values], `seed ${seed}`).toEqual(expected);
}

/** `%y` is the same throughout a workgroup. */
const PROLOGUE = `%id = nc.work_item global_id 0 : i32
  %x = nc.load @out[%id] : i32
  %group = nc.work_item group_id 0 : i32
  %seed = arith.constant 0x2545f491 : i32
  %scaled = arith.muli %group, %seed : i32
  %y = arith.addi %scaled, %seed : i32`;
const storeAndReturn = (value) => `nc.store ${value}, @out[%id] : i32\nreturn`;

testWith("webgpu")("random functions return what the interpreter does", { timeout: 600_000 }, async () => {
  for (let seed = 0; seed < ROUNDS; seed++) {
    const caller = kernelOf(`${PROLOGUE}\n%r = func.call @f(%x, %y) : (i32, i32) -> i32\n${storeAndReturn("%r")}`);
    await expectSameAsInterpreter(seed, `${randomFunction(seed)}\n${caller}`);
  }
});

testWith("webgpu")(
  "random kernels with barriers anywhere pass WGSL's uniformity rules",
  { timeout: 600_000 },
  async () => {
    for (let seed = 1000; seed < 1000 + ROUNDS; seed++) {
      const barrierIn = (block) => ((block * 7 + seed) % 6 ? "" : "nc.barrier workgroup");
      await expectSameAsInterpreter(seed, kernelOf(`${PROLOGUE}\n${randomBlocks(seed, storeAndReturn, barrierIn)}`));
    }
  },
);
