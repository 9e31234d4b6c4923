// Times the WGSL that narrowc makes of each shaders/NAME.cl beside NAME.wgsl, which is written directly, pair by pair
// on one WebGPU device. Both must write the same bytes.
import { readFileSync } from "node:fs";
import { compileFile } from "narrowc/node";
import { kernel } from "narrowc/webgpu";
import { inTurn, median, milliseconds, pathOf, repeated, short, withWebGpu } from "./support.mjs";

export const title = "generated WGSL, beside WGSL written directly";

const PAIRS = 31;
const [STORAGE, COPY_DESTINATION] = [0x80, 0x8];

// Small integers, so that no sum is rounded.
const floats = (length) => Float32Array.from({ length }, (_, i) => (i * 7) % 5);

export const CASES = {
  saxpy: () => [2 ** 21, floats(2 ** 21), floats(2 ** 21), 2 ** 21, 2],
  stencil: () => [[1024, 512], floats(2 ** 19), floats(2 ** 19), 1024, 512],
  matmul: () => [[192, 192], floats(192 ** 2), floats(192 ** 2), floats(192 ** 2), 192],
  hash: () => [4096, BigUint64Array.from({ length: 4096 }, (_, i) => BigInt(i)), 2048],
};

async function bytesLeftBy(device, launch, args) {
  await launch(device, ...args);
  return Buffer.concat(args.filter(ArrayBuffer.isView).map((array) => Buffer.from(array.buffer)));
}

function onDevice(device, array) {
  const buffer = device.createBuffer({ size: array.byteLength, usage: STORAGE | COPY_DESTINATION });
  device.queue.writeBuffer(buffer, 0, array);
  return buffer;
}

async function compare(device, name, makeArgs, optimize) {
  const generated = compileFile(pathOf(`bench/shaders/${name}.cl`), { target: "wgsl", optimize });
  const ours = kernel(generated);
  const direct = kernel({ ...generated, code: readFileSync(pathOf(`bench/shaders/${name}.wgsl`), "utf8") });
  if (!(await bytesLeftBy(device, ours, makeArgs())).equals(await bytesLeftBy(device, direct, makeArgs())))
    throw new Error(`${name}: the results differ`);
  const args = makeArgs().map((arg) => (ArrayBuffer.isView(arg) ? onDevice(device, arg) : arg));
  const time = (launch) =>
    milliseconds(async () => {
      await launch(device, ...args);
      await device.queue.onSubmittedWorkDone();
    });
  const pairs = await repeated(PAIRS, () => inTurn([ours, direct], time));
  const column = (pick) => short(median(pairs.map(pick)));
  return { "narrowc ms": column(([a]) => a), "direct ms": column(([, b]) => b), ratio: column(([a, b]) => a / b) };
}

export function run(cases, { level }) {
  return withWebGpu((device) =>
    inTurn(cases, async ([name, makeArgs]) => [name, await compare(device, name, makeArgs, level)]),
  );
}
