// Calls the system's C libraries, through the optional package `koffi`.
import type { LibraryHandle } from "koffi";
import type { KernelReflection, Launch } from "../target/reflection.ts";
import { RuntimeError } from "./runtime.ts";

export type Koffi = typeof import("koffi");

/** A pointer that a driver gave out. */
export type Handle = bigint;

/** A library's file on Windows, macOS and elsewhere. */
export interface LibraryNames {
  readonly win32: string;
  readonly darwin: string;
  readonly other: string;
}

const firstLine = (error: unknown): string => (error as Error).message.split("\n")[0];

export async function loadLibrary(
  api: string,
  names: LibraryNames,
  advice: string,
): Promise<{ koffi: Koffi; library: LibraryHandle }> {
  const koffi = await import("koffi").catch((error) => {
    throw new RuntimeError(`${api} needs the package 'koffi'; run 'npm install koffi' (${firstLine(error)})`);
  });
  const { platform } = process;
  const name = platform === "win32" || platform === "darwin" ? names[platform] : names.other;
  try {
    return { koffi, library: koffi.load(name) };
  } catch (error) {
    throw new RuntimeError(`${api} needs its loader, ${name}; ${advice} (${firstLine(error)})`);
  }
}

/** What must be given back to a driver, last first. */
export class Releases {
  private readonly pending: (() => unknown)[] = [];

  add(release: () => unknown): void {
    this.pending.push(release);
  }

  run(): void {
    for (const release of this.pending.splice(0).reverse()) release();
  }

  static around<T>(work: (releases: Releases) => T): T {
    const releases = new Releases();
    try {
      return work(releases);
    } finally {
      releases.run();
    }
  }
}

export function checkLimit(what: string, amount: number, most: number): void {
  if (amount > most) throw new RuntimeError(`the launch needs ${amount} ${what}, but the device allows ${most}`);
}

/** Drivers do not all check these, and may crash. */
export function checkLaunch(
  { name, parameters, workgroupSize }: KernelReflection,
  { global, local, args }: Launch,
): void {
  const [wanted, given] = [parameters, args].map((list) => list.map(({ kind }) => kind).join(", "));
  if (wanted !== given) throw new RuntimeError(`kernel '${name}' takes (${wanted}), but got (${given})`);
  if (workgroupSize && `${workgroupSize}` !== `${local}`)
    throw new RuntimeError(`kernel '${name}' needs the local size ${workgroupSize}, but got ${local}`);
  if (global.some((size, axis) => size % local[axis] !== 0))
    throw new RuntimeError(`the global size ${global} is not a multiple of the local size ${local}`);
}
