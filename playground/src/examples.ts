// The programs in the menu, each with a launch that shows it at work.
import field from "../../examples/field.ll?raw";
import hashSource from "../../examples/hash.cl?raw";
import hash from "../../examples/hash.ll?raw";
import mandelbrotSource from "../../examples/mandelbrot.cl?raw";
import mandelbrot from "../../examples/mandelbrot.ll?raw";
import quantize from "../../examples/quantize.mlir?raw";
import siphash from "../../examples/siphash.ll?raw";
import collatz from "../examples/collatz.ll?raw";
import factorial from "../examples/factorial.mlir?raw";
import { BLANK, type State } from "./state.ts";

export type Example = Pick<State, "source" | "exports" | "entry" | "global" | "local" | "args">;

function example(source: string, given: Partial<Example>): Example {
  const { exports, entry, global, local, args } = BLANK;
  return { source, exports, entry, global, local, args, ...given };
}

/** A browser has no clang, so the C stands as a comment above what clang made of it. */
function withOrigin(ir: string, c: string): string {
  const code = c.slice(c.indexOf("\nkernel ")).trimEnd();
  return `; clang -O2 made this IR from:\n${code.replace(/^/gm, "; ").replace(/ $/gm, "")}\n\n${ir}`;
}

const weights = Array.from({ length: 32 }, (_, i) => Math.sin(i * i).toFixed(3));

export const EXAMPLES: ReadonlyMap<string, Example> = new Map([
  ["256-bit factorials · MLIR", example(factorial, { global: "58", args: ["u256[58]"] })],
  ["64-bit hash · OpenCL C", example(withOrigin(hash, hashSource), { global: "8", args: ["u64[]:1,2,3,4,5,6,7,8"] })],
  [
    "Mandelbrot set in f64 · OpenCL C",
    example(withOrigin(mandelbrot, mandelbrotSource), {
      global: "480,176",
      args: ["u32[84480]", "f64:-0.5712", "f64:0.6461", "f64:0.00004", "u32:160"],
    }),
  ],
  [
    "8-bit float weights · MLIR",
    example(quantize, { global: "32", args: [`f32[]:${weights}`, "f8E4M3FN[32]", "f32[1]"] }),
  ],
  [
    "A loop with two entries · LLVM IR",
    example(collatz, { global: "6", args: ["u64[]:1,6,27,97,63728127,989345275647", "u32[6]"] }),
  ],
  ["SipHash for your shaders · C", example(siphash, { exports: "siphash", args: ["u64:1", "u64:2", "u64:3"] })],
  [
    "256-bit field product · Rust",
    example(field, { exports: "multiply", args: ["u64[]:2,0,0,0", "u64[]:3,0,0,0", "u64[4]"] }),
  ],
]);
