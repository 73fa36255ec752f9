// Runs the WebAssembly module off the page's thread. The first message is the module, and each further one a request.

import type { Reply } from "./protocol";

/** See `exports.rs`. */
interface Exports {
  memory: WebAssembly.Memory;
  buffer(length: number): number;
  answer(): number;
  do_work(work: number): void;
}

/** JavaScript Promise Integration: each call of a `promising` export runs on a new stack. Not every browser has it. */
const { promising = (callee) => callee, Suspending } = WebAssembly as {
  promising?: <Result>(callee: (...numbers: number[]) => Result) => (...numbers: number[]) => Result | Promise<Result>;
  Suspending?: new (callee: (work: number) => unknown) => (work: number) => void;
};

class NeedsFullModule extends Error {}

function instantiate(module: WebAssembly.Module): Exports {
  const onNewStack = (work: number) => doWork(work);
  const page = {
    now: () => performance.timeOrigin + performance.now(),
    random_byte: () => crypto.getRandomValues(new Uint8Array(1))[0],
    needs_full_module: () => {
      throw new NeedsFullModule();
    },
    work_on_new_stack: Suspending ? new Suspending(onNewStack) : onNewStack,
  };
  const pyasm = new WebAssembly.Instance(module, { page }).exports as unknown as Exports;
  const doWork = promising(pyasm.do_work);
  return pyasm;
}

async function exchange(pyasm: Exports, request: object): Promise<Reply> {
  // Memory may grow in each call, so it is looked at only afterwards.
  const buffer = (length: number) => {
    const address = pyasm.buffer(length) >>> 0;
    return new Uint8Array(pyasm.memory.buffer, address, length);
  };
  try {
    const bytes = new TextEncoder().encode(JSON.stringify(request));
    buffer(bytes.length).set(bytes);
    return JSON.parse(new TextDecoder().decode(buffer(await promising(pyasm.answer)())));
  } catch (error) {
    if (error instanceof NeedsFullModule) return { needsFullModule: true };
    const isTooDeep = error instanceof Error && /call stack|recursion/.test(error.message);
    return {
      crash: isTooDeep
        ? "This nests or recurses too deeply for the browser's stack."
        : `This is more than the browser build can do (${error}).`,
    };
  }
}

self.onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>) => {
  const pyasm = instantiate(module);
  self.onmessage = async ({ data: request }) => self.postMessage(await exchange(pyasm, request));
};
