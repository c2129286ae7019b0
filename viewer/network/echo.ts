// An older server ignores the keys that it does not know, and answers for the upright Mandelbrot set.

import { PLAIN } from "../geometry/fractal.ts";
import { RequestError } from "./request_error.ts";

const NEWER_KEYS = [...Object.keys(PLAIN), "transform", "rotate"];
/** A PNG's record is plain JSON near its start, and hardly longer than the URL that asked for it. */
const RECORD_BYTES = 128 << 10;

/** Throws unless the reply names each of these keys. */
export function checkEcho(keys: readonly string[], json: string): void {
  const missing = keys.find((key) => !json.includes(`"${key}":`));
  if (missing) throw new RequestError(`The server is too old to know the option ${missing}.`);
}

/** Throws unless the PNG's record has each newer key of the query that asked for it. */
export async function checkPicture(picture: Blob, query: object): Promise<void> {
  const keys = NEWER_KEYS.filter((key) => key in query);
  if (keys.length > 0) checkEcho(keys, await picture.slice(0, RECORD_BYTES).text());
}
