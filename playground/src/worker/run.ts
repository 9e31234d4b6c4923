// Runs the program, on WebGPU or in the interpreter, and puts its results in a form to show.
import { launchSizes, parseArguments } from "../../../src/api/launch-text.ts";
import {
  type Element,
  type Packing,
  packingOf,
  spellResult,
  spellValue,
  unpackValues,
} from "../../../src/api/values.ts";
import { compile, type Ir, interpret, type Launch, type Op, signatureOf } from "../../../src/index.ts";
import { findEntry } from "../../../src/interpreter/signature.ts";
import { dataLayoutOf } from "../../../src/ir/data-layout.ts";
import { featuresOf, kernel, requestDevice } from "../../../src/runtime/webgpu/launch.ts";
import type { State } from "../state.ts";
import { describeEntry, nameOf, read } from "./compile.ts";
import { type Picture, pictureOf } from "./picture.ts";

/** A buffer, of which only the first values are spelt. */
export interface Column {
  readonly name: string;
  readonly type: string;
  readonly length: number;
  readonly values: readonly string[];
  readonly changed: readonly boolean[];
}

export interface Ran {
  readonly runtime: "WebGPU" | "Interpreter";
  readonly milliseconds: number;
  /** What the program printed, then what it returned. */
  readonly printed: string;
  readonly columns: readonly Column[];
  readonly picture?: Picture;
}

interface Buffer {
  readonly name: string;
  readonly element: Element;
  readonly bytes: Uint8Array;
  readonly before: Uint8Array;
}

const MAX_ROWS = 1024;

async function deviceFor(runtime: State["runtime"], isKernel: boolean): Promise<GPUDevice | undefined> {
  if (runtime === "webgpu" && !isKernel) throw new Error("Only a kernel runs on WebGPU. Choose the interpreter.");
  if (runtime === "interpreter" || !isKernel) return undefined;
  return runtime === "webgpu" ? requestDevice() : requestDevice().catch(() => undefined);
}

async function runOnDevice(device: GPUDevice, ir: Ir, func: Op, launch: Launch, state: State): Promise<string> {
  try {
    const features = featuresOf(device).filter((feature) => state.features.includes(feature));
    const compiled = compile(ir, { target: "wgsl", features, entry: nameOf(ir, func) });
    await kernel(compiled)(device, launch, ...launch.args.map((arg) => (arg.kind === "local" ? arg.size : arg.bytes)));
    return "";
  } finally {
    device.destroy();
  }
}

function runInInterpreter(ir: Ir, func: Op, launch: Launch): string {
  const { output, results } = interpret(ir, { entry: nameOf(ir, func) }).launch(launch);
  const types = signatureOf(ir, func).results;
  return output + results.map((result, i) => spellResult(dataLayoutOf(ir, func), result, types[i])).join("\n");
}

function columnOf({ name, element, bytes, before }: Buffer, packing: Packing): Column {
  const stride = packing.stride(element);
  const [now, old] = [bytes, before].map((each) => unpackValues(each.subarray(0, MAX_ROWS * stride), element, packing));
  return {
    name,
    type: element.name,
    length: bytes.length / stride,
    values: now.map((bits) => spellValue(bits, element)),
    changed: now.map((bits, i) => bits !== old[i]),
  };
}

export async function run(state: State): Promise<Ran> {
  const ir = read(state.source);
  const func = findEntry(ir, state.entry || undefined);
  const { isKernel, parameters } = describeEntry(ir, func);
  const packing = packingOf(dataLayoutOf(ir, func));
  const given = parseArguments(
    ir,
    func,
    parameters.map(({ fallback }, i) => state.args[i]?.trim() || fallback),
  );
  const [global, local] = [state.global, state.local].map(
    (size) => (isKernel && size.replaceAll(" ", "")) || undefined,
  );
  const launch = { ...launchSizes(ir, func, { global, local }), args: given.map(({ argument }) => argument) };
  const buffers = given.flatMap(({ argument, element }, i): Buffer[] =>
    argument.kind === "buffer"
      ? [{ name: parameters[i].name, element: element!, bytes: argument.bytes, before: argument.bytes.slice() }]
      : [],
  );

  const device = await deviceFor(state.runtime, isKernel);
  const start = performance.now();
  const printed = device ? await runOnDevice(device, ir, func, launch, state) : runInInterpreter(ir, func, launch);
  const milliseconds = performance.now() - start;

  const written = buffers.filter(({ bytes, before }) => bytes.some((byte, i) => byte !== before[i]));
  return {
    runtime: device ? "WebGPU" : "Interpreter",
    milliseconds,
    printed,
    columns: buffers.map((buffer) => columnOf(buffer, packing)),
    picture: written.map(({ bytes, element }) => pictureOf(bytes, element, packing, launch.global)).find(Boolean),
  };
}
