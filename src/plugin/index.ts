// `narrowc/plugin`: lets Vite, esbuild, Rollup and webpack import kernels from their source files.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { createUnplugin, type UnpluginInstance, type UnpluginMessage } from "unplugin";
import type { CompileOptions } from "../api/compile.ts";
import { type ClangOptions, compileFile, RuntimeError } from "../runtime/node.ts";
import { CompileError, UsageError } from "../support/diagnostic.ts";
import { declarationsFor, LAUNCHER, moduleFor } from "./generate.ts";

export interface PluginOptions
  extends Pick<CompileOptions, "features" | "saturateFp8" | "maxGrowth">,
    Pick<ClangOptions, "define" | "include" | "optimize"> {
  /** The plain functions to emit for your own shaders, by the name of their file: `{ "siphash.c": ["siphash"] }`. */
  readonly exports?: Readonly<Record<string, readonly string[]>>;
  /** Whether to write `hash.cl.d.ts` beside `hash.cl`. The default is true. */
  readonly declarations?: boolean;
}

/** An id with a query, such as `hash.cl?raw`, is left to the bundler. */
const SOURCES = /^[^\0?]*\.(cl|c|ll|mlir)$/;
const DEPENDENCIES = /[\\/]node_modules[\\/]/;

/** An equal file is left alone, so that no watcher wakes. */
function update(path: string, text: string): void {
  if (!existsSync(path) || readFileSync(path, "utf8") !== text) writeFileSync(path, text);
}

function translate(path: string, options: PluginOptions, onInclude: (header: string) => void): string {
  const exports = options.exports?.[basename(path)];
  const compiled = compileFile(path, { ...options, target: "wgsl", exports, onInclude });
  if (options.declarations !== false && !DEPENDENCIES.test(path))
    update(`${path}.d.ts`, declarationsFor(compiled.reflection));
  return moduleFor(compiled);
}

/** A fault of the user's is shown without a stack. Bundlers count columns from 0. */
function messageFor(error: unknown, id: string): UnpluginMessage {
  if (error instanceof RuntimeError || error instanceof UsageError) return { id, message: error.message, stack: "" };
  if (!(error instanceof CompileError)) throw error;
  const { file, line, column } = error.diagnostics[0];
  return { id, message: error.message, stack: "", loc: line ? { file, line, column: column - 1 } : undefined };
}

const plugin: UnpluginInstance<PluginOptions | undefined, false> = createUnplugin((options = {}) => {
  /** Vite keeps no record of the headers of a file that has never compiled. */
  const headersOfFailures = new Set<string>();
  return {
    name: "narrowc",
    load: {
      filter: { id: SOURCES },
      handler(id) {
        const headers: string[] = [];
        try {
          return translate(id, options, (header) => headers.push(resolve(header)));
        } catch (error) {
          for (const header of headers) headersOfFailures.add(header);
          this.error(messageFor(error, id));
          // esbuild and webpack go on after an error, and would read the source as JavaScript.
          return "";
        } finally {
          for (const file of [id, ...headers]) this.addWatchFile(file);
        }
      },
    },
    esbuild: { onLoadFilter: /\.(cl|c|ll|mlir)$/, loader: "js" },
    vite: {
      // Vite's scan for dependencies does not see generated imports.
      config: () => ({ optimizeDeps: { include: [LAUNCHER] } }),
      handleHotUpdate({ file, server }) {
        if (headersOfFailures.delete(resolve(file))) server.ws.send({ type: "full-reload" });
      },
    },
  };
});

export default plugin;
