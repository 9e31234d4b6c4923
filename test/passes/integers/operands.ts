// Integers that are hard for limb arithmetic.
import fc from "fast-check";
import { join } from "./reference.ts";

/** Each limb is an edge value or random, and the number of limbs varies. */
export function hardInteger(width, size) {
  const base = 1n << BigInt(size);
  const limb = fc.oneof(fc.constantFrom(0n, 1n, base / 2n - 1n, base / 2n, base - 1n), fc.bigInt(0n, base - 1n));
  const count = Math.ceil(width / size);
  const limbs = fc
    .integer({ min: 1, max: count })
    .chain((length) => fc.array(limb, { minLength: length, maxLength: length }));
  const half = 1n << BigInt(width - 1);
  return fc
    .oneof(
      { weight: 3, arbitrary: limbs.map((each) => join(each, size)) },
      { weight: 1, arbitrary: limbs.map((each) => -join(each, size)) },
      { weight: 1, arbitrary: fc.bigInt(0n, BigInt(width)) },
      { weight: 1, arbitrary: fc.constantFrom(0n, 1n, -1n, half, half - 1n, BigInt(size), BigInt(width - 1)) },
    )
    .map((value) => BigInt.asUintN(width, value));
}

export const samples = (arbitrary, count) => fc.sample(arbitrary, { seed: 5, numRuns: count });
