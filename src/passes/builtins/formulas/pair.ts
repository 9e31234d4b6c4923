// Numbers of one and a half times a format's precision, for the functions whose argument errors grow.
//
// The high part has half of the significand's bits, so that products of high parts are exact. It is cut by a mask and not by
// the usual `(a + b) - a`, which shader compilers feel free to simplify.
import { type Like, Term } from "../term.ts";
import { pieces } from "./constants.ts";

export const highBits = (x: Term): number => (x.format.fractionBits + 1) >> 1;

function highPart(x: Term): Term {
  const cut = BigInt(x.format.fractionBits + 1 - highBits(x));
  return x
    .bits()
    .and(-1n << cut)
    .as(x.scalar);
}

/** A short number, unchanged, that a compiler cannot regroup with the sums around it. */
const sealed = (x: Term): Term => x.bits().and(-2).as(x.scalar);

export class Pair {
  constructor(
    readonly high: Term,
    readonly low: Term,
  ) {}

  static of(x: Term): Pair {
    const high = highPart(x);
    return new Pair(high, x.sub(high));
  }

  /** A fixed-point constant, in the type of `model`. */
  static constant(model: Term, constant: bigint): Pair {
    const [high, low] = pieces(constant, [highBits(model)]);
    return new Pair(model.like(high), model.like(low));
  }

  private static sum(large: Term, small: Term): Pair {
    const high = highPart(large.add(small));
    return new Pair(high, sealed(large.sub(high)).add(small));
  }

  private like(other: Pair | Like): Pair {
    return other instanceof Pair ? other : Pair.of(other instanceof Term ? other : this.high.like(other));
  }

  rounded(): Term {
    return this.high.add(this.low);
  }

  /** Exact for a power of two, or its negative. */
  scaled(factor: number): Pair {
    return new Pair(this.high.mul(factor), this.low.mul(factor));
  }

  /** Adds a term that is too small for its own rounding to matter. */
  nudged(small: Term): Pair {
    return Pair.sum(this.high, this.low.add(small));
  }

  add(other: Pair | Like): Pair {
    const { high, low } = this.like(other);
    const isLarger = this.high.abs().ge(high.abs());
    const highs = Pair.sum(isLarger.select(this.high, high), isLarger.select(high, this.high));
    return highs.nudged(this.low.add(low));
  }

  sub(other: Pair | Like): Pair {
    return this.add(this.like(other).scaled(-1));
  }

  mul(other: Pair | Like): Pair {
    const factor = this.like(other);
    return Pair.sum(this.high.mul(factor.high), this.high.mul(factor.low).add(this.low.mul(factor.rounded())));
  }

  div(other: Pair | Like): Pair {
    const divisor = this.like(other);
    const whole = divisor.rounded();
    const high = highPart(this.rounded().div(whole));
    const rest = this.high.sub(high.mul(divisor.high)).sub(high.mul(divisor.low)).add(this.low);
    return new Pair(high, rest.div(whole));
  }
}
