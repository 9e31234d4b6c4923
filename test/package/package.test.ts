import { createContext, runInContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { publint } from "publint";
import { expect, test } from "vitest";

/** All of an entry point, as a user's bundler gives it to a browser. Any use of Node fails the build. */
async function bundled(entry, options = {}) {
  const stdin = { contents: `export * from "${entry}";`, resolveDir: "." };
  const common = { stdin, bundle: true, minify: true, write: false, platform: "browser", logLevel: "error" };
  return (await build({ ...common, format: "esm", ...options })).outputFiles[0].text;
}

test.each([
  ["narrowc", 250_000],
  ["narrowc/webgpu", 5_000],
])("%s is at most %d bytes gzipped", async (entry, limit) => {
  expect(gzipSync(await bundled(entry), { level: 9 }).length).toBeLessThanOrEqual(limit);
});

test.each(["narrowc", "narrowc/tools", "narrowc/webgpu"])(
  "importing %s needs no host and sets no global",
  async (entry) => {
    const context = createContext({ TextDecoder, TextEncoder });
    runInContext(await bundled(entry, { format: "iife", globalName: "library" }), context);
    expect(Object.keys(context)).toEqual(["TextDecoder", "TextEncoder", "library"]);
  },
);

test("publint finds nothing", async () => {
  // Packing would build again, under the other tests. scripts/check-install.sh lints the tarball.
  expect((await publint({ pack: false, strict: true })).messages).toEqual([]);
});
