// Writes the JavaScript module that stands for a source file, and its TypeScript declarations.
import type { Compiled } from "../api/compile.ts";
import type { KernelReflection, Parameter, Reflection } from "../target/reflection.ts";

export const LAUNCHER = "narrowc/webgpu";

/** As exports these mean something to JavaScript or to bundlers: `import()` would call one named `then`. */
const SPECIAL_EXPORTS = ["default", "then", "__proto__", "__esModule"];

const KEYWORDS =
  `break case catch class const continue debugger default delete do else enum export extends false finally
  for function if import in instanceof new null return super switch this throw true try typeof var void while with`.split(
    /\s+/,
  );

/** Integer arrays come in both signs, as IR does not always tell which is meant. */
const ARRAYS: Readonly<Record<string, string>> = {
  i8: "Int8Array | Uint8ClampedArray",
  i16: "Int16Array | Uint16Array",
  i32: "Int32Array | Uint32Array",
  i64: "BigInt64Array | BigUint64Array",
  f32: "Float32Array",
  f64: "Float64Array",
};

/** JSON that cannot end a script element or a line. */
function literal(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[<\u2028\u2029]/g, escaped);
}

/** Kernels are bound to numbered constants, so their own names stand only in the list of exports. */
function exportList(kernels: readonly KernelReflection[]): string {
  const taken = new Set([...SPECIAL_EXPORTS, ...kernels.map(({ name }) => name)]);
  const entries = kernels.map(({ name }, i) => {
    let exported = name;
    if (SPECIAL_EXPORTS.includes(name)) while (taken.has(exported)) exported += "_";
    return `kernel${i} as ${/^[A-Za-z_$][\w$]*$/.test(exported) ? exported : literal(exported)}`;
  });
  return `export { ${["compiled as default", ...entries].join(", ")} };\n`;
}

export function moduleFor({ code, reflection }: Compiled<"wgsl">): string {
  return [
    `import { kernel } from "${LAUNCHER}";`,
    `const compiled = ${literal({ code, reflection })};`,
    ...reflection.kernels.map(
      ({ name }, i) => `const kernel${i} = /* @__PURE__ */ kernel(compiled, ${literal(name)});`,
    ),
    exportList(reflection.kernels),
  ].join("\n");
}

function typeOf(parameter: Parameter): string {
  if (parameter.kind === "local") return "number";
  if (parameter.kind === "buffer") {
    const arrays = ARRAYS[parameter.element?.replace(/^u/, "i") ?? ""];
    return `webgpu.BufferArgument${arrays ? `<${arrays}>` : ""}`;
  }
  if (/^[iu]1$/.test(parameter.type)) return "boolean";
  if (/^[iu]\d+$/.test(parameter.type)) return "number | bigint";
  return /^f(32|64)$/.test(parameter.type) ? "number" : "ArrayBufferView";
}

function label(name: string): string {
  const word = name.replace(/[^\w$]/g, "_");
  return /^\d|^$/.test(word) || KEYWORDS.includes(word) ? `_${word}` : word;
}

function declaration({ parameters }: KernelReflection, i: number): string {
  const list = parameters.map((parameter) => `  ${label(parameter.name)}: ${typeOf(parameter)},\n`);
  return `declare const kernel${i}: webgpu.Kernel<[\n${list.join("")}]>;`;
}

export function declarationsFor({ kernels }: Reflection): string {
  return [
    "// Written by narrowc/plugin whenever the source beside it is compiled.",
    'import type { Compiled } from "narrowc";',
    `import type * as webgpu from "${LAUNCHER}";`,
    "",
    'declare const compiled: Compiled<"wgsl">;',
    ...kernels.map(declaration),
    exportList(kernels),
  ].join("\n");
}
