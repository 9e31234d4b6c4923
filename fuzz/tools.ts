// Runs the outside programs that judge narrowc.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";

/** The command's output. Throws with its errors if it fails. */
export function run([command, ...args]: readonly string[], input?: string | Uint8Array): string {
  return execFileSync(command, args, { input, encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe" });
}

const llvmFolder = (flag: string): string => run(["llvm-config-22", flag]).trim();
let binaries: string | undefined;

export function runLlvm([tool, ...args]: readonly string[], input?: string | Uint8Array): string {
  binaries ??= llvmFolder("--bindir");
  return run([join(binaries, tool), ...args], input);
}

const LOWERING = `arith-expand convert-vector-to-scf convert-vector-to-llvm convert-math-to-llvm convert-scf-to-cf
  convert-to-llvm reconcile-unrealized-casts`.split(/\s+/);

export function runMlir(mlir: string): string {
  const libraries = llvmFolder("--libdir");
  const utilities = readdirSync(libraries).find((file) => file.startsWith("libmlir_c_runner_utils.so"))!;
  const lowered = runLlvm(["mlir-opt", ...LOWERING.map((pass) => `--${pass}`)], mlir);
  return runLlvm(["mlir-runner", "-entry-point-result=void", `-shared-libs=${join(libraries, utilities)}`], lowered);
}

export function validateSpirv(words: Uint32Array, target: string): void {
  const bytes = new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
  run(["spirv-val", ...(target === "vulkan" ? ["--target-env", "vulkan1.1"] : []), "-"], bytes);
}
