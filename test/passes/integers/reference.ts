// What each integer op gives, in BigInt arithmetic that shares no code with the compiler.
import * as int from "../../../src/numeric/integer.ts";

const bitLength = (a) => BigInt(a ? a.toString(2).length : 0);
const floorDiv = (a, b) => a / b - (a % b !== 0n && a < 0n !== b < 0n ? 1n : 0n);
const clamp = (a, low, high) => (a < low ? low : a > high ? high : a);
const reversed = (a, width, unit) =>
  BigInt(
    `0b${a
      .toString(2)
      .padStart(width, "0")
      .match(new RegExp(`.{${unit}}`, "g"))
      .reverse()
      .join("")}`,
  );

/** `value` takes unsigned operands and gives undefined where the op has no value. `body` defines %r from %a, %b and %c. */
export function operations(width) {
  const [T, n] = [`i${width}`, BigInt(width)];
  const [half, s] = [1n << (n - 1n), (a) => BigInt.asIntN(width, a)];
  const op = (name, arity, meaning, value) => {
    const [operands, types] = [["%a", "%b", "%c"].slice(0, arity).join(", "), Array(arity).fill(T).join(", ")];
    const body = name.startsWith("llvm") ? `"${name}"(${operands}) : (${types}) -> ${T}` : `${name} ${operands} : ${T}`;
    return { name, arity, meaning, value, body: `%r = ${body}` };
  };
  const other = (name, body, value) => ({ name, arity: 2, value, body });
  const shift = (value) => (a, b) => (b < n ? value(a, b) : undefined);
  const divU = (value) => (a, b) => (b ? value(a, b) : undefined);
  const divS = (value) => (a, b) => (b && (a !== half || s(b) !== -1n) ? value(s(a), s(b)) : undefined);
  const widen = `%zero = arith.constant 0 : ${T}\n%one = arith.constant 1 : ${T}\n%r = arith.select %f, %one, %zero : ${T}`;
  const relations = { lt: (a, b) => a < b, le: (a, b) => a <= b, gt: (a, b) => a > b, ge: (a, b) => a >= b };
  const compare = (predicate, holds) => ({
    ...other(predicate, `%f = arith.cmpi ${predicate}, %a, %b : ${T}\n${widen}`, (a, b) => BigInt(holds(a, b))),
    predicate,
  });
  const threeWay = (name, read) =>
    op(`llvm.intr.${name}`, 2, undefined, (a, b) => BigInt(read(a) > read(b)) - BigInt(read(a) < read(b)));
  const power = (a, b) => {
    if (s(b) < 0n) return a ? (s(a) ** 2n === 1n ? s(a) ** (b & 1n) : 0n) : undefined;
    return [...b.toString(2)].reduce((r, bit) => BigInt.asUintN(width, r * r * (bit === "1" ? a : 1n)), 1n);
  };
  return [
    op("arith.addi", 2, int.add, (a, b) => a + b),
    op("arith.subi", 2, int.sub, (a, b) => a - b),
    op("arith.muli", 2, int.mul, (a, b) => a * b),
    op("arith.andi", 2, int.and, (a, b) => a & b),
    op("arith.ori", 2, int.or, (a, b) => a | b),
    op("arith.xori", 2, int.xor, (a, b) => a ^ b),
    op(
      "arith.shli",
      2,
      int.shl,
      shift((a, b) => a << b),
    ),
    op(
      "arith.shrui",
      2,
      int.shrU,
      shift((a, b) => a >> b),
    ),
    op(
      "arith.shrsi",
      2,
      int.shrS,
      shift((a, b) => s(a) >> b),
    ),
    op(
      "arith.divui",
      2,
      int.divU,
      divU((a, b) => a / b),
    ),
    op(
      "arith.remui",
      2,
      int.remU,
      divU((a, b) => a % b),
    ),
    op(
      "arith.ceildivui",
      2,
      int.ceilDivU,
      divU((a, b) => (a + b - 1n) / b),
    ),
    op(
      "arith.divsi",
      2,
      int.divS,
      divS((a, b) => a / b),
    ),
    op(
      "arith.remsi",
      2,
      int.remS,
      divS((a, b) => a % b),
    ),
    op("arith.floordivsi", 2, int.floorDivS, divS(floorDiv)),
    op(
      "arith.ceildivsi",
      2,
      int.ceilDivS,
      divS((a, b) => -floorDiv(-a, b)),
    ),
    op("arith.minui", 2, int.minU, (a, b) => (a < b ? a : b)),
    op("arith.maxui", 2, int.maxU, (a, b) => (a > b ? a : b)),
    op("arith.minsi", 2, int.minS, (a, b) => (s(a) < s(b) ? a : b)),
    op("arith.maxsi", 2, int.maxS, (a, b) => (s(a) > s(b) ? a : b)),
    op("math.absi", 1, int.abs, (a) => (s(a) < 0n ? -a : a)),
    op("math.ctlz", 1, int.leadingZeros, (a) => n - bitLength(a)),
    op("math.cttz", 1, int.trailingZeros, (a) => (a ? bitLength(a & -a) - 1n : n)),
    op("math.ctpop", 1, int.populationCount, (a) => BigInt(a.toString(2).replaceAll("0", "").length)),
    op("math.ipowi", 2, int.power, power),
    op("llvm.intr.fshl", 3, int.funnelLeft, (a, b, c) => ((a << n) | b) >> (n - (c % n))),
    op("llvm.intr.fshr", 3, int.funnelRight, (a, b, c) => ((a << n) | b) >> (c % n)),
    op("llvm.intr.bitreverse", 1, int.reverseBits, (a) => reversed(a, width, 1)),
    ...(width % 8 ? [] : [op("llvm.intr.bswap", 1, int.reverseBytes, (a) => reversed(a, width, 8))]),
    op("llvm.intr.uadd.sat", 2, int.addSatU, (a, b) => clamp(a + b, 0n, 2n * half - 1n)),
    op("llvm.intr.usub.sat", 2, int.subSatU, (a, b) => clamp(a - b, 0n, 2n * half - 1n)),
    op("llvm.intr.sadd.sat", 2, int.addSatS, (a, b) => clamp(s(a) + s(b), -half, half - 1n)),
    op("llvm.intr.ssub.sat", 2, int.subSatS, (a, b) => clamp(s(a) - s(b), -half, half - 1n)),
    ...(width > 1 ? [threeWay("ucmp", (a) => a), threeWay("scmp", s)] : []),
    other("carry", `%l, %f = arith.addui_extended %a, %b : ${T}, i1\n${widen}`, (a, b) => (a + b) >> n),
    other("high", `%l, %r = arith.mului_extended %a, %b : ${T}`, (a, b) => (a * b) >> n),
    other("signed high", `%l, %r = arith.mulsi_extended %a, %b : ${T}`, (a, b) => (s(a) * s(b)) >> n),
    compare("eq", (a, b) => a === b),
    compare("ne", (a, b) => a !== b),
    ...Object.entries(relations).flatMap(([name, holds]) => [
      compare(`u${name}`, holds),
      compare(`s${name}`, (a, b) => holds(s(a), s(b))),
    ]),
  ];
}

/** The bits of the nearest float, ties to even, with an infinity past the largest. */
export function nearestFloat(value, { width, fractionBits, bias, explicitLeadingBit }) {
  const size = value < 0n ? -value : value;
  if (!size) return 0n;
  const [precision, length] = [BigInt(fractionBits + 1), bitLength(size)];
  const scaled = size << precision;
  const [kept, twiceRest] = [scaled >> length, 2n * (scaled % (1n << length))];
  const rounded = kept + BigInt(twiceRest > 1n << length || (twiceRest === 1n << length && kept % 2n === 1n));
  const exponent = length - 1n + (rounded >> precision);
  const isInfinite = exponent > bias;
  const fraction = isInfinite ? 0n : BigInt.asUintN(fractionBits, rounded);
  const field = BigInt(bias) + (isInfinite ? BigInt(bias + 1) : exponent);
  const upper = explicitLeadingBit ? 2n * field + 1n : field;
  return (BigInt(value < 0n) << BigInt(width - 1)) | (upper << BigInt(fractionBits)) | fraction;
}

/** A float's value rounded toward zero; undefined for an infinity or NaN. */
export function truncatedFloat(bits, { width, exponentBits, fractionBits, bias }) {
  const field = BigInt.asUintN(exponentBits, bits >> BigInt(width - 1 - exponentBits));
  if (field > 2 * bias) return undefined;
  const significand = BigInt.asUintN(fractionBits, bits) | (BigInt(field > 0n) << BigInt(fractionBits));
  const size = significand << (field - BigInt(bias + fractionBits));
  return bits >> BigInt(width - 1) ? -size : size;
}

export const split = (value, width, size) =>
  Array.from({ length: Math.ceil(width / size) }, (_, i) => BigInt.asUintN(size, value >> BigInt(i * size)));

export const join = (limbs, size) => limbs.reduceRight((high, limb) => (high << BigInt(size)) | BigInt(limb), 0n);
