// Runs the WebAssembly module off the page's thread. The first message is the module, and each further one a request.

import type { Reply } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  buffer(length: number): number;
  answer(): number;
}

const page = {
  now: () => performance.timeOrigin + performance.now(),
  random_byte: () => crypto.getRandomValues(new Uint8Array(1))[0],
};

function exchange(pyasm: Exports, request: object): Reply {
  // Memory may grow in each call, so it is looked at only afterwards.
  const buffer = (length: number) => {
    const address = pyasm.buffer(length) >>> 0;
    return new Uint8Array(pyasm.memory.buffer, address, length);
  };
  try {
    const bytes = new TextEncoder().encode(JSON.stringify(request));
    buffer(bytes.length).set(bytes);
    return JSON.parse(new TextDecoder().decode(buffer(pyasm.answer())));
  } catch (error) {
    const isTooDeep = error instanceof Error && /call stack|recursion/.test(error.message);
    return {
      crash: isTooDeep
        ? "This nests or recurses too deeply for the browser's stack."
        : `This is more than the browser build can do (${error}).`,
    };
  }
}

self.onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>) => {
  const pyasm = new WebAssembly.Instance(module, { page }).exports as unknown as Exports;
  self.onmessage = ({ data: request }) => self.postMessage(exchange(pyasm, request));
};
