// The page's end of a worker.

import moduleAddress from "@built/pyasm_playground.wasm?url";
import { PATIENCE_SECONDS } from "./limits";
import type { Reply, Requests } from "./protocol";

// Streaming would need a server that knows the type of a `.wasm` file.
const module = fetch(moduleAddress).then(async (response) => WebAssembly.compile(await response.arrayBuffer()));

/** Takes one request at a time. A worker that crashes or takes too long is replaced. */
export class Client {
  private worker: Worker | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  /** Fails with a message for the user. */
  ask<Kind extends keyof Requests>(kind: Kind, fields: Requests[Kind][0]): Promise<Requests[Kind][1]> {
    const answer = this.queue.then(() => this.exchange({ kind, ...fields }));
    this.queue = answer.catch(() => {});
    return answer as Promise<Requests[Kind][1]>;
  }

  private async exchange(request: object): Promise<unknown> {
    const worker = this.worker ?? (await this.start());
    let timer: number | undefined;
    const reply = await new Promise<Reply>((resolve) => {
      const late = `This was stopped after ${PATIENCE_SECONDS} seconds.`;
      timer = setTimeout(() => resolve({ crash: late }), PATIENCE_SECONDS * 1000);
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = () => resolve({ crash: "The browser could not start the worker." });
      worker.postMessage(request);
    });
    clearTimeout(timer);
    if ("crash" in reply) {
      worker.terminate();
      this.worker = undefined;
      throw new Error(reply.crash);
    }
    if ("error" in reply) throw new Error(reply.error);
    return reply.value;
  }

  private async start(): Promise<Worker> {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.postMessage(await module);
    this.worker = worker;
    return worker;
  }
}

/** A function that starts `work`. However often it is called meanwhile, `work` then runs just once more. */
export function coalesced(work: () => Promise<void>): () => Promise<void> {
  let isDue = false;
  let running: Promise<void> | undefined;
  const drain = async () => {
    while (isDue) {
      isDue = false;
      await work();
    }
  };
  return () => {
    isDue = true;
    running ??= drain().finally(() => {
      running = undefined;
    });
    return running;
  };
}
