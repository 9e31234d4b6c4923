// Float operands that find faults: the edges of a format, and seeded random patterns that lean towards ties.
import { FLOAT_FORMATS, largestMagnitude, magnitudeMask, signMask } from "../../src/numeric/float-format.ts";

export const formatNamed = (name) => FLOAT_FORMATS.find((format) => format.name === name);

/** Gives random bigints of a width. */
export function randomBits(seed = 1) {
  let state = seed;
  const word = () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    const again = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return BigInt((again ^ (again >>> 15)) >>> 0);
  };
  return (width) => {
    let bits = word();
    for (let have = 32; have < width; have += 32) bits = (bits << 32n) | word();
    return BigInt.asUintN(width, bits);
  };
}

export function edgesOf(format) {
  const unit = 1n << BigInt(format.fractionBits);
  const one = BigInt(format.bias) * unit;
  const largest = largestMagnitude(format);
  const magnitudes = [
    0n,
    1n,
    unit - 1n,
    unit,
    one - unit,
    one - 1n,
    one,
    one + 1n,
    one + unit / 2n,
    largest,
    largest + 1n,
    -1n,
  ];
  const positive = magnitudes.map((magnitude) => magnitude & magnitudeMask(format));
  return [...new Set([...positive, ...positive.map((bits) => bits | signMask(format))])];
}

/** A random pattern. Many end in runs of zeros or ones, and many have an exponent close to that of `near`. */
export function randomFloat(format, random, near = BigInt(format.bias) << BigInt(format.fractionBits)) {
  const run = (1n << (random(8) % BigInt(format.fractionBits + 1))) - 1n;
  const spread = Math.min(format.width, format.fractionBits + 7);
  const nearby = near + random(1 + Number(random(8) % BigInt(spread))) * (random(1) ? 1n : -1n);
  const start = [random(format.width), random(format.fractionBits + 2), nearby, near ^ random(spread)][random(2)];
  const shaped = [start, start, start | run, start & ~run][random(2)];
  return BigInt.asUintN(format.width, shaped ^ (random(1) ? signMask(format) : 0n));
}

/** Every combination of edges, then `count` random ones. */
export function operandsFor(format, arity, count, random = randomBits()) {
  const edges = edgesOf(format).filter((_, i) => arity < 3 || i % 3 !== 2);
  let rows = [[]];
  for (let i = 0; i < arity; i++) rows = rows.flatMap((row) => edges.map((edge) => [...row, edge]));
  for (let i = 0; i < count; i++) {
    const first = randomFloat(format, random);
    rows.push(
      [first, randomFloat(format, random, random(1) ? first : undefined), randomFloat(format, random, first)].slice(
        0,
        arity,
      ),
    );
  }
  return rows;
}

export const everyPattern = (format) => Array.from({ length: 2 ** format.width }, (_, bits) => BigInt(bits));
