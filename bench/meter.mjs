// Measures the time and the memory that a stretch of work takes, as if nothing were collected meanwhile.
import { GCProfiler, getHeapStatistics } from "node:v8";
import { sum } from "./support.mjs";

// The compiler's tables are Int32Arrays. They are cut from slabs and reserve pages that they never touch, so their
// buffers say little. A table counts as far as it is written, in the last of the arrays that it grows through.
const tables = new Set();
let tableBuffers = 0;
const { set } = Int32Array.prototype;
Int32Array.prototype.set = function (source, offset) {
  if (!offset && this.length > source.length) tables.delete(source);
  set.call(this, source, offset);
};
globalThis.Int32Array = new Proxy(Int32Array, {
  construct(Ints, args) {
    const table = new Ints(...args);
    const isCut = args.length > 1;
    if (!table.byteOffset) tableBuffers += isCut ? args[0].byteLength : table.byteLength;
    tables.add(table);
    return table;
  },
});

const written = (table) => 4 * (table.findLastIndex(Boolean) + 1);
const held = ({ heapStatistics }) => heapStatistics.usedHeapSize + heapStatistics.externalMemory;

function bytesNow() {
  const heap = getHeapStatistics();
  return heap.used_heap_size + heap.external_memory - tableBuffers;
}

/** Gives the function that stops it. That takes the tables which the caller counts in another way. */
export function startMeter() {
  const profiler = new GCProfiler();
  tables.clear();
  const before = bytesNow();
  profiler.start();
  const start = performance.now();
  return (exempt = []) => {
    const ms = performance.now() - start;
    const collections = profiler.stop().statistics;
    const grown = bytesNow() - before;
    const freed = sum(collections.map(({ beforeGC, afterGC }) => held(beforeGC) - held(afterGC)));
    for (const table of exempt) tables.delete(table);
    return {
      ms: ms - sum(collections.map(({ cost }) => cost)) / 1000,
      bytes: grown + freed + sum([...tables].map(written)),
    };
  };
}
