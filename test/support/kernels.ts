// Compiles OpenCL C for a test, and launches its kernels in the interpreter or on WebGPU.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compile } from "../../src/api/compile.ts";
import { intern } from "../../src/ir/interned.ts";
import { compileToLlvm } from "../../src/runtime/clang/index.ts";
import { featuresOf, kernel } from "../../src/runtime/webgpu/launch.ts";
import { launch } from "./interpret.ts";
import { sharedDevice } from "./webgpu.ts";

const compiled = new Map();

/** The LLVM IR of OpenCL C, or of C. Needs clang. */
export function llvmOf(source, { optimize = "1", extension = "cl" } = {}) {
  return intern(compiled, `${optimize},${extension},${source}`, () => runClang(source, optimize, extension));
}

function runClang(source, optimize, extension) {
  const folder = mkdtempSync(join(tmpdir(), "narrowc-"));
  const path = join(folder, `test.${extension}`);
  try {
    writeFileSync(path, source);
    return new TextDecoder().decode(compileToLlvm(path, { optimize }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Each takes LLVM IR or MLIR, and typed arrays that it changes in place. */
export const RUNNERS = {
  interpreter: (input, buffers, options) => void launch(input, buffers, options),
  async webgpu(input, buffers, { entry = undefined, global = 1, local = 1 }) {
    const device = await sharedDevice();
    const features = featuresOf(device).filter((feature) => feature === "subgroups");
    const shader = compile(input, { target: "wgsl", entry, features, verifyEach: true });
    const bytes = buffers.map((each) => each.bytes ?? new Uint8Array(each.buffer, each.byteOffset, each.byteLength));
    await kernel(shader)(device, { global, local }, ...bytes);
  },
};

/** What `testWith` needs for a runner. */
export const needsOf = (runner) => (runner === "webgpu" ? ["webgpu"] : []);
