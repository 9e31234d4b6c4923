// The WGSL for ops that only compute. Integers are u32, and pass through i32 where an op is signed.
import type { Op } from "../../ir/handles.ts";
import type { OpDef } from "../../ir/op-def.ts";
import { f16, i1, type Type } from "../../ir/types.ts";
import { INTRINSICS } from "../../target/intrinsics.ts";
import type { Body } from "./body.ts";
import { asSigned, asUnsigned, binary, call, type Expression, literal, not, unary } from "./expression.ts";
import { fromBits, toBits } from "./module.ts";
import { mayCancel } from "./sums.ts";

/** An op has up to three operands. */
type Spelling = (body: Body, op: Op, a: Expression, b: Expression, c: Expression) => Expression;

const infix =
  (operator: string): Spelling =>
  (_body, _op, a, b) =>
    binary(a, operator, b);
const builtin =
  (callee: string): Spelling =>
  (_body, _op, a, b, c) =>
    c ? call(callee, a, b, c) : b ? call(callee, a, b) : call(callee, a);
const signed =
  (spell: Spelling): Spelling =>
  (body, op, a, b, c) =>
    asUnsigned(spell(body, op, asSigned(a), b && asSigned(b), c));
const convert = (body: Body, op: Op, a: Expression): Expression =>
  call(body.module.typeName(body.ir.resultType(op), op), a);

/** WGSL rejects a constant zero divisor even in dead code. */
function division(spell: Spelling): Spelling {
  return (body, op, a, b, c) => spell(body, op, a, b.signed === 0 ? body.named(b) : b, c);
}

/** The same for a constant shift by the width or more, whose result is poison anyway. */
const shift = (a: Expression, operator: string, b: Expression): Expression =>
  binary(a, operator, bitsOf(b) < 32 ? b : literal("0u"));

/** Of an integer literal; 0 for anything else. */
const bitsOf = ({ signed }: Expression): number => (typeof signed === "number" ? signed : 0);

/** Hides from the driver the sums among the operands that it might simplify away. */
function ungrouped(spell: Spelling): Spelling {
  const kept = (body: Body, op: Op, operand: Expression, position: number): Expression =>
    mayCancel(body.ir, op, position) ? body.module.helper("nc_rounded", operand) : operand;
  return (body, op, a, b, c) => spell(body, op, kept(body, op, a, 0), kept(body, op, b, 1), c);
}

const add: Spelling = (_body, _op, a, b) =>
  bitsOf(b) >= 0xffff0000 ? binary(a, "-", literal(`${2 ** 32 - bitsOf(b)}u`)) : binary(a, "+", b);

const xor: Spelling = (body, op, a, b) => {
  if (body.ir.resultType(op) === i1) return body.constantOperand(op, 1) ? not(a) : binary(a, "!=", b);
  return b.signed === 0xffffffff ? unary("~", a) : binary(a, "^", b);
};

const RELATIONS: Readonly<Record<string, readonly [holds: string, fails: string]>> = {
  eq: ["==", "!="],
  ne: ["!=", "=="],
  lt: ["<", ">="],
  le: ["<=", ">"],
  gt: [">", "<="],
  ge: [">=", "<"],
};

const compareIntegers: Spelling = (body, op, a, b) => {
  const predicate = body.ir.attrs(op).keyword("predicate")!;
  const relation = RELATIONS[predicate.slice(-2)];
  const test = predicate[0] === "s" ? binary(asSigned(a), relation[0], asSigned(b)) : binary(a, relation[0], b);
  test.negation = relation[1];
  return test;
};

const widened = (type: Type, value: Expression): Expression => (type === f16 ? call("f32", value) : value);

/** Drivers differ on `!=` for NaN, so only the relations that NaN fails are written. */
const compareFloats: Spelling = (body, op, left, right) => {
  const operands = [left, right];
  const predicate = body.ir.attrs(op).keyword("predicate")!;
  if (predicate === "true" || predicate === "false") return body.named(literal(predicate));
  if (predicate === "ord" || predicate === "uno") {
    const type = body.ir.operandType(op, 0);
    const [a, b] = operands.map((each) => body.module.helper("nc_is_nan", widened(type, each)));
    const isUnordered = right.isConstant || a.text === b.text ? a : binary(a, "|", b);
    return predicate === "uno" ? isUnordered : not(isUnordered);
  }
  const isOrdered = predicate[0] === "o";
  const relation = RELATIONS[predicate.slice(1)][isOrdered ? 0 : 1];
  const [a, b] = relation === "!=" ? operands.map((each) => body.repeatable(each)) : operands;
  const test = relation === "!=" ? binary(binary(a, "<", b), "|", binary(a, ">", b)) : binary(a, relation, b);
  return isOrdered ? test : not(test);
};

const SPELLINGS: Readonly<Record<string, Spelling>> = {
  "arith.addi": add,
  "arith.subi": infix("-"),
  "arith.muli": infix("*"),
  "arith.divui": division(infix("/")),
  "arith.remui": division(infix("%")),
  "arith.divsi": division(signed(infix("/"))),
  "arith.remsi": division(signed(infix("%"))),
  "arith.andi": infix("&"),
  "arith.ori": infix("|"),
  "arith.xori": xor,
  "arith.shli": (_body, _op, a, b) => shift(a, "<<", b),
  "arith.shrui": (_body, _op, a, b) => shift(a, ">>", b),
  "arith.shrsi": (_body, _op, a, b) => asUnsigned(shift(asSigned(a), ">>", b)),
  "arith.minui": builtin("min"),
  "arith.maxui": builtin("max"),
  "arith.minsi": signed(builtin("min")),
  "arith.maxsi": signed(builtin("max")),
  "arith.cmpi": compareIntegers,
  "arith.select": (_body, _op, condition, a, b) => call("select", b, a, condition),
  "arith.extui": convert,
  "arith.extsi": (_body, _op, value) => call("select", literal("0u"), literal("0xffffffffu"), value),
  "arith.trunci": (_body, _op, value) => binary(binary(value, "&", literal("1u")), "!=", literal("0u")),
  "arith.bitcast": ({ ir }, op, value) => fromBits(ir.resultType(op), toBits(ir.operandType(op, 0), value)),
  "arith.addf": ungrouped(infix("+")),
  "arith.subf": ungrouped(infix("-")),
  "arith.mulf": infix("*"),
  "arith.divf": infix("/"),
  "arith.negf": (_body, _op, value) => unary("-", value),
  "arith.cmpf": ungrouped(compareFloats),
  "arith.extf": convert,
  "arith.truncf": convert,
  "arith.uitofp": convert,
  "arith.fptoui": convert,
  "arith.sitofp": (body, op, value) => convert(body, op, asSigned(value)),
  "arith.fptosi": (_body, _op, value) => asUnsigned(call("i32", value)),
  "math.ctlz": builtin("countLeadingZeros"),
  "math.cttz": builtin("countTrailingZeros"),
  "math.ctpop": builtin("countOneBits"),
  "math.absi": signed(builtin("abs")),
  "llvm.intr.bitreverse": builtin("reverseBits"),
  "nc.low_word": ({ ir }, op, value) => toBits(ir.operandType(op, 0), value),
  "nc.from_words": (body, op, low) => fromBits(body.ir.resultType(op), low.isConstant ? body.named(low) : low),
  "llvm.freeze": (_body, _op, value) => value,
};

export function arithmeticWriter({ name }: OpDef): (body: Body, op: Op) => void {
  const intrinsic = INTRINSICS[name]?.wgsl;
  const spell = SPELLINGS[name] ?? (intrinsic && builtin(intrinsic));
  return (body, op) => {
    const { ir } = body;
    if (!spell) body.ir.fail(op, `'${name}' cannot be written in WGSL`);
    body.module.typeName(ir.resultType(op), op);
    const operands = body.operands(op);
    body.define(ir.result(op), spell(body, op, operands[0], operands.at(1)!, operands.at(2)!));
  };
}

export function writeAddWithCarry(body: Body, op: Op): void {
  const [sum, carry] = body.ir.results(op);
  const [a, b] = body.operands(op);
  if (body.module.statements.isUsed(carry)) {
    const addend = body.repeatable(a);
    const total = body.named(binary(addend, "+", b), sum);
    body.bind(sum, total);
    body.define(carry, binary(total, "<", addend));
  } else body.define(sum, binary(a, "+", b));
}

export function writeWideProduct(body: Body, op: Op): void {
  const { ir, module } = body;
  const [low, high] = ir.results(op);
  const needsBoth = module.statements.isUsed(low) && module.statements.isUsed(high);
  const [a, b] = body.operands(op).map((each) => (needsBoth ? body.repeatable(each) : each));
  body.define(low, binary(a, "*", b));
  if (!module.statements.isUsed(high)) return;
  const isShort = (index: number): boolean => module.knownBits.activeBits(ir.operand(op, index)) <= 16;
  if (isShort(1)) body.define(high, module.helper("nc_mul_high_16", a, b));
  else body.define(high, isShort(0) ? module.helper("nc_mul_high_16", b, a) : module.helper("nc_mul_high", a, b));
}
