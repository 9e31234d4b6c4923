// Functions of C's library that JavaScript lacks or defines otherwise, on doubles.

export function pow(x: number, y: number): number {
  return x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y;
}

/** exp(-x²) / √π. The square of the top half of x is exact, so the exponent's rounding is not magnified. */
function gaussian(x: number): number {
  const top = Math.fround(x);
  return (Math.exp(-top * top) * Math.exp((top - x) * (top + x))) / Math.sqrt(Math.PI);
}

/** Below this the series converges quickly, and above it the continued fraction does. */
const SERIES_LIMIT = 1;

export function erf(x: number): number {
  if (!(Math.abs(x) < SERIES_LIMIT)) return Math.sign(x) * (1 - erfc(Math.abs(x)));
  let sum = 1;
  for (let n = 24; n > 0; n--) sum = 1 + (sum * 2 * x * x) / (2 * n + 1);
  return x * (2 * sum * gaussian(x));
}

export function erfc(x: number): number {
  if (x < SERIES_LIMIT) return 1 - erf(x);
  if (x > 28) return 0;
  let fraction = x;
  for (let n = 300; n > 0; n--) fraction = x + n / 2 / fraction;
  return gaussian(x) / fraction;
}
