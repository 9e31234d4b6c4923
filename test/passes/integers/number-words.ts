// Words of up to 8 bits that compute at once. Poison and undefined behaviour throw.
import * as int from "../../../src/numeric/integer.ts";
import { Words } from "../../../src/passes/integers/recipes/words.ts";

/** Marks a word that recipes may treat as a constant. */
export const KNOWN = 256;

const check = (holds, fault) => {
  if (!holds) throw new Error(fault);
  return true;
};

export class NumberWords extends Words {
  mask = 2 ** this.size - 1;
  signed = (a) => (a << (32 - this.size)) >> (32 - this.size);
  inRange = (b) => check(b < this.size, "oversized shift");
  divides = (a, b) => check(b && (a !== -(2 ** (this.size - 1)) || b !== -1), "undefined division");
  ops = new Map([
    [int.add, (a, b) => a + b],
    [int.sub, (a, b) => a - b],
    [int.mul, (a, b) => a * b],
    [int.and, (a, b) => a & b],
    [int.or, (a, b) => a | b],
    [int.xor, (a, b) => a ^ b],
    [int.shl, (a, b) => this.inRange(b) && a << b],
    [int.shrU, (a, b) => this.inRange(b) && a >> b],
    [int.shrS, (a, b) => this.inRange(b) && this.signed(a) >> b],
    [int.divU, (a, b) => this.divides(a, b) && a / b],
    [int.remU, (a, b) => this.divides(a, b) && a % b],
    [int.divS, (a, b) => this.divides(this.signed(a), this.signed(b)) && this.signed(a) / this.signed(b)],
    [int.remS, (a, b) => this.divides(this.signed(a), this.signed(b)) && this.signed(a) % this.signed(b)],
    [int.minU, Math.min],
    [int.maxU, Math.max],
    [int.minS, (a, b) => Math.min(this.signed(a), this.signed(b))],
    [int.maxS, (a, b) => Math.max(this.signed(a), this.signed(b))],
    [int.abs, (a) => Math.abs(this.signed(a))],
    [int.leadingZeros, (a) => Math.clz32(a) - 32 + this.size],
    [int.trailingZeros, (a) => (a ? 31 - Math.clz32(a & -a) : this.size)],
    [int.populationCount, (a) => a.toString(2).replaceAll("0", "").length],
  ]);

  word(value) {
    return KNOWN | ((typeof value === "number" ? value : Number(value & 255n)) & this.mask);
  }
  flag(value) {
    return KNOWN | Number(value);
  }
  known(word) {
    return word & KNOWN ? word & this.mask : undefined;
  }
  activeBits(word) {
    return word & KNOWN ? 32 - Math.clz32(word & this.mask) : this.size;
  }
  signedBits(word) {
    return word & KNOWN ? 33 - Math.clz32(Math.max(this.signed(word), ~this.signed(word))) : this.size;
  }
  binary(meaning, a, b) {
    return (a & b & KNOWN) | (this.ops.get(meaning)(a & this.mask, b & this.mask) & this.mask);
  }
  unary(meaning, a) {
    return this.binary(meaning, a, a);
  }
  compare(predicate, a, b) {
    const order = predicate[0] === "s" ? this.signed(a) - this.signed(b) : (a & this.mask) - (b & this.mask);
    if (predicate === "eq" || predicate === "ne") return (a & b & KNOWN) | Number(!order === (predicate === "eq"));
    return (a & b & KNOWN) | Number(order ? order < 0 === (predicate[1] === "l") : predicate[2] === "e");
  }
  select(condition, a, b) {
    return (condition & 1 ? a : b) & (condition | this.mask);
  }
  fromFlag(flag) {
    return flag;
  }
  addCarry(a, b) {
    return { low: this.add(a, b), high: (a & b & KNOWN) | (((a & this.mask) + (b & this.mask)) >> this.size) };
  }
  mulWide(a, b) {
    return { low: this.mul(a, b), high: (a & b & KNOWN) | (((a & this.mask) * (b & this.mask)) >> this.size) };
  }
  reverseBits() {
    return undefined;
  }
  shared(_name, args, body) {
    return this.unknown(body(this, this.unknown(args)));
  }
  branch(condition, _count, then, otherwise) {
    return this.unknown(condition & 1 ? then() : otherwise());
  }
  loop(initial, test, step) {
    let state = this.unknown(initial);
    for (let turns = 0; test(state) & 1; turns++)
      state = check(turns < 1000, "endless loop") && this.unknown(step(state));
    return state;
  }
  unknown(words) {
    return words.map((word) => word & this.mask);
  }
}
