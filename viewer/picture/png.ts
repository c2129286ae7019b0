// Finds the record in a PNG file. An InputError's message follows the file's name.

import { InputError } from "../input_error.ts";

/** The record comes before the pixels, and has at most 68 KB. The rest is room for other chunks. */
export const HEAD_BYTES = 1 << 20;

const SIGNATURE = "\x89PNG\r\n\x1a\n";
const KEYWORD = "mandel\0";

/** The text of the `mandel` chunk, given the file's first HEAD_BYTES. */
export function findRecord(head: ArrayBuffer): string {
  const size = head.byteLength;
  const ascii = (start: number, length: number): string =>
    String.fromCharCode(...new Uint8Array(head.slice(start, start + length)));
  if (size === 0) throw new InputError("is empty.");
  if (!SIGNATURE.startsWith(ascii(0, SIGNATURE.length))) throw new InputError("is not a PNG file.");

  // A chunk is its length, its type, its data and a checksum.
  for (let at = SIGNATURE.length; at + 8 <= size; ) {
    const type = ascii(at + 4, 4);
    if (type === "IDAT" || type === "IEND") throw foreign();
    const data = at + 8;
    const end = data + new DataView(head).getUint32(at);
    if (type === "tEXt" && end <= size && ascii(data, KEYWORD.length) === KEYWORD) {
      return new TextDecoder().decode(head.slice(data + KEYWORD.length, end));
    }
    at = end + 4;
  }
  throw size < HEAD_BYTES ? new InputError("is cut short.") : foreign();
}

function foreign(): InputError {
  return new InputError("holds no Mandel view. Another program made it, or saved it again.");
}
