// Each shortcut gives what its meaning does. An op on a vector takes no shortcut, so it is the judge.
import { expect, test } from "vitest";
import { PREDICATES } from "../../src/numeric/integer.ts";
import { callable } from "../support/interpret.ts";

const SMALL = [0, 1, 2, 6, 31, 32, 0xb504, 0xb505, 0x10000, 0x3fc00000, 0x7f800000, 0x7fffffff];
const WORDS = [...SMALL, ...SMALL.map((word) => ~word >>> 0)];

const binary = (names, ...flags) =>
  names.split(" ").flatMap((name) => ["", ...flags].map((flag) => `${name} %a, %b ${flag} : T`));
const arith = (...args) => binary(...args).map((op) => `arith.${op}`);

const INTEGER_OPS = [
  ...arith("andi ori xori remui remsi minui minsi maxui maxsi"),
  ...arith("addi subi muli shli", "overflow<nsw>", "overflow<nuw>", "overflow<nsw, nuw>"),
  ...arith("divui divsi shrui shrsi", "exact"),
  ...PREDICATES.map((predicate) => `arith.cmpi ${predicate}, %a, %b : T`),
  ...[true, false].map((flag) => `"llvm.intr.ctlz"(%a) <{is_zero_poison = ${flag}}> : (T) -> T`),
  "llvm.or disjoint %a, %b : T",
  "llvm.intr.fshl(%a, %b, %b) : (T, T, T) -> T",
  "llvm.intr.fshr(%a, %b, %a) : (T, T, T) -> T",
];
const FLOAT_OPS = [
  ...arith("addf subf mulf divf minnumf maxnumf"),
  ...["arith.negf", "math.absf", "math.sqrt"].map((name) => `${name} %a : T`),
];

/** The op as a function of two words, which gives its result, "poison" or a fault's words. */
function run(op, type, isVector) {
  const shaped = (scalar) => (isVector ? `vector<1x${scalar}>` : scalar);
  const [T, R] = [shaped(type), shaped(op.includes("cmpi") ? "i1" : type)];
  const text = `func.func @f(%a: ${T}, %b: ${T}) -> ${R} { %r = ${op.replaceAll("T", T)} return %r : ${R} }`;
  const f = callable(text, "f", { allowPoison: true });
  return (words) => {
    try {
      const [result] = f(...words.map((word) => (isVector ? [word] : word))).flat();
      return typeof result === "bigint" ? result : "poison";
    } catch (error) {
      return /division \w+/.exec(error.message)[0];
    }
  };
}

test.for([
  ...["i32", "i8"].flatMap((type) => INTEGER_OPS.map((op) => [op, type])),
  ...["f32", "tf32"].flatMap((type) => FLOAT_OPS.map((op) => [op, type])),
])("%s on %s", ([op, type]) => {
  const width = { i8: 8, tf32: 19 }[type] ?? 32;
  const words = [...new Set(WORDS.map((word) => BigInt(word % 2 ** width)))];
  const pairs = words.flatMap((a) => words.map((b) => [a, b]));
  expect(pairs.map(run(op, type, false))).toEqual(pairs.map(run(op, type, true)));
});

test.for([
  ["", -128, 127, 100, 3],
  ["", 0, 127, 127, 1],
  ["", 5, 5, 1, 0],
  ["", 5, -5, 3, 0],
  ["unsigned", 0, 255, 128, 2],
  ["unsigned", 1, 255, 1, 254],
])("scf.for %s from %i to %i by %i takes %i turns, though its counter may wrap", ([sign, from, to, by, turns]) => {
  const count = callable(`func.func @f(%from: i8, %to: i8, %by: i8, %zero: i32, %one: i32) -> i32 {
    %n = scf.for ${sign} %i = %from to %to step %by iter_args(%m = %zero) -> i32 : i8 {
      %more = arith.addi %m, %one : i32
      scf.yield %more : i32
    }
    return %n : i32 }`);
  expect(count(from, to, by, 0, 1)).toEqual([BigInt(turns)]);
});
