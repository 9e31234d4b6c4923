// Arrays of integers, which start as zeros.

/** A buffer of its own costs an array ten times what a view does, so short ones share a slab. */
const SLAB_BYTES = 1 << 18;
let slab = new ArrayBuffer(0);
let taken = 0;

export function ints(length: number): Int32Array<ArrayBuffer> {
  if (16 * length > SLAB_BYTES) return new Int32Array(length);
  if (taken + 4 * length > slab.byteLength) [slab, taken] = [new ArrayBuffer(SLAB_BYTES), 0];
  taken += 4 * length;
  return new Int32Array(slab, taken - 4 * length, length);
}

/** Pages that are never written cost nothing, so a long array grows fourfold to save copying. */
export function grown(array: Int32Array, needed: number): Int32Array<ArrayBuffer> {
  const larger = ints(Math.max(needed, array.length * (array.length < SLAB_BYTES / 32 ? 2 : 4)));
  larger.set(array);
  return larger;
}
