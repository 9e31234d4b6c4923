// Runs MLIR text, LLVM IR text, or IR such as `transformed` gives, in the interpreter. Faults throw located errors.
import { interpret } from "../../src/api/interpret.ts";

/** What `@main` prints. */
export const printed = (input, options = {}) => interpret(input, { entry: "main", ...options }).call().output;

/**
 * The function as a JavaScript one, which gives the list of its results as unsigned bigints. It takes integers, floats
 * (a number is the value, a bigint the bits), lists for vectors and aggregates, and typed arrays for pointers and memrefs.
 */
export function callable(input, entry = undefined, options = {}) {
  const interpreter = interpret(input, { entry, ...options });
  return (...args) => interpreter.call(args).results;
}

const bytesOf = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
const size3 = (size) => [...[size].flat(), 1, 1].slice(0, 3);

/** Arguments of `launch` besides buffers: `scalar(Float32Array.of(2))`, `local(256)`. */
export const scalar = (view) => ({ kind: "scalar", bytes: bytesOf(view) });
export const local = (size) => ({ kind: "local", size });

export const launchOf = (args, global, local) => ({
  global: size3(global),
  local: size3(local),
  args: args.map((arg) => (ArrayBuffer.isView(arg) ? { kind: "buffer", bytes: bytesOf(arg) } : arg)),
});

/** Runs a kernel at any stage. A typed array among `args` is a buffer, and is changed in place. */
export function launch(input, args, { global = 1, local = 1, ...options } = {}) {
  return interpret(input, options).launch(launchOf(args, global, local));
}
