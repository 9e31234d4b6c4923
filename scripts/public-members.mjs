// Finds the names of all members that users can reach through the declaration files.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Users only hand these on. */
const OPAQUE = ["Faithful", "RuleSet", "Shapes", "SideTable"];

/** As `tsc` lays them out, each statement starts a line. */
const statementsOf = (path) =>
  readFileSync(path, "utf8")
    .replace(/\/\*.*?\*\/|^ +(private|protected) .*?$/gms, "")
    .split(/^(?=\w)/m);

export function publicMembers(entries) {
  const members = new Set();
  const seen = new Set();
  /** Follows what `name` means in a file; with no name, all that the file holds. */
  function reach(path, name) {
    if (OPAQUE.includes(name) || seen.has(`${path} ${name}`)) return;
    seen.add(`${path} ${name}`);
    const beside = (relative) => join(dirname(path), relative.replace(/\.[jt]s$/, ".d.ts"));
    for (const text of statementsOf(path)) {
      const [, listed, from] = /^(?:import|export) (?:type )?([{*].*) from "(\..*)"/.exec(text) ?? [];
      if (listed?.startsWith("*")) reach(beside(from), listed === "*" ? name : undefined);
      for (const [, own, local = own] of listed?.matchAll(/(\w+)(?: as (\w+))?/g) ?? [])
        if (name ? local === name : text.startsWith("export")) reach(beside(from), own);
      const declared = /^[a-z ]*\b(?:class|interface|type|function|const|enum) (\w+)/.exec(text)?.[1];
      if (!declared || (name && declared !== name)) continue;
      for (const [, word] of text.matchAll(/(?:^ +|[{;] )(?:(?:readonly|get|static|abstract) )*(\w+)/gm))
        members.add(word);
      for (const [, file, word] of text.matchAll(/(?:import\("(\.[^"]*)"\)\.)?\b(\w+)\b(?!\??:|\()/g))
        reach(file ? beside(file) : path, word);
    }
  }
  for (const path of entries) reach(path);
  return members;
}
