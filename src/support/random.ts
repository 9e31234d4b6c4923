// Seeded random choices, biased towards the values at which arithmetic goes wrong.

export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed, 0x2c1b3c6d) ^ 0x297a2d39;
  }

  /** A Weyl sequence through MurmurHash3's finalizer. */
  word(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    const first = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
    return (second ^ (second >>> 16)) >>> 0;
  }

  below(bound: number): number {
    return Math.floor((this.word() / 2 ** 32) * bound);
  }

  /** Both ends are included. */
  between(low: number, high: number): number {
    return low + this.below(high - low + 1);
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }

  /** Evenly spread over all integers of that width. */
  bits(width: number): bigint {
    return this.words(width, () => this.word());
  }

  /** The bits of an integer: often small, next to a power of two, or made of words that carry. */
  edgyBits(width: number): bigint {
    const near = (value: bigint): bigint => BigInt.asUintN(width, value + BigInt(this.between(-1, 1)));
    return this.pick([
      () => near(0n),
      () => near(BigInt(this.below(2 * width))),
      () => near(1n << BigInt(width - 1)),
      () => near(this.pick([1n, -1n]) << BigInt(this.below(width))),
      () => this.words(width, () => this.pick([0, 1, 0x7fffffff, 0x80000000, 0xffffffff, this.word()])),
      () => this.bits(this.between(1, width)),
      () => this.bits(width),
    ])();
  }

  private words(width: number, word: () => number): bigint {
    let bits = 0n;
    for (let made = 0; made < width; made += 32) bits = (bits << 32n) | BigInt(word());
    return BigInt.asUintN(width, bits);
  }
}
