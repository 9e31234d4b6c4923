// Times `compile()` in headless Chromium, which is `$CHROMIUM` or Debian's.
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { inTurn, pathOf, short } from "./support.mjs";
import { kernelsIn, summary, timeWarm } from "./warm.mjs";

export const title = "compile() in Chromium";
export const CASES = { wgsl: "wgsl" };

/** Only an isolated page has a clock that is finer than 0.1 ms. Its request is answered here, so nothing need listen. */
const PAGE = {
  url: "http://localhost/",
  contentType: "text/html",
  headers: { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" },
};

async function open(browser) {
  const { url, ...response } = PAGE;
  const bundle = await build({
    entryPoints: [pathOf("dist/index.js")],
    bundle: true,
    globalName: "narrowc",
    write: false,
  });
  const page = await browser.newPage();
  await page.route("**", (route) => route.fulfill(response));
  await page.goto(url);
  await page.addScriptTag({ content: `${bundle.outputFiles[0].text}\n${timeWarm}` });
  return page;
}

/** Runs in the page. */
function measure({ kernels, target }) {
  const { compile } = globalThis.narrowc;
  const start = performance.now();
  compile(kernels[0].text, { target, file: kernels[0].file });
  return { first: performance.now() - start, times: timeWarm(compile, kernels, target) };
}

export async function run(cases, options) {
  const kernels = kernelsIn(options.kernels);
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
  try {
    return await inTurn(cases, async ([name, target]) => {
      const page = await open(browser);
      const { first, times } = await page.evaluate(measure, { kernels, target });
      return [name, { ...summary(times), "first call ms": short(first) }];
    });
  } finally {
    await browser.close();
  }
}
