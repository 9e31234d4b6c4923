// What `Array.from` and `flatMap` do, at a fraction of their cost in V8.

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
