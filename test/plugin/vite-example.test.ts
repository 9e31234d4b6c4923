import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, createServer, preview } from "vite";
import { expect, onTestFinished } from "vitest";
import { openPage } from "../support/browser.ts";
import { project, typeCheck } from "../support/project.ts";
import { attempt, testWith } from "../support/tools.ts";

const LOOPBACK = { host: "127.0.0.1", port: 0 };

function example() {
  const root = project();
  cpSync("examples/vite", root, { recursive: true, filter: (path) => !path.endsWith("node_modules") });
  return { root, logLevel: "silent", server: LOOPBACK, preview: LOOPBACK };
}

function hashes(lastShift) {
  return [1n, 2n, 3n, 4n].map((value) => {
    let x = BigInt.asUintN(64, value + 0x9e3779b97f4a7c15n);
    x = BigInt.asUintN(64, (x ^ (x >> 30n)) * 0xbf58476d1ce4e5b9n);
    x = BigInt.asUintN(64, (x ^ (x >> 27n)) * 0x94d049bb133111ebn);
    return x ^ (x >> lastShift);
  });
}

const shows = (page, values) => page.locator("#hashes", { hasText: values.join(" ") }).waitFor();

testWith("chromium", "clang")("the built example computes on WebGPU, and its types check", async () => {
  const config = example();
  await build(config);
  const server = await preview(config);
  onTestFinished(() => server.close());
  await shows(await openPage(server.resolvedUrls.local[0]), hashes(31n));
  expect(attempt(typeCheck(config.root))).toMatchObject({ stdout: "", status: 0 });
});

testWith("chromium", "clang")("the dev server shows errors in its overlay, and follows a header", async () => {
  const config = example();
  const header = join(config.root, "src/mix.h");
  const original = readFileSync(header, "utf8");
  const shiftBy = (amount) => writeFileSync(header, original.replace(">> 31", `>> ${amount}`));
  shiftBy("first");
  const server = await (await createServer(config)).listen();
  onTestFinished(() => server.close());
  const page = await openPage(server.resolvedUrls.local[0]);
  const overlay = (text) => page.locator("vite-error-overlay .message-body", { hasText: text }).waitFor();
  await overlay(/mix\.h:5:20: error: use of undeclared identifier 'first'/);
  shiftBy(31);
  await shows(page, hashes(31n));
  shiftBy(7);
  await shows(page, hashes(7n));
  shiftBy("second");
  await overlay("'second'");
});
