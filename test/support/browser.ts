// Drives pages in headless Chromium, whose WebGPU runs on SwiftShader.
import { chromium } from "playwright-core";
import { afterAll, onTestFinished } from "vitest";
import { pathOf } from "./tools.ts";

const FLAGS = ["--enable-unsafe-webgpu", "--disable-quic"];

let launched: ReturnType<typeof chromium.launch> | undefined;

afterAll(async () => (await launched)?.close());

/** A page that lasts as long as the test, which fails if a script on it throws. */
export async function openPage(url, options = {}) {
  // Chromium brings its own driver.
  const { VK_ICD_FILENAMES, ...env } = process.env;
  launched ??= chromium.launch({ executablePath: pathOf("chromium"), args: FLAGS, env });
  const page = await (await launched).newPage(options);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  page.setDefaultTimeout(60_000);
  onTestFinished(async () => {
    await page.close();
    if (errors.length) throw errors[0];
  });
  await page.goto(url);
  return page;
}
