// What a command tells about its passes on standard error: IR dumps, timings, statistics and progress.
import type { Op } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import type { RunOptions } from "../passes/manager.ts";
import { type PrintOptions, print } from "../text/printer.ts";

/** For `parseArgs`. */
export const DUMP_FLAGS = {
  "mlir-print-ir-before": { type: "string", multiple: true },
  "mlir-print-ir-after": { type: "string", multiple: true },
  "mlir-print-ir-before-all": { type: "boolean" },
  "mlir-print-ir-after-all": { type: "boolean" },
  "mlir-timing": { type: "boolean" },
  "mlir-pass-statistics": { type: "boolean" },
} as const;

type DumpFlags = {
  readonly [Name in keyof typeof DUMP_FLAGS]?: (typeof DUMP_FLAGS)[Name] extends { multiple: true }
    ? string[]
    : boolean;
};

/** Work that ends sooner than this shows no progress. */
const QUIET_MS = 1000;
const CLEAR_LINE = "\r\x1b[K";

/** In ms. `performance` takes milliseconds to load. */
const now = (): number => 1000 * process.uptime();

export class Instruments {
  private readonly times = new Map<string, number>();
  private readonly statistics = new Map<string, Map<string, number>>();
  private subject = "";
  private showing = false;

  constructor(
    private readonly flags: DumpFlags,
    private readonly style: PrintOptions = {},
  ) {}

  /** Names what the next passes work on. */
  progress(subject: string): void {
    this.subject = subject;
  }

  timed<T>(name: string, work: () => T): T {
    const start = now();
    this.showing = start > QUIET_MS && process.stderr.isTTY;
    if (this.showing) process.stderr.write(`${this.subject} ${name}…`.slice(-process.stderr.columns + 1));
    try {
      return work();
    } finally {
      if (this.showing) process.stderr.write(CLEAR_LINE);
      this.times.set(name, (this.times.get(name) ?? 0) + now() - start);
    }
  }

  watching(ir: Ir): RunOptions {
    const dump = (when: "before" | "after", pass: string, root: Op): void => {
      const wanted =
        this.flags[`mlir-print-ir-${when}-all`] ||
        this.flags[`mlir-print-ir-${when}`]?.some((list) => list.split(",").includes(pass));
      if (wanted)
        console.error(
          `// -----// IR Dump ${when === "before" ? "Before" : "After"} (${pass}) //----- //\n${print(ir, root, this.style)}`,
        );
    };
    return {
      around: (pass, root, run) => {
        dump("before", pass, root);
        this.timed(pass, run);
        dump("after", pass, root);
      },
      count: (pass, statistic, amount) => {
        const counts = this.statistics.get(pass) ?? new Map();
        this.statistics.set(pass, counts.set(statistic, (counts.get(statistic) ?? 0) + amount));
      },
    };
  }

  finish(): void {
    if (this.flags["mlir-pass-statistics"]) {
      console.error(banner("Pass statistics report"));
      for (const [pass, counts] of this.statistics)
        console.error([pass, ...[...counts].map(([name, count]) => `  (S) ${count} ${name}`)].join("\n"));
    }
    if (!this.flags["mlir-timing"]) return;
    const total = [...this.times.values()].reduce((sum, time) => sum + time, 0);
    const row = ([name, time]: [string, number]): string =>
      `${(time / 1000).toFixed(4).padStart(10)} (${((100 * time) / total).toFixed(1).padStart(5)}%)  ${name}`;
    console.error(
      [
        banner("Execution time report"),
        "  ----Wall Time----  ----Name----",
        ...[...this.times].map(row),
        row(["Total", total]),
      ].join("\n"),
    );
  }
}

function banner(title: string): string {
  const rule = `===${"-".repeat(73)}===`;
  return `${rule}\n${" ".repeat(25)}... ${title} ...\n${rule}`;
}
