// z3 proves the shipped recipes right for every operand, on 32-bit words.
import { afterAll, expect, test } from "vitest";
import { init } from "z3-solver";
import { F32, F64 } from "../../../src/numeric/float-format.ts";
import * as int from "../../../src/numeric/integer.ts";
import { fromFloatBits, toFloatBits } from "../../../src/passes/integers/recipes/floats.ts";
import { Words } from "../../../src/passes/integers/recipes/words.ts";
import { recipeOf } from "./recipes.ts";
import { operations } from "./reference.ts";

const literal = (value, width) => `(_ bv${BigInt.asUintN(width, BigInt(value))} ${width})`;
const bits = (term, high, low = high) => `((_ extract ${high} ${low}) ${term})`;
const positions = (width) => Array.from({ length: width }, (_, i) => i);
const relation = (predicate, a, b) => `(${{ eq: "=", ne: "distinct" }[predicate] ?? `bv${predicate}`} ${a} ${b})`;
const asBit = (condition) => `(ite ${condition} #b1 #b0)`;
const widen = (term, by, how = "zero") => `((_ ${how}_extend ${by}) ${term})`;

/** The zeros before the first one, looking at the bits in this order. */
const zerosBefore = (a, order) =>
  order.reduceRight(
    (rest, at, i) => `(ite (= ${bits(a, at)} #b1) ${literal(i, order.length)} ${rest})`,
    literal(order.length, order.length),
  );
const leadingZeros = (a, width) => zerosBefore(a, positions(width).reverse());
const trailingZeros = (a, width) => zerosBefore(a, positions(width));

const OPERATORS = new Map([
  [int.add, "bvadd"],
  [int.sub, "bvsub"],
  [int.and, "bvand"],
  [int.or, "bvor"],
  [int.xor, "bvxor"],
  [int.shl, "bvshl"],
  [int.shrU, "bvlshr"],
  [int.shrS, "bvashr"],
]);

/** A word or flag is the name of an SMT-LIB term. The product of two words is a function that the solver knows nothing of. */
class SolverWords extends Words {
  lines = ["(declare-fun product ((_ BitVec 32) (_ BitVec 32)) (_ BitVec 64))"];
  /** What must hold for no word to be poison. */
  obligations = [];
  sizes = new Map();

  define(term, size = 32) {
    const name = `t${this.lines.length}`;
    this.lines.push(`(define-const ${name} (_ BitVec ${size}) ${term})`);
    this.sizes.set(name, size);
    return name;
  }
  /** The limbs of a new unknown integer, whose last limb may hold anything past the width. */
  unknown(name, width) {
    const count = Math.ceil(width / 32);
    this.lines.push(`(declare-const all_${name} (_ BitVec ${32 * count}))`);
    this.lines.push(`(define-const ${name} (_ BitVec ${width}) ${bits(`all_${name}`, width - 1, 0)})`);
    return positions(count).map((i) => this.define(bits(`all_${name}`, 32 * i + 31, 32 * i)));
  }
  word = (value) => this.define(literal(value, 32));
  flag = (value) => this.define(literal(value, 1), 1);
  known = () => undefined;
  activeBits = () => 32;
  signedBits = () => 32;
  compare = (predicate, a, b) => this.define(asBit(relation(predicate, a, b)), 1);
  select = (condition, a, b) => this.define(`(ite (= ${condition} #b1) ${a} ${b})`, this.sizes.get(a));
  fromFlag = (flag) => this.define(widen(flag, 31));
  addCarry = (a, b) => ({
    low: this.add(a, b),
    high: this.define(bits(`(bvadd ${widen(a, 1)} ${widen(b, 1)})`, 32), 1),
  });
  mulWide = (a, b) => ({
    low: this.define(bits(`(product ${a} ${b})`, 31, 0)),
    high: this.define(bits(`(product ${a} ${b})`, 63, 32)),
  });
  reverseBits = () => undefined;
  unary = (meaning, a) => this.define((meaning === int.leadingZeros ? leadingZeros : trailingZeros)(a, 32));
  binary(meaning, a, b) {
    if (meaning === int.mul) return this.mulWide(a, b).low;
    if (/sh/.test(OPERATORS.get(meaning))) this.obligations.push(`(bvult ${b} ${literal(32, 32)})`);
    return this.define(`(${OPERATORS.get(meaning)} ${a} ${b})`, this.sizes.get(a));
  }
}

const z3 = await init();
afterAll(() => z3.em.PThread.terminateAllThreads());

/** "unsat" if no operands that satisfy `given` make the limbs differ from `wanted`. */
async function counterexample(w, limbs, width, wanted, given = "true") {
  const got = bits(`(concat #b0 ${limbs.toReversed().join(" ")})`, width - 1, 0);
  const claim = `(and (= ${got} ${wanted}) ${w.obligations.join(" ")})`;
  const context = z3.Z3.mk_context(z3.Z3.mk_config());
  const solver = z3.Z3.mk_solver(context);
  z3.Z3.solver_inc_ref(context, solver);
  z3.Z3.solver_from_string(context, solver, `${w.lines.join("\n")} (assert ${given}) (assert (not ${claim}))`);
  const answer = await z3.Z3.solver_check(context, solver);
  z3.Z3.del_context(context);
  return ["unsat", "unknown", "sat"][answer + 1];
}

function specifications(width) {
  const saturated = (operator, how, least, most) => {
    const exact = `(${operator} ${widen("a", 2, how)} ${widen("b", 2, how)})`;
    const [low, high] = [least, most].map((limit) => literal(limit, width + 2));
    return bits(`(ite (bvslt ${exact} ${low}) ${low} (ite (bvsgt ${exact} ${high}) ${high} ${exact}))`, width - 1, 0);
  };
  const half = 1n << BigInt(width - 1);
  const fields = (unit) => positions(width / unit).map((i) => bits("a", unit * i + unit - 1, unit * i));
  return {
    "arith.addi": "(bvadd a b)",
    "arith.subi": "(bvsub a b)",
    "arith.andi": "(bvand a b)",
    "arith.ori": "(bvor a b)",
    "arith.xori": "(bvxor a b)",
    "arith.shli": "(bvshl a b)",
    "arith.shrui": "(bvlshr a b)",
    "arith.shrsi": "(bvashr a b)",
    "arith.minui": "(ite (bvult a b) a b)",
    "arith.maxui": "(ite (bvult a b) b a)",
    "arith.minsi": "(ite (bvslt a b) a b)",
    "arith.maxsi": "(ite (bvslt a b) b a)",
    "math.absi": `(ite (bvslt a ${literal(0, width)}) (bvneg a) a)`,
    "math.ctlz": leadingZeros("a", width),
    "math.cttz": trailingZeros("a", width),
    "llvm.intr.bitreverse": `(concat ${fields(1).join(" ")})`,
    "llvm.intr.bswap": `(concat ${fields(8).join(" ")})`,
    "llvm.intr.uadd.sat": saturated("bvadd", "zero", 0n, 2n * half - 1n),
    "llvm.intr.usub.sat": saturated("bvsub", "zero", 0n, 2n * half - 1n),
    "llvm.intr.sadd.sat": saturated("bvadd", "sign", -half, half - 1n),
    "llvm.intr.ssub.sat": saturated("bvsub", "sign", -half, half - 1n),
    carry: widen(bits(`(bvadd ${widen("a", 1)} ${widen("b", 1)})`, width), width - 1),
    ...Object.fromEntries(int.PREDICATES.map((each) => [each, widen(asBit(relation(each, "a", "b")), width - 1)])),
  };
}

const CLAIMS = operations(64).filter(({ name }) => name in specifications(64));

test.each(CLAIMS)("$name on two words", async (operation) => {
  const w = new SolverWords(32);
  const limbs = recipeOf(operation)(w, 64, w.unknown("a", 64), w.unknown("b", 64));
  const given = /\.sh/.test(operation.name) ? `(bvult b ${literal(64, 64)})` : "true";
  expect(await counterexample(w, limbs, 64, specifications(64)[operation.name], given)).toBe("unsat");
});

test("the solver finds a wrong claim", async () => {
  const w = new SolverWords(32);
  const limbs = recipeOf({ meaning: int.add })(w, 64, w.unknown("a", 64), w.unknown("b", 64));
  expect(await counterexample(w, limbs, 64, "(bvor a b)")).toBe("sat");
});

test("arith.muli on two words is the sum of the products of its words", async () => {
  const w = new SolverWords(32);
  const [a, b] = [w.unknown("a", 64), w.unknown("b", 64)];
  const cross = `(bvadd (product ${a[0]} ${b[1]}) (product ${a[1]} ${b[0]}))`;
  const wanted = `(bvadd (product ${a[0]} ${b[0]}) (bvshl ${cross} ${literal(32, 64)}))`;
  expect(await counterexample(w, recipeOf({ meaning: int.mul })(w, 64, a, b), 64, wanted)).toBe("unsat");
});

const CONVERSIONS = [F32, F64].flatMap((format) => [false, true].map((isSigned) => ({ format, isSigned })));
const toFloat = (format, how) => `(_ ${how} ${format.exponentBits} ${format.fractionBits + 1})`;

test.each(CONVERSIONS)("i64 to $format.name, signed $isSigned", async ({ format, isSigned }) => {
  const w = new SolverWords(32);
  const limbs = toFloatBits(w, w.unknown("a", 64), 64, isSigned, format);
  const wanted = `(fp.to_ieee_bv (${toFloat(format, isSigned ? "to_fp" : "to_fp_unsigned")} RNE a))`;
  expect(await counterexample(w, limbs, format.width, wanted)).toBe("unsat");
});

test.each(CONVERSIONS)("$format.name to i64, signed $isSigned", async ({ format, isSigned }) => {
  const w = new SolverWords(32);
  const limbs = fromFloatBits(w, w.unknown("a", format.width), format, 64, isSigned);
  const [value, real] = [`(${toFloat(format, "to_fp")} a)`, (text) => `(${toFloat(format, "to_fp")} RNE ${text})`];
  const [low, high] = isSigned
    ? [`fp.geq ${value} ${real(`(- ${2n ** 63n}.0)`)}`, 2n ** 63n]
    : [`fp.gt ${value} ${real("(- 1.0)")}`, 2n ** 64n];
  const given = `(and (${low}) (fp.lt ${value} ${real(`${high}.0`)}))`;
  expect(await counterexample(w, limbs, 64, `((_ fp.to_${isSigned ? "s" : "u"}bv 64) RTZ ${value})`, given)).toBe(
    "unsat",
  );
});
