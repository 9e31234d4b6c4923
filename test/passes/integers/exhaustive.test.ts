// Every operand of every recipe, on words small enough to try them all.
import { expect, test } from "vitest";
import { FLOAT_FORMATS } from "../../../src/numeric/float-format.ts";
import { fromFloatBits, toFloatBits } from "../../../src/passes/integers/recipes/floats.ts";
import { sumOf } from "../../../src/passes/integers/recipes/multiply.ts";
import { KNOWN, NumberWords } from "./number-words.ts";
import { recipeOf } from "./recipes.ts";
import { nearestFloat, operations, split, truncatedFloat } from "./reference.ts";

/** Every integer of this width, with its limbs. The bits past the width are filled with a pattern. */
function everyValue(width, size, mark = 0) {
  return Array.from({ length: 2 ** width }, (_, i) => ({
    value: BigInt(i),
    limbs: split(BigInt(i + ((i * 7 + 5) << width)), width, size).map((limb) => Number(limb) | mark),
  }));
}

const joined = (w, limbs, width) =>
  limbs.reduceRight((high, limb) => (high << w.size) | (limb & w.mask), 0) % 2 ** width;

function firstFault(w, width, operation, operands) {
  const recipe = recipeOf(operation);
  const [as, bs, cs] = operands.map((values, i) => (i < operation.arity ? values : values.slice(0, 1)));
  for (const a of as) {
    for (const b of bs) {
      for (const c of cs) {
        const wanted = operation.value(a.value, b.value, c.value);
        if (wanted === undefined) continue;
        const limbs = recipe(w, width, a.limbs, b.limbs, c.limbs);
        if (limbs.length === a.limbs.length && joined(w, limbs, width) === Number(BigInt.asUintN(width, wanted)))
          continue;
        return `${operation.name}(${a.value}, ${b.value}, ${c.value}) gives ${joined(w, limbs, width)}`;
      }
    }
  }
}

function faults(width, size, wanted, marks = [0, 0, 0]) {
  const operands = marks.map((mark) => everyValue(width, size, mark));
  return operations(width)
    .filter((operation) => recipeOf(operation) && wanted(operation))
    .flatMap((operation) => firstFault(new NumberWords(size), width, operation, operands) ?? []);
}

const SMALL = [
  [1, 2],
  [2, 2],
  [3, 2],
  [4, 2],
  [5, 2],
  [6, 2],
  [1, 4],
  [3, 4],
  [4, 4],
  [5, 4],
  [6, 4],
  [5, 8],
];

test.each(SMALL)("every op, i%i on %i-bit words, with variable and with constant operands", (width, size) => {
  const fits = ({ arity }) => arity * width <= 15;
  expect(faults(width, size, fits)).toEqual([]);
  expect(faults(width, size, fits, [0, KNOWN, KNOWN])).toEqual([]);
  expect(faults(width, size, ({ arity }) => arity < 3, [KNOWN, 0, 0])).toEqual([]);
});

test("products and quotients of two 4-bit words", () => {
  expect(faults(8, 4, ({ name }) => /\.muli|high|\.(div|rem)ui/.test(name))).toEqual([]);
  expect(faults(8, 4, ({ name }) => /\.divui/.test(name), [0, KNOWN, 0])).toEqual([]);
});

test("three 4-bit words over each constant word", () => {
  const operands = [everyValue(12, 4), everyValue(12, 4, KNOWN).slice(0, 16), everyValue(0, 4)];
  for (const operation of operations(12).filter(({ name }) => /\.(div|rem)ui/.test(name)))
    expect(firstFault(new NumberWords(4), 12, operation, operands)).toBeUndefined();
});

test.each([
  [8, 2],
  [11, 2],
  [11, 4],
  [8, 8],
  [11, 8],
])("ops of one operand, i%i on %i-bit words", (width, size) => {
  expect(faults(width, size, ({ arity }) => arity === 1)).toEqual([]);
});

const EVERY_FOUR_NIBBLES = Array.from({ length: 2 ** 16 }, (_, i) => [i & 15, (i >> 4) & 15, (i >> 8) & 15, i >> 12]);

test("a * b + c + d from half words, for each constant 4-bit b", () => {
  const w = new NumberWords(4, false);
  const wrong = EVERY_FOUR_NIBBLES.filter(([a, b, c, d]) => {
    const terms = [{ value: [a, KNOWN], factor: [KNOWN | b, KNOWN] }, { value: [c, KNOWN] }, { value: [d, KNOWN] }];
    return joined(w, sumOf(w, terms, 2), 8) !== a * b + c + d;
  });
  expect(wrong).toEqual([]);
});

test("a * b + c + d of two 2-bit words each, in four", () => {
  const w = new NumberWords(2);
  const values = everyValue(4, 2).map(({ limbs }) => [...limbs, KNOWN, KNOWN]);
  const wrong = EVERY_FOUR_NIBBLES.filter(([a, b, c, d]) => {
    const terms = [{ value: values[c] }, { value: values[a], factor: values[b] }, { value: values[d] }];
    return joined(w, sumOf(w, terms, 4), 8) !== a * b + c + d;
  });
  expect(wrong).toEqual([]);
});

const SMALL_FORMATS = FLOAT_FORMATS.filter(({ width, specials }) => width === 8 && specials === "ieee");

test.each([
  [9, 2],
  [11, 4],
  [11, 8],
])("between i%i on %i-bit words and each 8-bit IEEE format", (width, size) => {
  const w = new NumberWords(size);
  for (const format of SMALL_FORMATS) {
    for (const read of [BigInt.asUintN, BigInt.asIntN]) {
      const isSigned = read === BigInt.asIntN;
      const misrounded = everyValue(width, size).filter(
        ({ value, limbs }) =>
          joined(w, toFloatBits(w, limbs, width, isSigned, format), 8) !==
          Number(nearestFloat(read(width, value), format)),
      );
      const mistruncated = everyValue(8, size).filter(({ value, limbs }) => {
        const [got, wanted] = [
          joined(w, fromFloatBits(w, limbs, format, width, isSigned), width),
          truncatedFloat(value, format),
        ];
        return wanted !== undefined && read(width, wanted) === wanted && read(width, BigInt(got)) !== wanted;
      });
      expect([misrounded[0], mistruncated[0]], format.name).toEqual([undefined, undefined]);
    }
  }
});
