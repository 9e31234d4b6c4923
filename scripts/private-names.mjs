// Finds the names of private members that the library's build can shorten, which users' minifiers cannot.
import { readdirSync, readFileSync } from "node:fs";

/** Matches each name that is reached only as `this.name`, and only in files that declare it private. */
export function privateNames() {
  const files = readdirSync("src", { recursive: true }).filter((name) => name.endsWith(".ts"));
  const [declared, exposed] = [new Set(), new Set()];
  for (const text of files.map((name) => readFileSync(`src/${name}`, "utf8"))) {
    const own = new Set([...text.matchAll(/\bprivate (?:readonly |static |get )*(\w{4,})/g)].map(([, name]) => name));
    for (const name of own) declared.add(name);
    // A word may be a property wherever it stands, so any mention in another file counts.
    for (const [word] of text.replace(/\/\/.*|\/\*.*?\*\//g, "").matchAll(/\w+/g))
      if (!own.has(word)) exposed.add(word);
    for (const [, member, key, quoted] of text.matchAll(/(?<!this|\.\.)\.(\w+)|[{,]\s*(\w+)\??:|"(\w+)"/g))
      exposed.add(member ?? key ?? quoted);
  }
  return new RegExp(`^(${[...declared].filter((name) => !exposed.has(name)).join("|")})$`);
}
