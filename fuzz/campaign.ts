// What all kinds of fuzzing have in common.

export interface Fault {
  readonly seed: number;
  readonly problem: string;
  /** The input that shows it. */
  readonly text: string | Uint8Array;
  readonly extension: "ll" | "mlir";
}

export interface Campaign {
  /** How many seeds it takes at a time. */
  readonly stride: number;
  run(seeds: readonly number[]): Promise<Fault[]> | Fault[];
  /** What else it has counted. */
  summary?(): string;
  close?(): void;
}

export const describe = (error: unknown): string =>
  error instanceof Error && error.name !== "CompileError" ? `${error.stack}` : `${error}`;

/** Tries `count` seeds from `first` on, and gives for each step the seeds done so far and the step's faults. */
export async function* sweep(campaign: Campaign, first: number, count: number): AsyncGenerator<[number, Fault[]]> {
  try {
    for (let done = 0; done < count; ) {
      const seeds = Array.from({ length: Math.min(campaign.stride, count - done) }, (_, i) => first + done + i);
      done += seeds.length;
      yield [done, await campaign.run(seeds)];
    }
  } finally {
    campaign.close?.();
  }
}
