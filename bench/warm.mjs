// The kernels that are compiled warm, and the way that they are timed.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { median, pathOf, short } from "./support.mjs";

/** The `.ll` files of a folder that have a kernel, by default from the examples and these benchmarks. */
export function kernelsIn(folder) {
  const folders = folder ? [folder] : [pathOf("examples"), pathOf("bench/kernels")];
  return folders
    .flatMap((each) => readdirSync(each).map((name) => join(each, name)))
    .filter((file) => file.endsWith(".ll"))
    .map((file) => ({ file, text: readFileSync(file, "utf8") }))
    .filter(({ text }) => text.includes("spir_kernel"));
}

/**
 * The times of each kernel, in ms. The kernels take turns for 12 s, of which the first two thirds only warm V8 up.
 * It uses nothing from outside, so that a browser can run it too.
 */
export function timeWarm(compile, kernels, target) {
  const end = performance.now() + 12_000;
  const times = kernels.map(() => []);
  while (performance.now() < end) {
    for (const [i, { file, text }] of kernels.entries()) {
      const start = performance.now();
      compile(text, { target, file });
      times[i].push(performance.now() - start);
    }
  }
  return times.map((each) => each.slice(-Math.ceil(each.length / 3)));
}

/** `times` is what `timeWarm` gives. */
export function summary(times) {
  const typical = times.map(median);
  return {
    kernels: typical.length,
    "median ms": short(median(typical)),
    "least ms": short(Math.min(...typical)),
    "most ms": short(Math.max(...typical)),
  };
}
