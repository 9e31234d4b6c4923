// `node bench/shaders.mjs [CLANG_LEVEL]`: times the WGSL that narrowc makes of each shaders/NAME.cl beside NAME.wgsl,
// which is written directly, pair by pair on one WebGPU device. Both must write the same bytes.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { kernel, requestDevice } from "narrowc/webgpu";
import { create } from "webgpu";

const ROUNDS = 31;
const [STORAGE, COPY_DESTINATION] = [0x80, 0x8];
const [level = "2"] = process.argv.slice(2);

// Small integers, so that no sum is rounded.
const floats = (length) => Float32Array.from({ length }, (_, i) => (i * 7) % 5);

const LAUNCHES = {
  saxpy: () => [2 ** 21, floats(2 ** 21), floats(2 ** 21), 2 ** 21, 2],
  stencil: () => [[1024, 512], floats(2 ** 19), floats(2 ** 19), 1024, 512],
  matmul: () => [[192, 192], floats(192 ** 2), floats(192 ** 2), floats(192 ** 2), 192],
  hash: () => [4096, BigUint64Array.from({ length: 4096 }, (_, i) => BigInt(i)), 2048],
};

const pathOf = (file) => fileURLToPath(new URL(file, import.meta.url));
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function compiled(name) {
  const folder = mkdtempSync(join(tmpdir(), "narrowc-"));
  const json = join(folder, "reflection.json");
  const command = ["compile", pathOf(`shaders/${name}.cl`), `-O${level}`, "--target", "wgsl", "--reflect", json];
  const code = execFileSync(process.execPath, [pathOf("../dist/cli/main.js"), ...command], { encoding: "utf8" });
  const reflection = JSON.parse(readFileSync(json, "utf8"));
  rmSync(folder, { recursive: true });
  return { code, reflection };
}

async function bytesLeftBy(device, launch, args) {
  await launch(device, ...args);
  return Buffer.concat(args.filter(ArrayBuffer.isView).map((array) => Buffer.from(array.buffer)));
}

function onDevice(device, array) {
  const buffer = device.createBuffer({ size: array.byteLength, usage: STORAGE | COPY_DESTINATION });
  device.queue.writeBuffer(buffer, 0, array);
  return buffer;
}

async function milliseconds(device, launch, args) {
  const start = performance.now();
  await launch(device, ...args);
  await device.queue.onSubmittedWorkDone();
  return performance.now() - start;
}

async function compare(device, name, makeArgs) {
  const generated = compiled(name);
  const ours = kernel(generated);
  const direct = kernel({ ...generated, code: readFileSync(pathOf(`shaders/${name}.wgsl`), "utf8") });
  if (!(await bytesLeftBy(device, ours, makeArgs())).equals(await bytesLeftBy(device, direct, makeArgs())))
    throw new Error(`${name}: the results differ`);
  const args = makeArgs().map((arg) => (ArrayBuffer.isView(arg) ? onDevice(device, arg) : arg));
  const pairs = [];
  while (pairs.length < ROUNDS)
    pairs.push([await milliseconds(device, ours, args), await milliseconds(device, direct, args)]);
  const column = (pick) => Number(median(pairs.map(pick)).toFixed(2));
  return {
    name,
    "narrowc ms": column(([a]) => a),
    "direct ms": column(([, b]) => b),
    ratio: column(([a, b]) => a / b),
  };
}

// Node crashes if this is collected while the device is in use.
globalThis.gpu = create([]);
const device = await requestDevice(globalThis.gpu);
const rows = [];
for (const [name, makeArgs] of Object.entries(LAUNCHES)) rows.push(await compare(device, name, makeArgs));
console.table(rows);
device.destroy();
