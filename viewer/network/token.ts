// The token lasts as long as the tab. It leaves the address at once, so that no link can hold it.

import { InputError } from "../input_error.ts";
import { fromQuery } from "./query.ts";

/** Servers on different paths of one host have tokens of their own. */
const storageKey = (): string => `mandel-token:${location.pathname}`;

/** The message of a fault never shows the text. */
export function parseToken(text: string): string {
  const token = text.trim().replace(/^Bearer\s+/i, "");
  if (/^[!-~]+$/.test(token)) return token;
  throw new InputError("A token has only ASCII letters, digits and punctuation, and no spaces.");
}

export function keepToken(token: string): void {
  try {
    sessionStorage.setItem(storageKey(), token);
  } catch {
    // Where storage is blocked, a reload asks for the token again.
  }
}

function keptToken(): string {
  try {
    return sessionStorage.getItem(storageKey()) ?? "";
  } catch {
    return "";
  }
}

/** The token of `?token=`, else the one kept, else nothing. Throws an InputError for a faulty one. */
export function takeToken(): string {
  const given = fromQuery(location.search).get("token");
  if (given === null) return keptToken();
  const address = new URL(location.href);
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
  const token = parseToken(given);
  keepToken(token);
  return token;
}
