import { expect, test } from "vitest";
import * as int from "../../src/numeric/integer.ts";
import { toBits } from "../../src/numeric/meaning.ts";
import { run, testWith } from "../support/tools.ts";

const instruction = (name) => (type, a, b) => `${name} ${type} ${a}, ${b}`;
const intrinsic = (name, count) => (type, a, b) =>
  `call ${type} @llvm.${name}.${type}(${[a, b, b].slice(0, count).map((each) => `${type} ${each}`)})`;
const counting = (name) => (type, a) => `call ${type} @llvm.${name}.${type}(${type} ${a}, i1 false)`;

const OPS = [
  ...Object.entries({
    add: int.add,
    sub: int.sub,
    mul: int.mul,
    and: int.and,
    or: int.or,
    xor: int.xor,
    shl: int.shl,
    lshr: int.shrU,
    ashr: int.shrS,
    udiv: int.divU,
    sdiv: int.divS,
    urem: int.remU,
    srem: int.remS,
  }).map(([name, meaning]) => [instruction(name), meaning]),
  ...Object.entries({
    umin: int.minU,
    smin: int.minS,
    umax: int.maxU,
    smax: int.maxS,
    "uadd.sat": int.addSatU,
    "sadd.sat": int.addSatS,
    "usub.sat": int.subSatU,
    "ssub.sat": int.subSatS,
  }).map(([name, meaning]) => [intrinsic(name, 2), meaning]),
  [intrinsic("fshl", 3), int.funnelLeft],
  [intrinsic("fshr", 3), int.funnelRight],
  [intrinsic("ctpop", 1), int.populationCount],
  [intrinsic("bitreverse", 1), int.reverseBits],
  [counting("ctlz"), int.leadingZeros],
  [counting("cttz"), int.trailingZeros],
  [counting("abs"), int.abs],
];

const edges = (width) =>
  [
    0n,
    1n,
    3n,
    BigInt(width - 1),
    BigInt(width),
    -1n,
    1n << BigInt(width - 1),
    (1n << BigInt(width - 1)) - 1n,
    0x9e3779b97f4a7c15n,
  ].map((value) => toBits(value, width));
const specialised = (meaning, width, ...modifiers) =>
  meaning({ operands: [{ width }, { width }], result: { width }, modifiers: new Set(modifiers) });

testWith("opt").for([5, 24, 32, 33, 64, 130])("meanings agree with LLVM's folder at %i bits", (width) => {
  const type = `i${width}`;
  const cases = OPS.flatMap(([spell, meaning]) =>
    edges(width).flatMap((a) => edges(width).map((b) => [spell(type, a, b), specialised(meaning, width)(a, b, b)])),
  );
  const body = cases.map(([text], i) => `%v${i} = ${text}\ncall void @show(${type} %v${i})`).join("\n");
  const folded = run(
    ["opt", "-S", "-passes=instsimplify"],
    `declare void @show(${type})\ndefine void @f() {\n${body}\nret void\n}`,
  );
  const wanted = [...folded.matchAll(/@show\(i\d+ (\S+)\)/g)].map(([, value], i) => [
    cases[i][0],
    value === "poison" ? undefined : toBits(BigInt(value), width),
  ]);
  expect(cases).toEqual(wanted);
});

test.for([8, 32, 40])("nsw and nuw give poison just where the exact value does not fit %i bits", (width) => {
  const exact = [
    [int.add, (a, b) => a + b],
    [int.sub, (a, b) => a - b],
    [int.mul, (a, b) => a * b],
  ];
  for (const [flag, read] of [
    ["nsw", BigInt.asIntN],
    ["nuw", BigInt.asUintN],
  ]) {
    for (const [meaning, compute] of exact) {
      for (const [a, b] of edges(width).flatMap((x) => edges(width).map((y) => [x, y]))) {
        const value = compute(read(width, BigInt(a)), read(width, BigInt(b)));
        expect(specialised(meaning, width, flag)(a, b)).toBe(
          read(width, value) === value ? toBits(value, width) : undefined,
        );
      }
    }
  }
});
