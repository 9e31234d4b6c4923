// A quick slice of each kind of fuzzing. `npm run fuzz` runs more.
import { expect, test } from "vitest";
import { sweep } from "../../fuzz/campaign.ts";
import { CAMPAIGNS } from "../../fuzz/campaigns.ts";
import { onDriver } from "../../fuzz/programs.ts";
import { run, scratch, testWith } from "../support/tools.ts";

const SLICES = [
  ["interpreter", 300, []],
  ["optimised", 40, ["opt"]],
  ["llvm", 100, ["lli", "mlir-runner"]],
  ["webgpu", 20, ["webgpu"]],
  ["vulkan", 20, ["vulkan", "spirv-val"]],
  ["opencl", 20, ["opencl", "spirv-val"]],
  ["stress", 10, ["llvm-stress", "spirv-val"]],
  ["mutations", 5000, []],
];

test("every kind has a slice", () => expect(SLICES.map(([kind]) => kind)).toEqual(Object.keys(CAMPAIGNS)));

for (const [kind, count, needs] of SLICES) {
  testWith(...needs)(`${count} seeds of ${kind} show no fault`, () => {
    const printed = run(["npm", "run", "--silent", "fuzz", "--", `${kind}=${count}`, "--out", scratch()]);
    expect(printed).toMatch(`${kind}: ${count} seeds from 0, 0 faults`);
  });
}

test("a driver that computes nothing is caught, and each program is named alone", async () => {
  const idle = { target: "wgsl", features: [], launch: async () => {}, close() {} };
  const seeds = [];
  for await (const [, faults] of sweep(onDriver(idle), 0, 20)) seeds.push(...faults.map(({ seed }) => seed));
  // Now and then a program computes the zero that the output held already.
  expect(new Set(seeds).size).toBeGreaterThanOrEqual(18);
});
