// Products, by rows of multiply-accumulate steps.
import { add, compareLimbs, subtract } from "./add.ts";
import {
  clean,
  constant,
  isNonZero,
  limbCount,
  resize,
  select,
  significant,
  testBit,
  top,
  unsigned,
  zeros,
} from "./limbs.ts";
import { shiftRightBy } from "./shift.ts";
import type { Extended, Limbs, Word, Words } from "./words.ts";

/** A product with more pairs of limbs than this runs in a loop, so that code grows only as fast as the width. */
const MAX_UNROLLED_PAIRS = 256;

/** `a * b + c + d`, which always fits two words. */
function mulAdd(w: Words, a: Word, b: Word, c: Word, d: Word): Extended {
  // Half words take fewer ops than flags but a longer chain of them, which pays where a constant factor saves more.
  const hasAddend = !w.isZero(c) || !w.isZero(d);
  if (!w.multipliesWide && hasAddend && w.known(b) !== undefined && w.activeBits(b) > 1)
    return mulAddByHalves(w, a, b, c, d);
  return accumulate(w, accumulate(w, w.mulWide(a, b), c), d);
}

/**
 * The same from products of half words, with no carry flag. The low halves give `a0 * b0 + c0 + d0`, which is less
 * than a word. So it is never computed: it is what rounds the rest of the sum up to the low word, and that is known.
 */
function mulAddByHalves(w: Words, a: Word, b: Word, c: Word, d: Word): Extended {
  const half = w.size / 2;
  const lower = (word: Word): Word => w.lowBits(word, half);
  const upper = (word: Word): Word => w.shrU(word, half);
  const step = (x: Word, y: Word, first: Word, second: Word): Word => w.add(w.add(w.mul(x, y), first), second);
  const low = step(a, b, c, d);
  const first = step(upper(a), lower(b), upper(c), upper(w.xor(low, w.word(-1))));
  // A constant with small halves cannot make the middle of the sum overflow.
  if (Number(w.known(lower(b))) + Number(w.known(upper(b))) <= 2 ** half - 2)
    return { low, high: w.add(w.mul(upper(a), upper(b)), upper(step(lower(a), upper(b), upper(d), first))) };
  const second = step(lower(a), upper(b), upper(d), lower(first));
  return { low, high: step(upper(a), upper(b), upper(first), upper(second)) };
}

function accumulate(w: Words, total: Extended, addend: Word): Extended {
  if (w.isZero(addend)) return total;
  const sum = w.addCarry(total.low, addend);
  return { low: sum.low, high: w.add(total.high, w.fromFlag(sum.high)) };
}

/** Adds `digit * b + carry` into `sum` from limb `at` up to `end`, and gives the carry out. */
function addRow(w: Words, sum: Word[], at: number, end: number, digit: Word, b: Limbs, carryIn: Word): Word {
  let carry = carryIn;
  for (let i = at; i < end; i++) {
    const step = mulAdd(w, digit, b[i - at], sum[i], carry);
    sum[i] = step.low;
    carry = step.high;
  }
  return carry;
}

/** Each turn adds a row and retires the lowest limb of the sum into the place of the digit that it used. */
function multiplyInLoop(outer: Words, a: Limbs, b: Limbs): Limbs {
  return outer.shared(`mul_${a.length * outer.size}_${b.length * outer.size}`, [...a, ...b], (w, args) => {
    const rows = a.length;
    const factor = args.slice(a.length);
    const end = args.length;
    const turns = significant(w, constant(w, rows, limbCount(w, 32)));
    const state = w.loop(
      [...args.slice(0, rows), ...zeros(w, factor.length), ...turns],
      (now) => isNonZero(w, now.slice(end)),
      (now) => {
        const sum = now.slice(rows, end);
        sum.push(addRow(w, sum, 0, factor.length, now[0], factor, w.word(0)));
        return [...now.slice(1, rows), ...sum, ...subtract(w, now.slice(end), constant(w, 1, turns.length))];
      },
    );
    return state.slice(0, end);
  });
}

/** One term of a sum: `value`, or where `factor` has limbs their product. */
export interface Term {
  readonly value: Limbs;
  readonly factor?: Limbs;
}

/** Takes out of `addends` one that has at most `count` limbs. */
function takeFitting(addends: Limbs[], count: number): Limbs {
  const at = addends.findIndex((addend) => addend.length <= count);
  return at < 0 ? [] : addends.splice(at, 1)[0];
}

/** The low `count` limbs of `a * b`. Two addends ride along for free, in the places where rows would add zero. */
function multiplyTaking(w: Words, a: Limbs, b: Limbs, count: number, addends: Limbs[]): Limbs {
  if (a.length * b.length > MAX_UNROLLED_PAIRS) return resize(w, multiplyInLoop(w, a, b), count);
  const sum = resize(w, takeFitting(addends, b.length), count).slice();
  const carries = takeFitting(addends, a.length);
  const last = count - 1;
  // The top limb needs only the low words of its products. The carries into it come last, as they are ready last.
  const intoLast: Word[] = [];
  for (let i = 0; i < a.length && i < count; i++) {
    const end = Math.min(i + b.length, last);
    const carry = addRow(w, sum, i, end, a[i], b, carries[i] ?? w.word(0));
    if (end < last) sum[end] = carry;
    else intoLast.push(carry);
    if (i + b.length > last) sum[last] = w.add(sum[last], w.mul(a[i], b[last - i]));
  }
  for (const carry of intoLast) sum[last] = w.add(sum[last], carry);
  return sum;
}

export function multiply(w: Words, a: Limbs, b: Limbs, count = a.length): Limbs {
  return count === 1 ? [w.mul(a[0], b[0])] : multiplyTaking(w, significant(w, a), significant(w, b), count, []);
}

/** The sum of terms that have `count` limbs. */
export function sumOf(w: Words, terms: readonly Term[], count: number): Limbs {
  const addends: Limbs[] = [];
  for (const term of terms) if (!term.factor?.length) addends.push(significant(w, term.value));
  let sum: Limbs | undefined;
  const include = (term: Limbs): void => {
    sum = sum ? add(w, sum, term) : term;
  };
  for (const { value, factor } of terms)
    if (factor?.length) include(multiplyTaking(w, significant(w, value), significant(w, factor), count, addends));
  for (const addend of addends) include(resize(w, addend, count));
  return sum!;
}

/** The low and high halves of a product of twice the width. */
export function multiplyExtended(w: Words, a: Limbs, b: Limbs, width: number, isSigned: boolean): Limbs[] {
  const x = clean(w, a, width, isSigned);
  const y = clean(w, b, width, isSigned);
  const count = a.length;
  const product = 2 * width <= w.size ? multiply(w, x, y) : multiply(w, x, y, 2 * count);
  const low = product.slice(0, count);
  let high: Limbs = product.slice(count);
  if (isSigned && high.length) {
    // Read unsigned, a negative factor is too large by one unit of the high half.
    const excess = (factor: Limbs, other: Limbs): Limbs => {
      const fill = w.signFill(top(factor));
      return other.map((limb) => w.and(limb, fill));
    };
    high = subtract(w, subtract(w, high, excess(x, y)), excess(y, x));
  }
  return [low, shiftRightBy(w, [...low, ...high], width, false, count)];
}

/** Squares and multiplies. A negative exponent gives zero unless the base is 1 or -1, where its parity decides. */
export function power(outer: Words, a: Limbs, b: Limbs, width: number): Limbs {
  return outer.shared(`pow_${width}`, [...a, ...b], (w, args) => {
    const count = a.length;
    const base = args.slice(0, count);
    const exponent = unsigned(w, args.slice(count), width);
    const one = constant(w, 1, count);
    const state = w.loop(
      [...one, ...base, ...exponent],
      (now) => isNonZero(w, now.slice(2 * count)),
      (now) => {
        const result = now.slice(0, count);
        const square = now.slice(count, 2 * count);
        const rest = now.slice(2 * count);
        const next = select(w, testBit(w, rest, 0), multiply(w, result, square), result);
        return [...next, ...multiply(w, square, square), ...shiftRightBy(w, rest, 1)];
      },
    );
    const isLarge = compareLimbs(w, "ugt", unsigned(w, add(w, base, one), width), constant(w, 2, count));
    return select(w, w.and(testBit(w, exponent, width - 1), isLarge), zeros(w, count), state.slice(0, count));
  });
}
