// The WGSL for ops that only compute. Integers are u32, and pass through i32 where an op is signed.
import type { Op } from "../../ir/handles.ts";
import { f16, i1, type Type } from "../../ir/types.ts";
import { INTRINSICS } from "../../target/intrinsics.ts";
import type { Body } from "./body.ts";
import { amended, asSigned, asUnsigned, binary, call, type Expression, literal, not, unary } from "./expression.ts";
import { fromBits, toBits } from "./module.ts";
import { mayCancel } from "./sums.ts";

type Spelling = (operands: Expression[], op: Op, body: Body) => Expression;

const infix =
  (operator: string): Spelling =>
  (operands) =>
    binary(operands[0], operator, operands[1]);
const builtin =
  (callee: string): Spelling =>
  (operands) =>
    call(callee, ...operands);
const signed =
  (spell: Spelling): Spelling =>
  (operands, op, body) =>
    asUnsigned(spell(operands.map(asSigned), op, body));
const convert: Spelling = ([value], op, body) => call(body.module.typeName(body.ir.resultType(op), op), value);

/** WGSL rejects a constant zero divisor even in dead code. */
function division(spell: Spelling): Spelling {
  return ([a, b], op, body) => spell([a, body.constantOperand(op, 1) === 0 ? body.named(b) : b], op, body);
}

/** The same for a constant shift by the width or more, whose result is poison anyway. */
function shift(spell: (value: Expression, amount: Expression) => Expression): Spelling {
  return ([a, b], op, body) => spell(a, (body.constantOperand(op, 1) ?? 0) < 32 ? b : literal("0u"));
}

/** Hides from the driver the sums among the operands that it might simplify away. */
function ungrouped(spell: Spelling): Spelling {
  return (operands, op, body) => {
    const kept = operands.map((each, i) => (mayCancel(body.ir, op, i) ? body.module.helper("nc_rounded", each) : each));
    return spell(kept, op, body);
  };
}

const add: Spelling = ([a, b], op, body) => {
  const negated = 2 ** 32 - (body.constantOperand(op, 1) ?? 0);
  return negated <= 65_536 ? binary(a, "-", literal(`${negated}u`)) : binary(a, "+", b);
};

const xor: Spelling = ([a, b], op, body) => {
  const isBool = body.ir.resultType(op) === i1;
  if (body.constantOperand(op, 1) !== (isBool ? 1 : 0xffffffff)) return binary(a, isBool ? "!=" : "^", b);
  return isBool ? not(a) : unary("~", a);
};

const RELATIONS: Readonly<Record<string, readonly [holds: string, fails: string]>> = {
  eq: ["==", "!="],
  ne: ["!=", "=="],
  lt: ["<", ">="],
  le: ["<=", ">"],
  gt: [">", "<="],
  ge: [">=", "<"],
};

const compareIntegers: Spelling = (operands, op, body) => {
  const predicate = body.ir.attrs(op).keyword("predicate")!;
  const [a, b] = predicate[0] === "s" ? operands.map(asSigned) : operands;
  const [holds, fails] = RELATIONS[predicate.slice(-2)];
  return amended(binary(a, holds, b), { negation: binary(a, fails, b) });
};

const widened = (type: Type, value: Expression): Expression => (type === f16 ? call("f32", value) : value);

/** Drivers differ on `!=` for NaN, so only the relations that NaN fails are written. */
const compareFloats: Spelling = (operands, op, body) => {
  const predicate = body.ir.attrs(op).keyword("predicate")!;
  if (predicate === "true" || predicate === "false") return body.named(literal(predicate));
  if (predicate === "ord" || predicate === "uno") {
    const type = body.ir.operandType(op, 0);
    const [a, b] = operands.map((each) => body.module.helper("nc_is_nan", widened(type, each)));
    const isUnordered = operands[1].isConstant || a.text === b.text ? a : binary(a, "|", b);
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
  "arith.shli": shift((a, b) => binary(a, "<<", b)),
  "arith.shrui": shift((a, b) => binary(a, ">>", b)),
  "arith.shrsi": shift((a, b) => asUnsigned(binary(asSigned(a), ">>", b))),
  "arith.minui": builtin("min"),
  "arith.maxui": builtin("max"),
  "arith.minsi": signed(builtin("min")),
  "arith.maxsi": signed(builtin("max")),
  "arith.cmpi": compareIntegers,
  "arith.select": ([condition, a, b]) => call("select", b, a, condition),
  "arith.extui": convert,
  "arith.extsi": ([value]) => call("select", literal("0u"), literal("0xffffffffu"), value),
  "arith.trunci": ([value]) => binary(binary(value, "&", literal("1u")), "!=", literal("0u")),
  "arith.bitcast": ([value], op, { ir }) => fromBits(ir.resultType(op), toBits(ir.operandType(op, 0), value)),
  "arith.addf": ungrouped(infix("+")),
  "arith.subf": ungrouped(infix("-")),
  "arith.mulf": infix("*"),
  "arith.divf": infix("/"),
  "arith.negf": ([value]) => unary("-", value),
  "arith.cmpf": ungrouped(compareFloats),
  "arith.extf": convert,
  "arith.truncf": convert,
  "arith.uitofp": convert,
  "arith.fptoui": convert,
  "arith.sitofp": (operands, op, body) => convert(operands.map(asSigned), op, body),
  "arith.fptosi": ([value]) => asUnsigned(call("i32", value)),
  "math.ctlz": builtin("countLeadingZeros"),
  "math.cttz": builtin("countTrailingZeros"),
  "math.ctpop": builtin("countOneBits"),
  "math.absi": signed(builtin("abs")),
  "llvm.intr.bitreverse": builtin("reverseBits"),
  "nc.low_word": ([value], op, { ir }) => toBits(ir.operandType(op, 0), value),
  "nc.from_words": ([low], op, body) => fromBits(body.ir.resultType(op), low.isConstant ? body.named(low) : low),
  "llvm.freeze": ([value]) => value,
};

export function writeArithmetic(body: Body, op: Op): void {
  const { ir } = body;
  const def = ir.def(op);
  const spell =
    SPELLINGS[def.name] ??
    builtin(INTRINSICS[def.name]?.wgsl ?? ir.fail(op, `'${def.name}' cannot be written in WGSL`));
  body.module.typeName(ir.resultType(op), op);
  body.define(ir.result(op), spell(body.operands(op), op, body));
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
