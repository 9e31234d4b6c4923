// Finds the class members that users cannot reach. The library's build shortens their names, which users' minifiers cannot.
import { readdirSync, readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { parseAst } from "rollup/parseAst";

/** Shorter names compress as well as what would replace them. */
const LEAST_LENGTH = 4;

const wordsIn = (text) => text.replace(/\/\*.*?\*\//gs, "").match(/\w+/g) ?? [];
const read = (path) => readFileSync(path, "utf8");
const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true }).flatMap((name) => (name.endsWith(ending) ? [read(`${folder}/${name}`)] : []));

/** The names of members in the declarations that these files lead to. Declarations of one name all count. */
function publicNames(entries) {
  const declarations = new Map();
  for (const text of filesIn("dist/types", ".d.ts")) {
    for (const part of text.replace(/^ +private .*/gm, "").split(/^(?=\w)/m)) {
      const name = /^[a-z ]*\b(?:class|interface|type|function|const|enum) (\w+)/.exec(part)?.[1];
      declarations.set(name, `${declarations.get(name) ?? ""}\n${part}`);
    }
  }
  const reached = new Set(entries.flatMap((path) => wordsIn(read(path))));
  const members = new Set();
  for (const name of reached) {
    const text = (declarations.get(name) ?? "").replace(/\/\*.*?\*\//gs, "");
    for (const [, word] of text.matchAll(/(?:^ +|[{;] )(?:readonly |get |static |abstract |protected )*(\w+)/gm)) members.add(word);
    for (const word of text.match(/\b[A-Z]\w*|(?<=typeof )\w+/g) ?? []) reached.add(word);
  }
  return members;
}

/** Sorts the property names of a program. Those that may be another's, or be reached as a string, are not its own. */
function sortNames(node, parent, names) {
  if (node.type === "MethodDefinition") names.members.add(node.key.name);
  if (node.left?.object?.type === "ThisExpression") names.members.add(node.left.property.name);
  if (node.type === "Property" && parent.type === "ObjectExpression") names.kept.add(node.key.name);
  if (node.type === "Literal") names.kept.add(node.value);
  for (const child of Object.values(node).flat()) if (child?.type) sortNames(child, node, names);
}

/** The properties of the language's own objects. */
function builtInNames() {
  const classes = Object.getOwnPropertyNames(runInNewContext("globalThis")).map((name) => globalThis[name]);
  const samples = [...classes, Object.getPrototypeOf(Int8Array), TextEncoder, TextDecoder, [].keys(), [].keys().next()];
  const objects = [...samples, /./.exec("."), new Error("", { cause: 0 })].filter(Boolean);
  return objects.flatMap((each) => [each, each.prototype ?? Object.getPrototypeOf(each) ?? {}]).flatMap(Object.getOwnPropertyNames);
}

/** After `import * as llvm`, esbuild would take `llvm.load` for a property like any other. */
function namespaceMembers() {
  return filesIn("src", ".ts").flatMap((text) =>
    [...text.matchAll(/import \* as (\w+)/g)].flatMap(([, name]) => text.match(new RegExp(`(?<=\\b${name}\\.)\\w+`, "g")) ?? []),
  );
}

/** `files` are the library's, as esbuild builds it. `entries` are the declaration files that users import from. */
export function privateNames(files, entries) {
  // Only these folders use the objects of Node, WebGPU and other packages.
  const hosts = ["src/runtime", "src/plugin"].flatMap((folder) => filesIn(folder, ".ts")).flatMap(wordsIn);
  const kept = new Set([...builtInNames(), ...hosts, ...namespaceMembers(), ...publicNames(entries)]);
  const names = { members: new Set(), kept };
  for (const { text } of files) sortNames(parseAst(text), undefined, names);
  const own = [...names.members].filter((name) => name?.length >= LEAST_LENGTH && !names.kept.has(name));
  return new RegExp(`^(${own.join("|")})$`);
}
