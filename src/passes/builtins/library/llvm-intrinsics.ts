// LLVM's intrinsics that no single op stands for, by their names without `llvm.` and without types.
//
// Where LLVM 22's dialect has an op for one, its immediate arguments are attributes of that op.
import * as llvm from "../../../dialects/llvm/index.ts";
import * as math from "../../../dialects/math/index.ts";
import * as nc from "../../../dialects/nc/index.ts";
import * as vector from "../../../dialects/vector/index.ts";
import { dict } from "../../../ir/dict.ts";
import { f16, i1, intType, scalarOf } from "../../../ir/types.ts";
import { frexp, isZero, leastNormalBits, magnitude, saturate } from "../formulas/exact.ts";
import { Term } from "../term.ts";
import { action, anyOf, type Builtin, builtin, type Call, lookUp, pattern, pure, table } from "./builtin.ts";
import { modf, powInteger, sineAndCosine, standardMath } from "./floats.ts";
import { fullProduct, sumAndCarry } from "./integers.ts";
import { element, load, store } from "./memory.ts";
import { vendorIntrinsics } from "./work-items.ts";

function overflowing(operation: string, a: Term, b: Term): Term[] {
  if (operation === "mul") {
    const [low, high] = fullProduct(a, b);
    return [low, high.ne(a.signed ? low.shr(a.width - 1) : 0)];
  }
  if (!a.signed) return operation === "add" ? sumAndCarry(a, b) : [a.sub(b), a.lt(b)];
  const result = operation === "add" ? a.add(b) : a.sub(b);
  const other = operation === "add" ? result.xor(b) : a.xor(b);
  return [result, result.xor(a).and(other).signBit()];
}

function shiftSaturating(x: Term, amount: Term): Term {
  const [shifted, [least, greatest]] = [x.shl(amount), x.range];
  return shifted.unless(shifted.shr(amount).ne(x), x.like(greatest).unless(x.lt(0), least));
}

const withSign = (x: Term, letter: string): Term => x.with(x.value, letter === "s");

const REDUCTIONS: Readonly<Record<string, Parameters<typeof vector.combiningKind.of>[0]>> = {
  add: "add",
  fadd: "add",
  mul: "mul",
  fmul: "mul",
  and: "and",
  or: "or",
  xor: "xor",
  smin: "minsi",
  smax: "maxsi",
  umin: "minui",
  umax: "maxui",
  fmin: "minnumf",
  fmax: "maxnumf",
  fminimum: "minimumf",
  fmaximum: "maximumf",
};

const reductions = pattern(/^vector\.reduce\.(\w+)$/, (name) => {
  const kind = lookUp(REDUCTIONS, name);
  if (!kind) return undefined;
  return builtin("nn?>n", ({ b, result }, ...args) => {
    const operands = args.map((arg) => arg.value).reverse();
    return new Term(b, b.value(vector.reduction, operands, result, dict({ kind: vector.combiningKind.of(kind) })));
  });
});

/** `mask` has a bit for signalling and quiet NaNs, and then one for each class from -∞ up to +∞. */
function isInClasses(x: Term, mask: number): Term {
  const isQuiet = (): Term =>
    magnitude(x)
      .and(leastNormalBits(x) >> 1n)
      .ne(0);
  const sizes = [
    () => x.isInfinite(),
    () => x.test(math.isnormal),
    () => magnitude(x).lt(leastNormalBits(x)).and(isZero(x).not()),
    () => isZero(x),
  ];
  let result = Term.constant(x.b, i1, 0).shapedAs(x);
  const include = (isKind: () => Term, isFirst: () => Term, first: number, second: number): void => {
    if (first && second) result = result.or(isKind());
    else if (first || second) result = result.or(isKind().and(first ? isFirst() : isFirst().not()));
  };
  include(() => x.isNan(), isQuiet, mask & 2, mask & 1);
  for (const [i, isSize] of sizes.entries()) include(isSize, () => x.signBit(), mask & (4 << i), mask & (512 >> i));
  return result;
}

/** Runs `access` on the address of each lane that is enabled. Gives the lanes that it reads, or else `others`. */
function masked(pointer: Term, mask: Term, others: Term, access: (address: Term, lane: Term) => Term): Term {
  const enabled = mask.lanes();
  const addresses = pointer.isVector ? pointer.lanes() : undefined;
  const lanes = others.lanes().map((lane, i) => {
    const address = addresses?.[i] ?? element(pointer, lane.type, Term.constant(lane.b, intType(32), i));
    const arms = [() => [access(address, lane).value], () => [lane.value]] as const;
    return lane.with(lane.b.if(enabled[i].value, [lane.type], ...arms)[0]);
  });
  return Term.vector(lanes);
}

const maskedLoad = builtin("pin?>n", ({ b, result }, pointer, mask, others = Term.constant(b, result, 0)) =>
  masked(pointer, mask, others, (address, lane) => load(lane.type, address)),
);

const maskedStore = action("npi", (_, values, pointer, mask) =>
  masked(pointer, mask, values, (address, lane) => {
    store(lane, address);
    return lane;
  }),
);

function interleave(a: Term, b: Term): Term {
  const odd = b.lanes();
  return Term.vector(a.lanes().flatMap((lane, i) => [lane, odd[i]]));
}

const firstLane = ({ b, op }: Call): number => b.ir.attrs(op).int("pos")!;

const first: Builtin = pure(".+>.", (value) => value);
const nothing: Builtin = action(".*", () => {});

export const llvmIntrinsics = anyOf(
  reductions,
  vendorIntrinsics,
  pattern(/^([su])(add|sub|mul)\.with\.overflow$/, (sign, operation) =>
    pure("ii>.", (a, b) => overflowing(operation, withSign(a, sign), b)),
  ),
  pattern(/^([su])shl\.sat$/, (sign) => pure("ii>i", (x, amount) => shiftSaturating(withSign(x, sign), amount))),
  pattern(/^fpto([su])i\.sat$/, (sign) =>
    builtin("f>i", ({ result }, x) => saturate(x, scalarOf(result), sign === "s")),
  ),
  pattern(/^(expect(\.with\.probability)?|ssa\.copy|(ptr\.)?annotation|arithmetic\.fence|canonicalize)$/, () => first),
  pattern(/^((launder|strip)\.invariant\.group|threadlocal\.address)$/, () => first),
  pattern(/^(dbg\.\w+|assume|var\.annotation|prefetch|sideeffect|donothing|fake\.use|pseudoprobe)$/, () => nothing),
  pattern(/^(invariant\.end|experimental\.noalias\.scope\.decl|stackrestore|instrprof\..*)$/, () => nothing),
  pattern(/^(invariant\.start|stacksave)$/, () => builtin(".*>p", ({ b, result }) => new Term(b, b.poison(result)))),
  pattern(/^(pisa\.frc|spv\.frac)$/, () => pure("f>f", (x) => x.with(x.b.value(nc.fract, [x.value])))),
  table({
    // Rounding twice gives the same bits on every target.
    fmuladd: pure("fff>f", (a, b, c) => a.mul(b).add(c)),
    powi: pure("fi>f", powInteger),
    frexp: builtin("f>.", ({ result }, x) => {
      const [fraction, exponent] = frexp(x);
      return [fraction, exponent.to(scalarOf(result.kind === "struct" ? result.members[1] : exponent.type))];
    }),
    modf: pure("f>.", modf),
    sincos: pure("f>.", sineAndCosine),
    minimumnum: pure("ff>f", (a, b) => a.min(b)),
    maximumnum: pure("ff>f", (a, b) => a.max(b)),
    "is.fpclass": builtin("f>i", ({ b, op }, x) => isInClasses(x, b.ir.attrs(op).int("bit") ?? 0)),
    "is.constant": builtin(".>i", ({ b, result }, x) => Term.constant(b, result, b.ir.constant(x.value) ? 1 : 0)),
    objectsize: builtin("pi+>i", ({ b, result }, _, isLeast) => Term.constant(b, result, -1).unless(isLeast, 0)),
    stepvector: builtin(">i", ({ b, result }) => {
      const lanes = Term.constant(b, result, 0).lanes();
      return Term.vector(lanes.map((lane, i) => lane.like(i)));
    }),
    "vector.reverse": pure("n>n", (x) => Term.vector(x.lanes().reverse())),
    "vector.extract": builtin("n>n", (call, x) => {
      const count = Term.constant(call.b, call.result, 0).lanes().length;
      return Term.vector(x.lanes().splice(firstLane(call), count));
    }),
    "vector.insert": builtin("nn>n", (call, whole, part) => {
      const lanes = part.lanes();
      return Term.vector(whole.lanes().toSpliced(firstLane(call), lanes.length, ...lanes));
    }),
    "vector.interleave2": pure("nn>n", interleave),
    "vector.deinterleave2": pure("n>.", (x) =>
      [0, 1].map((odd) => Term.vector(x.lanes().filter((_, i) => i % 2 === odd))),
    ),
    "masked.load": maskedLoad,
    "masked.gather": maskedLoad,
    "masked.store": maskedStore,
    "masked.scatter": maskedStore,
    "convert.from.fp16": builtin("i>f", ({ result }, bits) => bits.as(f16).to(result)),
    "convert.to.fp16": pure("f>i", (x) => x.to(f16).bits()),
    ptrmask: pure("pi>p", (pointer, mask) => {
      const address = mask.with(pointer.b.value(llvm.ptrtoint, [pointer.value], mask.type));
      return element(pointer, intType(8), address.and(mask.not()).neg());
    }),
  }),
  standardMath,
);
