// Calls the compiler in a worker, so that the page never waits for it.
import type { Methods, Reply } from "./worker/index.ts";

/** One call at a time: a new one ends the one before, however long that would have taken. */
export class Remote {
  private worker: Worker | undefined;
  private isBusy = false;

  /** A call that is stopped never settles. */
  call<Name extends keyof Methods>(
    method: Name,
    ...args: Parameters<Methods[Name]>
  ): Promise<Awaited<ReturnType<Methods[Name]>>> {
    this.stop();
    this.worker ??= new Worker(new URL("./worker/index.ts", import.meta.url), { type: "module" });
    this.isBusy = true;
    const { worker } = this;
    return new Promise((resolve, reject) => {
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        this.isBusy = false;
        if ("error" in data) reject(new Error(data.error));
        else resolve(data.result as Awaited<ReturnType<Methods[Name]>>);
      };
      worker.onerror = (event) => {
        this.stop();
        reject(new Error(event.message ?? "the compiler could not be loaded"));
      };
      worker.postMessage({ method, args });
    });
  }

  stop(): void {
    if (!this.isBusy) return;
    this.worker?.terminate();
    this.worker = undefined;
    this.isBusy = false;
  }
}
