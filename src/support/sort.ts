// Sorting for hot paths whose lists are nearly always short.

/** Up to here, insertion is done before `Array.prototype.sort` has set itself up. */
const SHORT = 24;

/** Sorts in place, and keeps equal items in order. */
export function sortShort<Item>(items: Item[], compare: (a: Item, b: Item) => number): Item[] {
  if (items.length > SHORT) return items.sort(compare);
  for (let i = 1; i < items.length; i++) {
    const item = items[i];
    let at = i;
    for (; at > 0 && compare(items[at - 1], item) > 0; at--) items[at] = items[at - 1];
    items[at] = item;
  }
  return items;
}
