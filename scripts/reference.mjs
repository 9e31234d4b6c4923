// Writes docs/reference.md from the declarations of ops and passes. A test checks that the page is current.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export function referencePage(dialects, passes) {
  const code = (text) => `\`${text}\``;
  const shown = (value) => (typeof value === "object" ? (value.name ?? `${value}`) : `${value}`);
  const passRows = passes.flatMap(({ name, summary, options = {} }) => [
    `| ${code(`--${name}`)} | | ${summary} |`,
    ...Object.entries(options).map(
      ([option, { summary, fallback }]) => `| | ${code(`${option}=${shown(fallback ?? "")}`)} | ${summary} |`,
    ),
  ]);
  const opRows = dialects
    .filter(({ ops }) => ops.length)
    .map(
      ({ name, ops }) =>
        `| ${name} | ${ops
          .map((def) => code(def.name.slice(name.length + 1)))
          .sort()
          .join(" ")} |`,
    );
  return `# Passes and ops

Generated from the source by \`npm run reference\`.

## Passes

| Pass | Option and default | What it does |
| --- | --- | --- |
${passRows.join("\n")}

## Ops

These are read and printed in custom form, and verified. Any other op passes through in generic form.

| Dialect | Ops |
| --- | --- |
${opRows.sort().join("\n")}
`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { dialects } = await import("../dist/index.js");
  const { allPasses } = await import("../dist/tools.js");
  writeFileSync("docs/reference.md", referencePage(dialects, allPasses));
}
