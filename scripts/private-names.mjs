// Finds the members that users cannot reach. The library's build shortens their names, which users' minifiers cannot.
import { readdirSync, readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { parseAst } from "rollup/parseAst";
import { publicMembers } from "./public-members.mjs";

const sourcesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => readFileSync(`${folder}/${name}`, "utf8"));

/** The properties of the language's own objects. */
function builtInNames() {
  const globals = Object.getOwnPropertyNames(runInNewContext("globalThis")).map((name) => globalThis[name]);
  const others = [Object.getPrototypeOf(Int8Array), TextEncoder, TextDecoder, [].keys(), [].keys().next()];
  return [...globals, ...others, /./.exec("."), new Error("", { cause: 0 })]
    .filter(Boolean)
    .flatMap((each) => [each, each.prototype ?? Object.getPrototypeOf(each) ?? {}])
    .flatMap(Object.getOwnPropertyNames);
}

/** Only these folders use the objects of Node, WebGPU and other packages. */
const hostNames = () =>
  ["src/runtime", "src/plugin"]
    .flatMap(sourcesIn)
    .flatMap((text) => text.match(/(?<=\.)\w+|\w+(?=\??:|\(.*\{$)|(?<=[{,] *)\w+(?=,| \})/gm) ?? []);

/** After `import * as llvm`, esbuild would take `llvm.load` for a property like any other. */
const namespaceMembers = () =>
  sourcesIn("src").flatMap((text) =>
    [...text.matchAll(/import \* as (\w+)/g)].flatMap(([, name]) => text.match(RegExp(`(?<=\\b${name}\\.)\\w+`, "g"))),
  );

/** Where ops and attributes are declared, any key may be a name that is printed. */
const declaredKeys = () =>
  ["src/dialects", "src/import/faithful"]
    .flatMap(sourcesIn)
    .flatMap((text) => text.match(/(?<=[{,]\s*)\w+(?=[:,]|\s*\})/g));

/** The members of interfaces. */
function fieldNames() {
  const bodies = sourcesIn("src").flatMap((text) => text.match(/^(export )?interface .*?^\}/gms) ?? []);
  return new Set(bodies.flatMap((body) => body.match(/(?<=^ {2}(readonly )?)\w+(?=\??[:(<])/gm) ?? []));
}

/** An object literal is a table, whose keys are data, unless all are fields. Any string may name a property. */
function sortNames(node, names) {
  const { fields, declared, members, kept } = names;
  if (node.type === "MethodDefinition") members.add(node.key.name);
  if (node.left?.object?.type === "ThisExpression" && !node.left.computed) members.add(node.left.property.name);
  if (node.type === "Literal") kept.add(node.value);
  if (node.type === "ObjectExpression") {
    const keys = node.properties.flatMap(({ key }) => (key ? [key.name] : []));
    for (const key of keys) (!declared.has(key) && keys.every((each) => fields.has(each)) ? members : kept).add(key);
  }
  for (const child of Object.values(node).flat()) if (child?.type) sortNames(child, names);
}

/** `files` are the library's, as esbuild builds it. `entries` are the declaration files that users import from. */
export function privateNames(files, entries) {
  const kept = new Set([...builtInNames(), ...hostNames(), ...namespaceMembers(), ...publicMembers(entries)]);
  const names = { fields: fieldNames(), declared: new Set(declaredKeys()), members: new Set(), kept };
  for (const { text } of files) sortNames(parseAst(text), names);
  return new RegExp(`^(${[...names.members].filter((name) => name?.length > 3 && !kept.has(name)).join("|")})$`);
}
