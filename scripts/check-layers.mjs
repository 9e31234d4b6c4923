// Checks that imports under src/ point only downwards, and that only the top layer touches Node.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";

const LAYERS = [
  ["support", "numeric", "target"],
  ["ir"],
  ["text"],
  ["dialects"],
  ["analysis", "rewrite"],
  ["import", "passes", "interpreter", "emit"],
  ["pipeline.ts"],
  ["api"],
  ["index.ts", "tools.ts"],
  ["runtime"],
  ["plugin", "cli"],
];
const MAY_USE_NODE = ["runtime", "plugin", "cli"];

const partOf = (path) => path.split(sep)[0];
const layerOf = (part) => LAYERS.findIndex((parts) => parts.includes(part));

function* faultsIn(file) {
  const part = partOf(file);
  if (layerOf(part) < 0) yield `${part} belongs to no layer`;
  for (const [, specifier] of readFileSync(join("src", file), "utf8").matchAll(/\b(?:from |import[ (])"([^"]+)"/g)) {
    if (specifier.startsWith("node:") && !MAY_USE_NODE.includes(part)) yield `imports ${specifier}`;
    if (!specifier.startsWith(".")) continue;
    const imported = partOf(join(dirname(file), specifier));
    if (imported !== part && layerOf(imported) >= layerOf(part)) yield `imports ${specifier}, which is not below it`;
  }
}

for (const file of readdirSync("src", { recursive: true }).filter((name) => name.endsWith(".ts"))) {
  for (const fault of faultsIn(file)) {
    console.error(`src/${file}: ${fault}`);
    process.exitCode = 1;
  }
}
