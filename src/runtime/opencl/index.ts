// Runs kernels on an OpenCL device that takes SPIR-V.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Argument, KernelReflection, Launch } from "../../target/reflection.ts";
import { FEATURES, type Feature } from "../../target/target.ts";
import { checkLaunch, checkLimit, type Handle, Releases } from "../native.ts";
import { type Runtime, RuntimeError } from "../runtime.ts";
import { ADVICE, Cl, failure, OpenCl } from "./api.ts";

export async function openOpenCl(): Promise<Runtime> {
  const cl = await OpenCl.load();
  return new OpenClRuntime(cl, chooseDevice(cl));
}

function chooseDevice(cl: OpenCl): Handle {
  const devices = cl
    .handles("clGetPlatformIDs")
    .flatMap((platform) =>
      cl.handles("clGetDeviceIDs", platform, Cl.DeviceTypeAll).map((device) => ({ platform, device })),
    );
  const able = devices.filter(({ device }) =>
    cl.text("clGetDeviceInfo", device, Cl.DeviceIlVersion).includes("SPIR-V"),
  );
  const chosen =
    able.find(({ device }) => cl.number("clGetDeviceInfo", device, Cl.DeviceType) & Cl.DeviceTypeGpu) ?? able[0];
  if (!chosen) {
    const names = devices.map(({ device }) => `'${cl.text("clGetDeviceInfo", device, Cl.DeviceName)}'`);
    const problem = names.length ? `no OpenCL device takes SPIR-V (found ${names.join(", ")})` : "OpenCL has no device";
    throw new RuntimeError(`${problem}; ${ADVICE}`);
  }
  // Without a linker PoCL runs nothing, and reports success.
  const isPocl = cl.text("clGetPlatformInfo", chosen.platform, Cl.PlatformName) === "Portable Computing Language";
  if (isPocl && process.platform !== "win32" && !isOnPath("ld"))
    throw new RuntimeError("PoCL needs the linker 'ld' on the PATH; install binutils");
  return chosen.device;
}

const isOnPath = (program: string): boolean =>
  (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, program)));

function featuresOf(cl: OpenCl, device: Handle): Feature[] {
  const extensions = cl.text("clGetDeviceInfo", device, Cl.DeviceExtensions).split(" ");
  const has: Record<Feature, boolean> = {
    int8: true,
    int16: true,
    int64:
      cl.text("clGetDeviceInfo", device, Cl.DeviceProfile) === "FULL_PROFILE" || extensions.includes("cles_khr_int64"),
    float16: extensions.includes("cl_khr_fp16"),
    float64: extensions.includes("cl_khr_fp64"),
    subgroups: extensions.includes("cl_khr_subgroups"),
  };
  return FEATURES.filter((feature) => has[feature]);
}

class OpenClRuntime implements Runtime {
  readonly target = "opencl";
  readonly features: readonly Feature[];
  private readonly context: Handle;
  private readonly queue: Handle;

  constructor(
    private readonly cl: OpenCl,
    private readonly device: Handle,
  ) {
    this.features = featuresOf(cl, device);
    this.context = cl.create("clCreateContext", null, 1, BigUint64Array.of(device), null, null);
    this.queue = cl.create("clCreateCommandQueueWithProperties", this.context, device, null);
  }

  async launch(code: string | Uint32Array, entry: KernelReflection, launch: Launch): Promise<void> {
    checkLaunch(entry, launch);
    Releases.around((releases) => {
      const kernel = this.build(code as Uint32Array, entry.entryPoint, releases);
      const buffers = new Map<Uint8Array, Handle>();
      for (const [i, arg] of launch.args.entries()) {
        if (arg.kind === "buffer" && !buffers.has(arg.bytes)) buffers.set(arg.bytes, this.upload(arg.bytes, releases));
        this.setArgument(kernel, i, arg, buffers);
      }
      if (launch.global.includes(0)) return;
      this.run(kernel, launch, releases);
      for (const [bytes, buffer] of buffers)
        if (bytes.length)
          this.cl.call("clEnqueueReadBuffer", this.queue, buffer, 1, 0, bytes.length, bytes, 0, null, null);
    });
  }

  close(): void {
    this.cl.call("clReleaseCommandQueue", this.queue);
    this.cl.call("clReleaseContext", this.context);
  }

  private limit(question: Cl): number {
    return this.cl.number("clGetDeviceInfo", this.device, question);
  }

  private build(code: Uint32Array, name: string, releases: Releases): Handle {
    const { cl, device } = this;
    const program = cl.create("clCreateProgramWithIL", this.context, code, code.byteLength);
    releases.add(() => cl.attempt("clReleaseProgram", program));
    const status = cl.attempt("clBuildProgram", program, 1, BigUint64Array.of(device), "", null, null);
    if (status) {
      const log = cl.text("clGetProgramBuildInfo", program, device, Cl.ProgramBuildLog).trim();
      throw failure("clBuildProgram", status, log && `; the build log is:\n${log}`);
    }
    const kernel = cl.create("clCreateKernel", program, name);
    releases.add(() => cl.attempt("clReleaseKernel", kernel));
    return kernel;
  }

  /** OpenCL has no empty buffers. */
  private upload(bytes: Uint8Array, releases: Releases): Handle {
    checkLimit("bytes in one buffer", bytes.length, this.limit(Cl.DeviceMaxMemAllocSize));
    const contents = bytes.length ? bytes : new Uint8Array(1);
    const buffer = this.cl.create(
      "clCreateBuffer",
      this.context,
      Cl.MemReadWrite | Cl.MemCopyHostPtr,
      contents.length,
      contents,
    );
    releases.add(() => this.cl.attempt("clReleaseMemObject", buffer));
    return buffer;
  }

  private setArgument(kernel: Handle, index: number, arg: Argument, buffers: ReadonlyMap<Uint8Array, Handle>): void {
    if (arg.kind === "local") return void this.cl.call("clSetKernelArg", kernel, index, arg.size || 1, null);
    const value = arg.kind === "buffer" ? BigUint64Array.of(buffers.get(arg.bytes)!) : arg.bytes;
    this.cl.call("clSetKernelArg", kernel, index, value.byteLength, value);
  }

  private run(kernel: Handle, { global, local }: Launch, releases: Releases): void {
    const { cl } = this;
    const ask = (question: Cl): number => cl.number("clGetKernelWorkGroupInfo", kernel, this.device, question);
    checkLimit("invocations in a workgroup", local[0] * local[1] * local[2], ask(Cl.KernelWorkGroupSize));
    checkLimit("bytes of local memory", ask(Cl.KernelLocalMemSize), this.limit(Cl.DeviceLocalMemSize));
    // As on the other runtimes, dimensions at the end that hold one invocation do not count.
    const dimensions = Math.max(1, global.findLastIndex((size) => size > 1) + 1);
    const [all, group] = [global, local].map((sizes) => BigUint64Array.from(sizes, BigInt));
    const event = new BigUint64Array(1);
    cl.call("clEnqueueNDRangeKernel", this.queue, kernel, dimensions, null, all, group, 0, null, event);
    releases.add(() => cl.attempt("clReleaseEvent", event[0]));
    cl.call("clWaitForEvents", 1, event);
  }
}
