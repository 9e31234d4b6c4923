// `npm run fuzz`.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { sweep } from "./campaign.ts";
import { CAMPAIGNS } from "./campaigns.ts";

const HELP = `Usage: npm run fuzz -- KIND=COUNT[@FIRST_SEED]... [--out DIR]

KIND is one of ${Object.keys(CAMPAIGNS).join(", ")}.
Each input that shows a fault is saved in DIR (default: fuzz/found).

Example: npm run fuzz -- interpreter=10000 webgpu=200@5000 mutations=100000`;

const LINES_SHOWN = 6;
const PROGRESS_MS = 30_000;

async function fuzz(kind: string, count: number, first: number, folder: string): Promise<void> {
  const campaign = await CAMPAIGNS[kind]();
  let [faults, reported] = [0, Date.now()];
  for await (const [done, found] of sweep(campaign, first, count)) {
    for (const { seed, problem, text, extension } of found) {
      const path = join(folder, `${kind}-${seed}.${extension}`);
      mkdirSync(folder, { recursive: true });
      writeFileSync(path, text);
      console.log(`${path}: ${problem.split("\n", LINES_SHOWN).join("\n    ")}`);
      process.exitCode = 1;
      faults++;
    }
    if (done < count && Date.now() - reported < PROGRESS_MS) continue;
    reported = Date.now();
    const counts = [`${done} seeds from ${first}`, `${faults} faults`, campaign.summary?.()];
    console.log(`${kind}: ${counts.filter(Boolean).join(", ")}`);
  }
}

const options = { out: { type: "string", default: "fuzz/found" } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const requests = positionals.map((text) => /^(\w+)=(\d+)(?:@(\d+))?$/.exec(text) ?? []);
if (!requests.length || !requests.every(([, kind]) => Object.hasOwn(CAMPAIGNS, kind))) {
  console.error(HELP);
  process.exitCode = 2;
} else if (requests.length === 1) {
  const [[, kind, count, first = "0"]] = requests;
  await fuzz(kind, Number(count), Number(first), values.out);
} else {
  // Each driver brings its own LLVM, and two of those crash in one process.
  for (const request of positionals) {
    const { status, signal } = spawnSync(process.execPath, [process.argv[1], request, "--out", values.out], {
      stdio: "inherit",
    });
    if (signal) console.log(`${request} ended with ${signal}`);
    if (status !== 0) process.exitCode = 1;
  }
}
