import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { referencePage } from "../scripts/reference.mjs";
import { dialects } from "../src/dialects/index.ts";
import { passes } from "../src/passes/index.ts";

test("docs/reference.md is what `npm run reference` writes", () => {
  expect(readFileSync("docs/reference.md", "utf8")).toBe(referencePage(dialects, passes));
});
