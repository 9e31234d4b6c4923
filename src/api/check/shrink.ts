// Makes a failing program and its input as small as they can be while they still fail.
import type { Ir } from "../../ir/ir.ts";
import type { Launch } from "../../target/reflection.ts";
import { print } from "../../text/printer.ts";
import { EDITS, type Edit, opsOf, tidy } from "./edits.ts";
import { simplerLaunches } from "./inputs.ts";

export interface Example {
  /** MLIR. */
  readonly text: string;
  readonly launch: Launch;
}

/** The bytes of program text that may be tried in all. Each try counts as at least `LEAST_TRY`. */
const EFFORT = 20_000_000;
const LEAST_TRY = 4000;

export class Shrinker {
  private effort = 0;

  constructor(
    private best: Example,
    private readonly read: (text: string) => Ir,
    private readonly fails: (example: Example) => boolean,
  ) {}

  shrink(): Example {
    for (let last: Example | undefined; last !== this.best; ) {
      last = this.best;
      this.simplifyLaunch();
      for (const edit of EDITS) this.applyInRuns(edit);
    }
    return this.best;
  }

  private simplifyLaunch(): void {
    for (let last: Example | undefined; last !== this.best; ) {
      last = this.best;
      for (const launch of simplerLaunches(last.launch)) if (this.accept({ ...last, launch })) break;
    }
  }

  /** Tries an edit on ever shorter runs of ops, as delta debugging does. */
  private applyInRuns(edit: Edit): void {
    let ir = this.read(this.best.text);
    let ops = opsOf(ir);
    for (let length = ops.length; length >= 1; length >>= 1) {
      for (let start = 0; start < ops.length && this.effort < EFFORT; start += length) {
        if (!ops.slice(start, start + length).filter((op) => edit(ir, op)).length) continue;
        tidy(ir);
        const text = print(ir);
        // What has gone makes room for other ops in this run.
        if (text !== this.best.text && this.accept({ ...this.best, text })) start -= length;
        ir = this.read(this.best.text);
        ops = opsOf(ir);
      }
    }
  }

  private accept(example: Example): boolean {
    this.effort += Math.max(LEAST_TRY, example.text.length);
    if (this.effort >= EFFORT || !this.fails(example)) return false;
    this.best = example;
    return true;
  }
}
