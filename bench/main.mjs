// `npm run bench [-- --only REGEX --seed N]`. See docs/performance.md.
import { parseArgs } from "node:util";
import { compare, WORKLOADS } from "./processes.mjs";

const { values } = parseArgs({
  options: { only: { type: "string", default: "" }, seed: { type: "string", default: "1" } },
});
const chosen = WORKLOADS.filter(({ name }) => new RegExp(values.only).test(name));
console.table(chosen.map((workload) => compare(workload, Number(values.seed))));
