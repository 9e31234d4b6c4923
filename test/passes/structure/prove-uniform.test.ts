import { expect, test } from "vitest";
import { launch } from "../../support/interpret.ts";
import { opt } from "../../support/opt.ts";
import { testWith } from "../../support/tools.ts";
import { runWgsl, wgslOf } from "../../support/webgpu.ts";

const PASSES = "lift-cf-to-scf,prove-uniform";
const SIZES = { global: 8, local: 8 };

/** `%first` is the first word of the buffer, read by way of workgroup memory. */
const kernelOf = (body) => `
  nc.memory storage @out : i32 {owner = "main", parameter = 0 : i32, binding = 0 : i32, written}
  nc.memory workgroup @shared : i32 {length = 8 : i32, written}
  func.func @main() attributes {gpu.kernel} {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %id = nc.work_item local_id 0 : i32
    %size = nc.work_item local_size 0 : i32
    %own = nc.load @out[%id] : i32
    nc.store %own, @shared[%id] : i32
    nc.barrier workgroup
    %first = nc.load @shared[%zero] : i32
    ${body}
  }`;

/** Counts to `bound`, with a barrier on each turn. */
const countTo = (bound) =>
  kernelOf(`cf.br ^head(%zero : i32)
  ^head(%i: i32):
    %more = arith.cmpi ult, %i, ${bound} : i32
    cf.cond_br %more, ^body, ^done
  ^body:
    nc.barrier workgroup
    %next = arith.addi %i, %one : i32
    cf.br ^head(%next : i32)
  ^done:
    nc.store %i, @out[%id] : i32
    return`);

/** Those past `%first` leave. The others each take the word of the one before. */
const EARLY_RETURN = kernelOf(`%past = arith.cmpi uge, %id, %first : i32
    cf.cond_br %past, ^leave, ^stay
  ^leave:
    return
  ^stay:
    nc.barrier workgroup
    %after = arith.addi %id, %one : i32
    nc.store %id, @shared[%after] : i32
    nc.barrier workgroup
    %got = nc.load @shared[%id] : i32
    nc.store %got, @out[%id] : i32
    return`);

const SWITCH = kernelOf(`cf.switch %first : i32, [default: ^done(%zero : i32), 1: ^done(%id : i32), 3: ^meet]
  ^meet:
    nc.barrier workgroup
    cf.br ^done(%size : i32)
  ^done(%r: i32):
    nc.store %r, @out[%id] : i32
    return`);

const INPUT = [3, 1, 4, 1, 5, 0, 2, 6];
const CASES = [
  { name: "a bound that WGSL can see", source: countTo("%size"), marks: 0, expected: Array(8).fill(8) },
  { name: "a bound from workgroup memory", source: countTo("%first"), marks: 2, expected: Array(8).fill(3) },
  { name: "a switch on workgroup memory", source: SWITCH, marks: 1, expected: Array(8).fill(8) },
  { name: "a bound for each invocation", source: countTo("%own"), marks: 1, expected: INPUT },
  { name: "an early return", source: EARLY_RETURN, marks: 0, expected: [3, 0, 1, 1, 5, 0, 2, 6] },
];

test.for(CASES)("$name leaves no barrier divergent", ({ source, marks, expected }) => {
  const proved = opt(source, PASSES);
  expect(proved.split("nc.uniform").length - 1).toBe(marks);
  const out = Uint32Array.from(INPUT);
  launch(proved, [out], SIZES);
  expect([...out]).toEqual(expected);
});

testWith("webgpu").for(CASES)("$name runs on WebGPU", async ({ source, expected }) => {
  const out = Uint32Array.from(INPUT);
  await runWgsl(wgslOf(source), [out], SIZES);
  expect([...out]).toEqual(expected);
});
