// A program in the fragment of a link, which a browser sends to no server.

import { fromBase64, toBase64 } from "./base64";
import { MAX_FILE_SIZE } from "./limits";
import type { Document } from "./protocol";

export async function linkTo({ name, text }: Document): Promise<string> {
  const bytes = new Blob([text]);
  if (bytes.size > MAX_FILE_SIZE) throw new Error("This program is too large for a link.");
  const packed = await new Response(bytes.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const code = toBase64(new Uint8Array(packed)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`#${new URLSearchParams({ name, code })}`, location.href).href;
}

export async function documentIn(fragment: string): Promise<Document | undefined> {
  const fields = new URLSearchParams(fragment.slice(1));
  const code = fields.get("code");
  if (code === null) return undefined;
  let size = 0;
  const limited = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MAX_FILE_SIZE) throw new Error();
      output.enqueue(chunk);
    },
  });
  try {
    const packed = new Blob([fromBase64(code.replaceAll("-", "+").replaceAll("_", "/"))]);
    const unpacked = packed.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limited);
    return { name: fields.get("name") || "shared.pyasm", text: await new Response(unpacked).text() };
  } catch {
    const cause = size > MAX_FILE_SIZE ? `holds more than ${MAX_FILE_SIZE >> 20} MiB` : "is damaged or cut short";
    throw new Error(`The link ${cause}.`);
  }
}
