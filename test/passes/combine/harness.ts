// Runs the combiner on a function body, and checks it against the body itself in the interpreter.
import { expect } from "vitest";
import { parse } from "../../../src/api/parse.ts";
import { passes } from "../../../src/passes/index.ts";
import { parsePipeline, runStages } from "../../../src/passes/manager.ts";
import { print } from "../../../src/text/printer.ts";
import { callable } from "../../support/interpret.ts";

const BIG_ENDIAN = 'attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big">}';
const SIZE = 64;

export const INPUTS = [
  Uint8Array.from({ length: SIZE }, (_, i) => i * 37 + 11),
  Uint8Array.from({ length: SIZE }, (_, i) => 250 - i * 3),
  Uint8Array.from({ length: SIZE }, (_, i) => i + 2),
];

/** `body` may use `%in`, `%out`, `%safe` (eight readable bytes) and the i32 constants `%i0` to `%i7`. */
function moduleOf(body, { bigEndian, core }) {
  const indices = Array.from({ length: 8 }, (_, i) => `%i${i} = llvm.mlir.constant(${i} : i32) : i32`);
  const dialect = core ? "func" : "llvm";
  return `module ${bigEndian ? BIG_ENDIAN : ""} {
    llvm.mlir.global internal constant @table(dense<7> : tensor<5xi8>) : !llvm.array<5 x i8>
    ${dialect}.func @f(%in: !llvm.ptr, %out: !llvm.ptr, %safe: !llvm.ptr {llvm.dereferenceable = 8 : i64}) {
      ${indices.join("\n")}
      ${body}
      ${dialect}.return
    }
  }`;
}

function outputs(ir, inputs) {
  const f = callable(ir, "f");
  return inputs.map((input) => {
    const out = new Uint8Array(SIZE).fill(0x55);
    f(input.slice(), out, input.slice(0, 8));
    return out.join();
  });
}

/** The text after the combiner, and the rules that fired. `inputs` of `[]` skips the run. */
export function combine(body, { options = "", inputs = INPUTS, ...form } = {}) {
  const ir = parse(moduleOf(body, form));
  const before = inputs.length ? outputs(ir, inputs) : [];
  const fired = new Set();
  const count = (_pass, rule) => fired.add(rule);
  runStages(ir, parsePipeline(passes, `pre-legalize-combine{${options}}`), { verifyEach: true, count });
  const text = print(ir);
  if (inputs.length) expect(outputs(ir, inputs)).toEqual(before);
  return { text, fired: [...fired] };
}

export const load = (name, type, from = "%in") =>
  `${name} = llvm.load ${from} {alignment = 8 : i64} : !llvm.ptr -> ${type}\n`;
export const store = (name, type) => `llvm.store ${name}, %out {alignment = 8 : i64} : ${type}, !llvm.ptr\n`;
export const int = (name, value, type) => `${name} = llvm.mlir.constant(${value} : ${type}) : ${type}\n`;
