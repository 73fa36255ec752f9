// The page's end of a worker.

import { PATIENCE_SECONDS } from "./limits";
import { awaitFullModule, bestModule } from "./modules";
import type { Reply, Requests } from "./protocol";

type Request = { kind: keyof Requests };

/** The requests that go on with the run that `load` begins. */
const OF_A_RUN: Request["kind"][] = ["scout", "move", "typeIn"];

/** Takes one request at a time. A worker that crashes, takes too long or needs the full module is replaced. */
export class Client {
  private worker: Worker | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  /** What brings a new worker to the same step. A program in the small module has no clock or random numbers. */
  private history: Request[] = [];

  /** Fails with a message for the user. */
  ask<Kind extends keyof Requests>(kind: Kind, fields: Requests[Kind][0]): Promise<Requests[Kind][1]> {
    const answer = this.queue.then(() => this.answer({ kind, ...fields }));
    this.queue = answer.catch(() => {});
    return answer as Promise<Requests[Kind][1]>;
  }

  private async answer(request: Request): Promise<unknown> {
    if (request.kind === "load") this.history = [];
    let reply = await this.exchange(request);
    if ("needsFullModule" in reply) {
      await awaitFullModule();
      for (const earlier of this.history) await this.exchange(earlier);
      reply = await this.exchange(request);
    }
    if ("needsFullModule" in reply) throw new Error("The page was built without its full module.");
    if (!("value" in reply)) throw new Error("error" in reply ? reply.error : reply.crash);
    if (request.kind === "load" || OF_A_RUN.includes(request.kind)) this.history.push(request);
    return reply.value;
  }

  private async exchange(request: Request): Promise<Reply> {
    this.worker ??= await startWorker();
    const { worker } = this;
    let timer: number | undefined;
    const reply = await new Promise<Reply>((resolve) => {
      const late = `This was stopped after ${PATIENCE_SECONDS} seconds.`;
      timer = setTimeout(() => resolve({ crash: late }), PATIENCE_SECONDS * 1000);
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = () => resolve({ crash: "The browser could not start the worker." });
      worker.postMessage(request);
    });
    clearTimeout(timer);
    if ("crash" in reply || "needsFullModule" in reply) {
      worker.terminate();
      this.worker = undefined;
    }
    return reply;
  }
}

async function startWorker(): Promise<Worker> {
  const module = await bestModule();
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  worker.postMessage(module);
  return worker;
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
