// Statements that compute. Each guards its operands or its result, so that nothing undefined is ever seen.
import type { Scope, Statement } from "./scope.ts";
import { bitsOf, int, isAggregate, type Numeric, type Value, withLanes } from "./types.ts";

/** One of the ops that the language and the judge have for that type. The first is always among them. */
function pickOp({ random, writer, plan }: Scope, type: Numeric, ops: string): string {
  return random.pick(ops.split(" ").filter((op, i) => i === 0 || (writer.has(op) && plan.allows(op, type))));
}

/** A statement on a type of the palette. A program without floats computes on the bits of one instead. */
function onInteger(make: (scope: Scope, type: Numeric) => Value | Value[]): Statement {
  return (scope) => {
    const { width, lanes } = scope.numeric("int");
    for (const value of [make(scope, int(width, lanes))].flat()) scope.keep(value);
  };
}

function onFloat(make: (scope: Scope, type: Numeric) => Value): Statement {
  return (scope) => {
    const type = scope.numeric("float");
    if (type.format) scope.keep(make(scope, type));
    else binary(scope);
  };
}

const binary = onInteger((scope, type) => {
  const op = pickOp(
    scope,
    type,
    "addi subi muli andi ori xori addi subi muli andi ori xori minui minsi maxui maxsi sadd.sat uadd.sat ssub.sat usub.sat",
  );
  return scope.writer.apply(op, [scope.get(type), scope.operand(type)]);
});

const unary = onInteger((scope, type) => {
  const op = pickOp(scope, type, `ctlz cttz ctpop absi bitreverse freeze${type.width % 16 ? "" : " bswap"}`);
  return scope.writer.apply(op, [scope.get(type)]);
});

const extended = onInteger((scope, type) => {
  const overflows = ["sadd", "uadd", "ssub", "usub", "smul", "umul"].map((op) => `${op}.with.overflow`);
  const ops = [...overflows, "addui_extended", "mului_extended", "mulsi_extended"].filter((op) => scope.writer.has(op));
  return scope.writer.applyExtended(scope.random.pick(ops), scope.get(type), scope.operand(type));
});

/** The operands come from a type so narrow that the promise holds. */
const withoutWrap = onInteger((scope, type) => {
  if (type.width < 4) return scope.get(type);
  const [flag, extension] = scope.random.pick([
    ["nsw", "extsi"],
    ["nuw", "extui"],
  ]);
  const half = (): Value<Numeric> =>
    scope.resize(scope.resize(scope.get(type), type.width >> 1), type.width, extension);
  return scope.writer.apply(scope.random.pick(["addi", "muli"]), [half(), half()], flag);
});

const shift = onInteger((scope, type) => {
  const { random, writer } = scope;
  const [op, value] = [pickOp(scope, type, "shli shrui shrsi shli shrui shrsi fshl fshr"), scope.get(type)];
  if (op.startsWith("fsh")) return writer.apply(op, [value, scope.get(type), scope.operand(type)]);
  if (type.width < 3 || random.oneIn(2)) return writer.apply(op, [value, scope.number(type, random.below(type.width))]);
  // An amount that is too large gives poison, which the select must keep out.
  const amount = writer.apply("andi", [
    scope.get(type),
    scope.number(type, 2 ** Math.ceil(Math.log2(type.width + 1)) - 1),
  ]);
  const fits = writer.compare("ult", amount, scope.number(type, type.width));
  return writer.select(fits, writer.apply(op, [value, amount]), scope.operand(type));
});

const division = onInteger((scope, type) => {
  const { writer } = scope;
  if (type.width < 2) return scope.get(type);
  const op = pickOp(scope, type, "divui divsi remui remsi ceildivui ceildivsi floordivsi");
  const [a, b] = [scope.get(type), scope.operand(type)];
  const is = (value: Value<Numeric>, bits: bigint): Value<Numeric> =>
    writer.compare("eq", value, writer.constant(type, bits));
  const overflows = (): Value<Numeric> => writer.apply("andi", [is(a, 1n << BigInt(type.width - 1)), is(b, -1n)]);
  const isBad = op.endsWith("si") ? writer.apply("ori", [is(b, 0n), overflows()]) : is(b, 0n);
  return writer.apply(op, [a, writer.select(isBad, scope.number(type, 1), b)]);
});

const resize = onInteger((scope, type) => scope.resize(scope.get(type), scope.numeric("int").width));

/** Sees the same bits as other lanes. */
const reshape = onInteger((scope, type) => {
  const total = bitsOf(type);
  const counts = [2, 3, 4, 8].filter((count) => total % count === 0);
  const lanes = total > 256 ? type.lanes : scope.random.pick([0, ...counts]);
  return scope.bitcast(scope.get(type), int(total / (lanes || 1), lanes));
});

const floatArithmetic = onFloat((scope, type) => {
  const op = pickOp(
    scope,
    type,
    "addf subf mulf divf addf subf mulf remf fma minimumf maximumf minnumf maxnumf copysign",
  );
  const operands = [scope.get(type), scope.operand(type), ...(op === "fma" ? [scope.operand(type)] : [])];
  // The sign of a NaN is not fixed, nor what minnum makes of a signalling NaN or of two zeros.
  if (op === "copysign") operands[1] = scope.bitcast(scope.bits(operands[1]), type);
  const plain = (value: Value<Numeric>): Value<Numeric> => scope.writer.apply("addf", [value, scope.number(type, 0)]);
  return scope.writer.apply(op, op.endsWith("numf") ? operands.map(plain) : operands);
});

const floatUnary = onFloat((scope, type) =>
  scope.writer.apply(pickOp(scope, type, "negf absf sqrt floor ceil trunc round roundeven"), [scope.get(type)]),
);

const floatResize = onFloat((scope, type) => {
  const to = withLanes(scope.numeric("float"), type.lanes);
  const value = scope.get(type);
  return to.width === type.width ? value : scope.writer.cast(to.width < type.width ? "truncf" : "extf", value, to);
});

const fromInteger = onFloat((scope, type) => {
  const value = scope.get(int(scope.numeric("int").width, type.lanes));
  const op = scope.random.pick(["sitofp", "uitofp"]);
  return scope.plan.allows(op, value.type) ? scope.writer.cast(op, value, type) : value;
});

const toInteger = onFloat((scope, type) => {
  const { writer } = scope;
  const to = int(scope.numeric("int").width, type.lanes);
  const [op, value] = [pickOp(scope, type, "fptosi fptoui fptosi.sat fptoui.sat"), scope.get(type)];
  if (!scope.plan.allows(op, to)) return value;
  if (op.endsWith(".sat")) return writer.cast(op, value, to);
  const { exponentBits, bias } = type.format!;
  const limit = scope.number(type, 2 ** Math.min(2 ** exponentBits - 2 - bias, to.width - Number(op === "fptosi")));
  const low = op === "fptosi" ? writer.apply("negf", [limit]) : scope.number(type, -1);
  const fits = writer.apply("andi", [writer.compare("ogt", value, low), writer.compare("olt", value, limit)]);
  return writer.select(fits, writer.cast(op, value, to), scope.operand(to));
});

const select: Statement = (scope) => {
  const type = scope.random.pick(scope.plan.palette);
  const lanes = "lanes" in type && scope.random.oneIn(2) ? type.lanes : 0;
  const condition = lanes ? scope.comparison(withLanes(scope.numeric(), lanes)) : scope.condition();
  scope.keep(scope.writer.select(condition, scope.get(type), scope.get(type)));
};

/** Takes a vector or aggregate apart, or changes a part of it. */
const parts: Statement = (scope) => {
  const { random, writer } = scope;
  const picked = random.pick([...scope.plan.palette.filter(isAggregate), scope.numeric()]);
  if (isAggregate(picked)) {
    const [whole, at] = [scope.get(picked), random.below(picked.members.length)];
    return void scope.keep(
      random.oneIn(2) ? writer.extract(whole, at) : writer.insert(whole, scope.get(picked.members[at]), at),
    );
  }
  if (!picked.lanes) return void scope.keep(scope.comparison(picked));
  const vector = scope.get(picked);
  const mask = Array.from({ length: random.pick([picked.lanes, 2, 3]) }, () => random.below(2 * picked.lanes));
  const choices = [
    () => writer.extract(vector, scope.position(picked.lanes)),
    () => writer.insert(vector, scope.get(withLanes(picked, 0)), scope.position(picked.lanes)),
    () => writer.shuffle(vector, scope.operand(picked), mask),
    () => writer.reduce(random.pick("addi muli andi ori xori minui maxsi".split(" ")), scope.bits(vector)),
  ];
  scope.keep(random.pick(choices)());
};

/** Arithmetic in f32 on numbers so small that it is exact on any device. */
export function exactFloat(f32: Numeric): Statement {
  return (scope) => {
    const small = (): Value<Numeric> => scope.writer.cast("sitofp", scope.resize(scope.get(int(32)), 10), f32);
    const result = scope.writer.apply(scope.random.pick(["addf", "subf", "mulf"]), [small(), small()]);
    scope.keep(scope.writer.cast("fptosi", result, int(32)));
  };
}

export const ARITHMETIC: readonly Statement[] = [
  ...[binary, binary, unary, extended, withoutWrap, shift, shift, division, resize, reshape, select, parts, parts],
  ...[floatArithmetic, floatArithmetic, floatUnary, floatResize, fromInteger, toInteger],
];
