// Well-defined random programs. The seed decides the language, the program and its inputs.
import { Random } from "../../src/support/random.ts";
import { ARITHMETIC, exactFloat } from "./arithmetic.ts";
import { FLOW } from "./flow.ts";
import { LlvmWriter, llvmHost, llvmKernel } from "./llvm.ts";
import { addPointers, LLVM_STATEMENTS, POINTER_STATEMENTS } from "./llvm-statements.ts";
import { MlirWriter, mlirHost, mlirKernel } from "./mlir.ts";
import { MLIR_STATEMENTS } from "./mlir-statements.ts";
import { type Plan, Scope } from "./scope.ts";
import { type Aggregate, float, GENERIC, GLOBAL, int, type Numeric, PRIVATE, type Type, withLanes } from "./types.ts";
import { INVOCATIONS, SCRATCH, SHARES, type Signature } from "./writer.ts";

export type Language = "llvm" | "mlir";

/** What a judge computes exactly. */
export interface Profile {
  readonly floats: readonly string[];
  allows?(op: string, type: Numeric): boolean;
}

export interface Program {
  readonly seed: number;
  readonly language: Language;
  /** Its functions, of which `p<seed>` is the first to run. */
  readonly text: string;
  /** `SCRATCH` bytes for each invocation and buffer. */
  readonly inputs: BigInt64Array;
}

export const LLVM_FLOATS = ["f16", "bf16", "f32", "f64"];
export const SMALL_FLOATS = ["f8E5M2", "f8E4M3FN", "f8E4M3FNUZ", "f8E5M2FNUZ", "f8E3M4", "f6E2M3FN", "f4E2M1FN"];
const WIDTHS = [1, 8, 8, 16, 16, 32, 32, 32, 64, 64, 64, 4, 7, 24, 31, 33, 48, 63, 65, 96, 128];
const COMMON = [...ARITHMETIC, ...FLOW, exactFloat(float("f32"))];

export const languageOf = (seed: number): Language => (seed % 2 ? "mlir" : "llvm");

function paletteOf(random: Random, language: Language, { floats }: Profile): Type[] {
  const shaped = (type: Numeric): Numeric =>
    random.oneIn(6) && type.width <= 65 ? withLanes(type, random.pick([2, 2, 3, 4, 5])) : type;
  const integer = (): Numeric => shaped(int(random.oneIn(12) ? random.between(2, 256) : random.pick(WIDTHS)));
  const formats = floats.filter((name) => language === "mlir" || LLVM_FLOATS.includes(name));
  const someFloats = Array.from({ length: random.pick([0, 0, 0, 0, 1, 2]) }, () => shaped(float(random.pick(formats))));
  const numerics = [integer(), integer(), ...someFloats];
  if (language === "mlir") return numerics;
  const member = (): Type => random.pick([...numerics, int(8), int(32)]);
  const kind = random.pick(["struct", "packed", "array"] as const);
  const members = kind === "array" ? Array(3).fill(member()) : [member(), member(), member()];
  const aggregate: Aggregate = { kind, members };
  const pointers = random.oneIn(2) ? [] : [random.pick([PRIVATE, GLOBAL, GLOBAL, GENERIC])];
  return [...numerics, ...(random.oneIn(3) ? [aggregate] : []), ...pointers];
}

function scopeFor(plan: Plan, language: Language, signature: Signature): Scope {
  if (language === "mlir")
    return new Scope<MlirWriter>(plan, new MlirWriter(signature), [...COMMON, ...MLIR_STATEMENTS]);
  const hasPointers = plan.palette.some((type) => type.kind === "pointer");
  const kinds = [...COMMON, ...LLVM_STATEMENTS, ...(hasPointers ? POINTER_STATEMENTS : [])];
  const scope = new Scope<LlvmWriter>(plan, new LlvmWriter(signature), kinds);
  if (hasPointers) addPointers(scope);
  return scope;
}

function writeFunction(plan: Plan, language: Language, signature: Signature, statements: number): string {
  const scope = scopeFor(plan, language, signature);
  const { writer } = scope;
  scope.values.push(...writer.parameters);
  scope.keep(writer.input(64, 0));
  for (scope.budget = statements; scope.budget > 0; ) scope.statements(statements);
  const result = signature.result && scope.get(signature.result);
  scope.observeFrom(0);
  writer.return(result);
  return writer.finish();
}

/** Most programs have about `size` statements. A few have three times as many. */
export function generate(seed: number, profile: Profile, size = 5): Program {
  const [random, language] = [new Random(seed), languageOf(seed)];
  const palette = paletteOf(random, language, profile);
  const plan: Plan = { random, palette, callees: [], allows: profile.allows ?? (() => true), cursor: SCRATCH / 8 };
  let text = "";
  if (random.oneIn(4)) {
    const result = random.pick(palette.filter((type) => type !== PRIVATE && type !== GENERIC));
    const callee = { name: `p${seed}.callee`, parameters: [random.pick(palette), random.pick(palette)], result };
    text += writeFunction(plan, language, callee, random.between(1, 3));
    plan.callees.push(callee);
  }
  const statements = random.between(2, (random.oneIn(10) ? 6 : 2) * size - 2);
  text += writeFunction(plan, language, { name: `p${seed}`, parameters: [] }, statements);
  const inputs = BigInt64Array.from({ length: (2 * INVOCATIONS * SCRATCH) / 8 }, () => random.edgyBits(64));
  return { seed, language, text, inputs };
}

/** Programs of one language, which one kernel runs in turn. */
export class Batch {
  readonly language: Language;
  private readonly functions: string;
  private readonly names: string[];

  constructor(readonly programs: readonly Program[]) {
    this.language = programs[0].language;
    this.functions = programs.map(({ text }) => text).join("\n");
    this.names = programs.map(({ seed }) => `p${seed}`);
  }

  /** A module whose kernel takes `buffers()`, for `INVOCATIONS` invocations. */
  kernel(): string {
    return (this.language === "llvm" ? llvmKernel : mlirKernel)(this.functions, this.names);
  }

  /** A module whose `main` does the same and prints the buffers. */
  host(): string {
    return (this.language === "llvm" ? llvmHost : mlirHost)(this.functions, this.names, this.buffers());
  }

  buffers(): BigInt64Array[] {
    const words = SCRATCH / 8;
    return Object.values(SHARES).map((share, buffer) => {
      const contents = new BigInt64Array((this.programs.length * INVOCATIONS * share) / 8);
      for (const [i, { inputs }] of this.programs.entries()) {
        for (let id = 0; id < INVOCATIONS; id++) {
          const start = (2 * id + buffer) * words;
          contents.set(inputs.subarray(start, start + words), ((i * INVOCATIONS + id) * share) / 8);
        }
      }
      return contents;
    });
  }
}
