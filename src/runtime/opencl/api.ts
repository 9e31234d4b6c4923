// The part of OpenCL's C interface that a launch needs.
import { type Handle, loadLibrary } from "../native.ts";
import { RuntimeError } from "../runtime.ts";

export const ADVICE =
  "install your GPU's OpenCL driver or, without a GPU, Debian's ocl-icd-libopencl1 and conda-forge's pocl-cpu, and point OCL_ICD_VENDORS at that";

/** The last parameter of a function that returns a handle receives its status. */
const PROTOTYPES = {
  clGetPlatformIDs: "int (uint, void *, void *)",
  clGetPlatformInfo: "int (void *, uint, size_t, void *, void *)",
  clGetDeviceIDs: "int (void *, uint64, uint, void *, void *)",
  clGetDeviceInfo: "int (void *, uint, size_t, void *, void *)",
  clCreateContext: "void * (void *, uint, void *, void *, void *, void *)",
  clCreateCommandQueueWithProperties: "void * (void *, void *, void *, void *)",
  clCreateProgramWithIL: "void * (void *, void *, size_t, void *)",
  clBuildProgram: "int (void *, uint, void *, str, void *, void *)",
  clGetProgramBuildInfo: "int (void *, void *, uint, size_t, void *, void *)",
  clCreateKernel: "void * (void *, str, void *)",
  clGetKernelWorkGroupInfo: "int (void *, void *, uint, size_t, void *, void *)",
  clCreateBuffer: "void * (void *, uint64, size_t, void *, void *)",
  clSetKernelArg: "int (void *, uint, size_t, void *)",
  clEnqueueNDRangeKernel: "int (void *, void *, uint, void *, void *, void *, uint, void *, void *)",
  clEnqueueReadBuffer: "int (void *, void *, uint, size_t, size_t, void *, uint, void *, void *)",
  clWaitForEvents: "int (uint, void *)",
  clReleaseEvent: "int (void *)",
  clReleaseMemObject: "int (void *)",
  clReleaseKernel: "int (void *)",
  clReleaseProgram: "int (void *)",
  clReleaseCommandQueue: "int (void *)",
  clReleaseContext: "int (void *)",
};
type Name = keyof typeof PROTOTYPES;

export enum Cl {
  PlatformName = 0x902,
  DeviceType = 0x1000,
  DeviceMaxMemAllocSize = 0x1010,
  DeviceLocalMemSize = 0x1023,
  DeviceName = 0x102b,
  DeviceProfile = 0x102e,
  DeviceExtensions = 0x1030,
  DeviceIlVersion = 0x105b,
  ProgramBuildLog = 0x1183,
  KernelWorkGroupSize = 0x11b0,
  KernelLocalMemSize = 0x11b2,
  DeviceTypeGpu = 4,
  DeviceTypeAll = 0xffffffff,
  MemReadWrite = 1,
  MemCopyHostPtr = 32,
}

/** The errors that those functions can give for a launch, without `CL_`. */
const ERRORS: Readonly<Record<number, string>> = {
  1: "DEVICE_NOT_FOUND",
  2: "DEVICE_NOT_AVAILABLE",
  3: "COMPILER_NOT_AVAILABLE",
  4: "MEM_OBJECT_ALLOCATION_FAILURE",
  5: "OUT_OF_RESOURCES",
  6: "OUT_OF_HOST_MEMORY",
  11: "BUILD_PROGRAM_FAILURE",
  14: "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
  30: "INVALID_VALUE",
  42: "INVALID_BINARY",
  44: "INVALID_PROGRAM",
  45: "INVALID_PROGRAM_EXECUTABLE",
  46: "INVALID_KERNEL_NAME",
  50: "INVALID_ARG_VALUE",
  51: "INVALID_ARG_SIZE",
  52: "INVALID_KERNEL_ARGS",
  54: "INVALID_WORK_GROUP_SIZE",
  55: "INVALID_WORK_ITEM_SIZE",
  59: "INVALID_OPERATION",
  61: "INVALID_BUFFER_SIZE",
  63: "INVALID_GLOBAL_WORK_SIZE",
};

export function failure(name: Name, status: number, detail = ""): RuntimeError {
  return new RuntimeError(
    `${name} failed with ${(-status) in ERRORS ? `CL_${ERRORS[-status]}` : `error ${status}`}${detail}`,
  );
}

export class OpenCl {
  private constructor(private readonly functions: ReadonlyMap<string, (...args: unknown[]) => unknown>) {}

  static async load(): Promise<OpenCl> {
    const names = { win32: "OpenCL.dll", darwin: "libOpenCL.dylib", other: "libOpenCL.so.1" };
    const { library } = await loadLibrary("OpenCL", names, ADVICE);
    const declare = ([name, type]: [string, string]) => [name, library.func(type.replace("(", `${name}(`))] as const;
    return new OpenCl(new Map(Object.entries(PROTOTYPES).map(declare)));
  }

  /** Gives the status, which is 0 for success. */
  attempt(name: Name, ...args: unknown[]): number {
    return this.functions.get(name)!(...args) as number;
  }

  call(name: Name, ...args: unknown[]): void {
    const status = this.attempt(name, ...args);
    if (status) throw failure(name, status);
  }

  create(name: Name, ...args: unknown[]): Handle {
    const status = new Int32Array(1);
    const handle = this.functions.get(name)!(...args, status) as Handle;
    if (status[0]) throw failure(name, status[0]);
    return handle;
  }

  /** What a function lists. Having none is an error to OpenCL, but not here. */
  handles(name: Name, ...args: unknown[]): Handle[] {
    const count = new Uint32Array(1);
    if (this.attempt(name, ...args, 0, null, count) || !count[0]) return [];
    const handles = new BigUint64Array(count[0]);
    this.call(name, ...args, count[0], handles, null);
    return [...handles];
  }

  /** Empty where the driver is too old to know the question. */
  text(name: Name, ...args: unknown[]): string {
    const size = new BigUint64Array(1);
    if (this.attempt(name, ...args, 0, null, size) || !size[0]) return "";
    const bytes = new Uint8Array(Number(size[0]));
    this.call(name, ...args, bytes.length, bytes, null);
    return new TextDecoder().decode(bytes.subarray(0, -1));
  }

  number(name: Name, ...args: unknown[]): number {
    const answer = new BigUint64Array(1);
    this.call(name, ...args, answer.byteLength, answer, null);
    return Number(answer[0]);
  }
}
