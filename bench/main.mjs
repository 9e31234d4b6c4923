// `npm run bench [-- --only REGEX --seed N --kernels FOLDER --level N]`. See docs/performance.md.
//
// A group is a module with a `title`, its `CASES` by name, and `run(cases, options)`, which gives the rows of a table.
// `--only` is tried on "GROUP: CASE", so it picks whole groups or single cases.
import { parseArgs } from "node:util";

const GROUPS = ["processes", "library", "browser", "scaling", "interpreter", "shaders", "soft-float", "vulkan"];

const { values: options } = parseArgs({
  options: {
    only: { type: "string", default: "" },
    seed: { type: "string", default: "1" },
    // The `.ll` files that `library` and `browser` compile, in place of the project's own.
    kernels: { type: "string" },
    // clang's level of optimization, for `shaders`.
    level: { type: "string", default: "2" },
  },
});

for (const group of GROUPS) {
  const { title, CASES, run } = await import(`./${group}.mjs`);
  const cases = Object.entries(CASES).filter(([name]) => new RegExp(options.only).test(`${group}: ${name}`));
  if (!cases.length) continue;
  console.log(`\n${group}: ${title}`);
  console.table(Object.fromEntries(await run(cases, options)));
}
