// What `Array.from`, `flatMap` and spreading do, at a fraction of their cost in V8.

/** `each(0)` to `each(count - 1)`. */
export function tabulate<T>(count: number, each: (index: number) => T): T[] {
  const items: T[] = [];
  for (let i = 0; i < count; i++) items.push(each(i));
  return items;
}

export function concatMap<From, To>(items: readonly From[], each: (item: From, index: number) => readonly To[]): To[] {
  const all: To[] = [];
  for (let i = 0; i < items.length; i++) for (const part of each(items[i], i)) all.push(part);
  return all;
}

/** `[...items, last]`, with no spare room at the end. */
export function appended<T>(items: readonly T[], last: T): T[] {
  const all = new Array<T>(items.length + 1);
  for (let i = 0; i < items.length; i++) all[i] = items[i];
  all[items.length] = last;
  return all;
}
