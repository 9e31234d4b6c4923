import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { expect, test, vi } from "vitest";
import { compile } from "../../../src/api/compile.ts";
import { kernel, LaunchError } from "../../../src/runtime/webgpu/launch.ts";
import { attempt, narrowc, testWith } from "../../support/tools.ts";
import { sharedDevice } from "../../support/webgpu.ts";

const buffers = Array.from({ length: 12 }, (_, i) => `ptr addrspace(1) %b${i}`);
const SOURCE = `
declare i64 @_Z13get_global_idj(i32)
declare i64 @_Z12get_local_idj(i32)
declare i64 @_Z14get_local_sizej(i32)
declare void @_Z7barrierj(i32) convergent

define spir_kernel void @add(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 %amount, float %unused) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr i64, ptr addrspace(1) %in, i64 %i
  %to = getelementptr i64, ptr addrspace(1) %out, i64 %i
  %x = load i64, ptr addrspace(1) %from
  %sum = add i64 %x, %amount
  store i64 %sum, ptr addrspace(1) %to
  ret void
}

define spir_kernel void @fill(ptr addrspace(1) %bytes, i8 %value, ptr addrspace(1) %unused) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %to = getelementptr i8, ptr addrspace(1) %bytes, i64 %i
  store i8 %value, ptr addrspace(1) %to
  ret void
}

define spir_kernel void @mirror(ptr addrspace(1) %out, ptr addrspace(3) %scratch) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %own = call i64 @_Z12get_local_idj(i32 0)
  %size = call i64 @_Z14get_local_sizej(i32 0)
  %word = trunc i64 %i to i32
  %mine = getelementptr i32, ptr addrspace(3) %scratch, i64 %own
  store i32 %word, ptr addrspace(3) %mine
  call void @_Z7barrierj(i32 1)
  %back = xor i64 %own, -1
  %other = add i64 %size, %back
  %theirs = getelementptr i32, ptr addrspace(3) %scratch, i64 %other
  %got = load i32, ptr addrspace(3) %theirs
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %got, ptr addrspace(1) %to
  ret void
}

define spir_kernel void @many(${buffers.join(", ")}) !reqd_work_group_size !0 {
  %x = load i32, ptr addrspace(1) %b0
  store i32 %x, ptr addrspace(1) %b11
  ret void
}

!0 = !{i32 2, i32 1, i32 1}
`;

const compiled = compile(SOURCE, { target: "wgsl" });
const [add, fill, mirror, many] = ["add", "fill", "mirror", "many"].map((name) => kernel(compiled, name));
const onDevice = testWith("webgpu");

onDevice("typed arrays and bigints go in, and what is written comes back", async () => {
  const out = new BigUint64Array(3);
  await add(await sharedDevice(), 3, out, BigUint64Array.of(1n, 2n ** 32n - 1n, 2n ** 63n), 2n ** 40n + 1n, 0.5);
  expect([...out]).toEqual([2n ** 40n + 2n, 2n ** 40n + 2n ** 32n, 2n ** 63n + 2n ** 40n + 1n]);
});

onDevice("arrays may be empty, of any length, or part of a larger one", async () => {
  const whole = new Uint8Array(9);
  await fill(await sharedDevice(), 5, whole.subarray(1, 6), -2, new Uint8Array(0));
  expect([...whole]).toEqual([0, 254, 254, 254, 254, 254, 0, 0, 0]);
  await fill(await sharedDevice(), 0, whole, 1, new ArrayBuffer(0));
  expect(whole[0]).toBe(0);
});

onDevice("a GPUBuffer stays on the device between launches, and the pipeline is made once", async () => {
  const device = await sharedDevice();
  const middle = device.createBuffer({ size: 56, usage: 0x80 });
  const created = vi.spyOn(Object.getPrototypeOf(device), "createComputePipelineAsync");
  const out = new BigUint64Array(7);
  await add(device, 7, middle, new BigUint64Array(7), 5, 0);
  await add(device, 7, out, { buffer: middle }, -1, 0);
  expect([...out]).toEqual(Array(7).fill(4n));
  expect(created).toHaveBeenCalledTimes(1);
  created.mockRestore();
});

onDevice("the sizes of the workgroup and of a local parameter are set at launch", async () => {
  const out = new Uint32Array(6);
  await mirror(await sharedDevice(), { global: 6, local: 3 }, out, 12);
  expect([...out]).toEqual([2, 1, 0, 5, 4, 3]);
});

onDevice("a kernel may have more buffers than WebGPU's default limit, and leave most unused", async () => {
  const arrays = buffers.map((_, i) => Uint32Array.of(i + 1));
  await many(await sharedDevice(), 2, ...arrays);
  expect(arrays[11][0]).toBe(1);
});

const words = () => new BigUint64Array(4);
const same = words();
onDevice.for([
  [add, 4, [words(), [1, 2], 1n, 0], "parameter 'in' takes a typed array or a GPUBuffer, but got an Array"],
  [add, 4, [words(), words(), 1.5, 0], "parameter 'amount' takes a safe integer or a bigint, but got the number 1.5"],
  [add, 4, [words(), words(), 2n ** 64n, 0], "parameter 'amount' takes an integer of 64 bits"],
  [add, 4, [words(), words(), 1n], "parameter 'unused' takes a number, but got nothing"],
  [add, 4, [words(), words(), 1n, 0, 0], "kernel 'add' takes (out, in, amount, unused), but got 5 arguments"],
  [add, 4, [same, same, 1n, 0], "parameter 'in' shares memory with 'out'"],
  [add, { global: 5, local: 2 }, [], "the global size 5,1,1 is not a multiple of the local size 2,1,1"],
  [add, -1, [], "the global size must be up to three integers"],
  [add, { global: 2 ** 20, local: 1 }, [], "workgroups, but the device allows"],
  [many, { global: 4, local: 4 }, [], "kernel 'many' needs the local size 2,1,1, but got 4,1,1"],
  [mirror, 4, [words(), "4"], "parameter 'scratch' takes a count of bytes, but got the string 4"],
  [mirror, 4, [words(), 2 ** 17], "the device cannot run kernel 'mirror'"],
])("a wrong launch says what is wrong: %#", async ([launch, range, args, message]) => {
  const failure = await launch(await sharedDevice(), range, ...args).catch((error) => error);
  expect(failure).toBeInstanceOf(LaunchError);
  expect(failure.message).toContain(message);
});

onDevice("what the device refuses is thrown", async () => {
  const device = await sharedDevice();
  const gone = device.createBuffer({ size: 32, usage: 0x80 });
  gone.destroy();
  await expect(add(device, 4, words(), gone, 1n, 0)).rejects.toThrow(/destroyed/);
  const unfit = device.createBuffer({ size: 32, usage: 0x8 });
  await expect(add(device, 4, words(), unfit, 1n, 0)).rejects.toThrow(
    "parameter 'in' needs a GPUBuffer with the usage",
  );
});

test("a kernel that is not there is named with those that are", () => {
  expect(() => kernel(compiled, "sub")).toThrow(
    "there is no kernel 'sub'; the module has 'add', 'fill', 'mirror', 'many'",
  );
  expect(() => kernel(compiled)).toThrow("name the kernel to launch");
});

test("without a driver, run says how to get one", ({ skip }) => {
  if (process.platform !== "linux") skip();
  const command = narrowc(
    "run",
    "--on",
    "webgpu",
    "--entry",
    "fill",
    "--arg",
    "u8[4]",
    "--arg",
    "u8:1",
    "--arg",
    "u8[4]",
  );
  const { status, stderr } = attempt(command, SOURCE, { VK_ICD_FILENAMES: "no-such-driver.json" });
  expect(stderr).toMatch(/VK_ICD_FILENAMES at lavapipe|npm install webgpu/);
  expect(status).toBe(1);
});

test("the launcher is under 5 kB gzipped, without the compiler", async () => {
  const entryPoints = ["src/runtime/webgpu/launch.ts"];
  const { outputFiles, metafile } = await build({
    entryPoints,
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    metafile: true,
  });
  expect(gzipSync(outputFiles[0].contents).length).toBeLessThan(5000);
  expect(Object.keys(metafile.inputs).filter((file) => !file.includes("webgpu"))).toEqual(["src/target/reflection.ts"]);
});

testWith("webgpu")("a big-endian kernel takes its scalars as bytes, never as numbers", async () => {
  const launch = kernel(compile(`target datalayout = "E"\n${SOURCE}`, { target: "wgsl", entry: "add" }));
  const [device, out] = [await sharedDevice(), new Uint8Array(8)];
  const bytes = (...last) => Uint8Array.of(0, 0, 0, 0, 0, 0, ...last);
  await launch(device, 1, out, bytes(0, 255), bytes(0, 1), new Uint8Array(4));
  expect(out).toEqual(bytes(1, 0));
  await expect(launch(device, 1, out, bytes(0, 255), 1n, new Uint8Array(4))).rejects.toThrow("its 8 bytes");
});
