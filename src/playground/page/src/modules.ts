// The two builds of pyasm. The small one serves until the full one is there; see `parts.rs`.

import fullAddress from "../built/full.wasm.gzip?url";
import smallAddress from "../built/small.wasm.gzip?url";
import { byId } from "./dom";

/** The page unpacks them itself, so no server has to compress, or to know the type of a `.wasm` file. */
async function download(address: string): Promise<WebAssembly.Module> {
  try {
    const unpacked = (await fetch(address)).body?.pipeThrough(new DecompressionStream("gzip"));
    return await WebAssembly.compile(await new Response(unpacked).arrayBuffer());
  } catch (error) {
    throw new Error(`A part of the page could not be loaded. Is the connection down? (${error})`);
  }
}

/** A function that downloads a module once, and again only after a failure. */
function downloader(address: string): () => Promise<WebAssembly.Module> {
  let module: Promise<WebAssembly.Module> | undefined;
  return () => {
    module ??= download(address).catch((error) => {
      module = undefined;
      throw error;
    });
    return module;
  };
}

const [small, full] = [downloader(smallAddress), downloader(fullAddress)];
let hasFull = false;

export function bestModule(): Promise<WebAssembly.Module> {
  return hasFull ? full() : small();
}

export async function fetchFullModule() {
  await full();
  hasFull = true;
}

/** The same for a user who has to wait. */
export async function awaitFullModule() {
  byId("loading").hidden = hasFull;
  await fetchFullModule().finally(() => {
    byId("loading").hidden = true;
  });
}
