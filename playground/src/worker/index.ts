// The worker: answers each message with one of these methods.
import { compileSource, trace } from "./compile.ts";
import { graph } from "./graph.ts";
import { run } from "./run.ts";

const methods = { compile: compileSource, trace, graph, run };

export type Methods = typeof methods;
export type Reply = { readonly result: unknown } | { readonly error: string };

addEventListener("message", async ({ data }: MessageEvent<{ method: keyof Methods; args: unknown[] }>) => {
  try {
    postMessage({ result: await Reflect.apply(methods[data.method], undefined, data.args) } satisfies Reply);
  } catch (error) {
    postMessage({ error: (error as Error).message } satisfies Reply);
  }
});
