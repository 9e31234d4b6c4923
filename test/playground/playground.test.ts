import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, preview } from "vite";
import { afterAll, expect, test } from "vitest";
import { BLANK, fromFragment, toFragment } from "../../playground/src/state.ts";
import { openPage } from "../support/browser.ts";
import { testWith } from "../support/tools.ts";

const inBrowser = testWith("chromium");
const outDir = mkdtempSync(join(tmpdir(), "narrowc-"));
const config = { root: "playground", logLevel: "error", build: { outDir }, preview: { host: "127.0.0.1", port: 0 } };
let serving: ReturnType<typeof preview> | undefined;

afterAll(async () => {
  await (await serving)?.close();
  rmSync(outDir, { recursive: true });
});

const settled = (page) => page.waitForSelector("body[aria-busy=false]");
const choose = (page, name) => page.getByRole("radio", { name }).last().check();
const column = (page, n) => page.locator(`#results td:nth-child(${n + 2})`).allTextContents();

async function open(state = undefined, options = {}) {
  serving ??= build(config).then(() => preview(config));
  const page = await openPage((await serving).resolvedUrls.local[0] + (state ? toFragment(state) : ""), options);
  await settled(page);
  return page;
}

async function pick(page, example) {
  await page.selectOption("#example", { label: await page.locator("option", { hasText: example }).textContent() });
  await settled(page);
}

/** Gives the runtime that was used. */
async function run(page) {
  await page.click("#run");
  await page.locator("#run", { hasText: "Run" }).waitFor();
  expect(await page.locator("#results .error").allTextContents()).toEqual([]);
  return (await page.textContent("#ran")).split(" ")[0];
}

const factorial = (n) => (n ? BigInt(n) * factorial(n - 1) : 1n);

inBrowser("256-bit factorials are right on WebGPU and in the interpreter", async () => {
  const page = await open();
  const expected = Array.from({ length: 58 }, (_, n) => String(factorial(n)));
  expect(await run(page)).toBe("WebGPU");
  expect(await column(page, 0)).toEqual(expected);
  await page.selectOption("#runtime", "interpreter");
  expect(await run(page)).toBe("Interpreter");
  expect(await column(page, 0)).toEqual(expected);
});

inBrowser("every example compiles, and both runtimes give it the same results", async () => {
  const page = await open();
  for (const example of await page.locator("#example option").allTextContents()) {
    await pick(page, example);
    expect(await page.textContent("#status")).toContain("Compiled in");
    const isImage = example.includes("Mandelbrot");
    if (isImage) {
      await page.getByLabel("Invocations").fill("16,8");
      await page.getByLabel("steps").fill("u32[128]");
    }
    const results = [];
    for (const runtime of ["auto", "interpreter"]) {
      await page.selectOption("#runtime", runtime);
      await run(page);
      results.push(
        await (isImage
          ? page.locator("canvas").evaluate((canvas) => canvas.toDataURL())
          : page.textContent("#results")),
      );
    }
    expect(results[0]).toBe(results[1]);
  }
});

inBrowser("it shows differences, graphs and other targets", async () => {
  const page = await open();
  await pick(page, "two entries");
  await choose(page, "Graph");
  await page.waitForSelector("#graph svg");
  expect([await page.locator("#graph .block").count(), await page.locator("#graph .edge").count()]).toEqual([4, 6]);
  await choose(page, "Passes");
  await choose(page, "lift-llvm");
  await page.locator(".cm-deletedChunk", { hasText: "llvm.mul" }).waitFor();
  await page.locator(".cm-changedLine", { hasText: "arith.muli" }).waitFor();
  await choose(page, "Output");
  await choose(page, "Vulkan");
  await settled(page);
  expect(await page.textContent("#code")).toContain("OpCapability Shader");
  expect(await page.textContent("#status")).toContain("i64 is emulated");
  await page.getByLabel("int64").check();
  await settled(page);
  expect(await page.textContent("#code")).toContain("OpCapability Int64");
  expect(await page.textContent("#status")).not.toContain("emulated");
});

inBrowser("an error shows in the editor, and a link restores it all", async () => {
  const page = await open(undefined, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.getByRole("textbox", { name: "Input" }).fill("// größe\nfunc.func @f() {\n  return %nothing : i32\n}");
  await page.waitForSelector(".inline-error");
  expect(await page.textContent(".cm-lintRange-error")).toBe("%nothing");
  await page.getByLabel("float16").check();
  await page.click("#share");
  await page.locator("#share", { hasText: "Copied" }).waitFor();
  const restored = await openPage(await page.evaluate(() => navigator.clipboard.readText()));
  await settled(restored);
  expect(await restored.textContent("#source")).toContain("größe");
  expect(await restored.textContent("#status")).toMatch(/^3:10 /);
  expect(await restored.getByLabel("float16").isChecked()).toBe(true);
});

inBrowser("names that hold markup stay text, and an endless run can be stopped", async () => {
  const name = "<img src=x class=planted>";
  const source = `
    define spir_kernel void @"${name}"(ptr addrspace(1) %"${name}", i1 %spin) {
      br label %loop
    loop:
      store volatile i32 7, ptr addrspace(1) %"${name}"
      br i1 %spin, label %loop, label %done
    done:
      ret void
    }`;
  const page = await open({ ...BLANK, source, view: "graph", args: ["u32[1]", "u1:0"] });
  await run(page);
  expect(await column(page, 0)).toEqual(["7"]);
  for (const part of ["#entry", "#function", "#launch", "#results"])
    expect(await page.textContent(part)).toContain(name);
  expect(await page.locator(".planted").count()).toBe(0);
  await page.selectOption("#runtime", "interpreter");
  await page.getByLabel("spin").fill("u1:1");
  await page.click("#run");
  await page.getByRole("button", { name: "Stop" }).click();
  await page.getByLabel("spin").fill("u1:0");
  expect(await run(page)).toBe("Interpreter");
});

test("a damaged link keeps what is sound", () => {
  const fragment = toFragment({ ...BLANK, source: "kept", target: "metal", args: [1], pass: -1 });
  expect(fromFragment(fragment)).toEqual({ ...BLANK, source: "kept" });
  for (const broken of ["", "#", "#%%%", fragment.slice(0, 20)]) expect(fromFragment(broken)).toBeUndefined();
});
