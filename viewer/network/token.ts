// The token lasts as long as the tab. It leaves the address at once, so that no link can hold it.

import { InputError } from "../input_error.ts";
import { fromQuery } from "./query.ts";

/** People add it to either part of a link, after either separator. */
const TOKEN_FIELD = /(&amp;|[?&#;])token=([^&#\s]*)/gi;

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

export function keptToken(): string {
  try {
    return sessionStorage.getItem(storageKey()) ?? "";
  } catch {
    return "";
  }
}

/** The text without the `token=` of any link in it. */
export function withoutTokens(text: string): string {
  return text.replace(TOKEN_FIELD, (field, separator: string, _, at: number) => {
    const opensPart = separator === "#" || (separator === "?" && text.lastIndexOf("#", at) < 0);
    return opensPart && text[at + field.length] === "&" ? separator : "";
  });
}

/** Moves the address's token, if it has one, into storage. Throws an InputError for a faulty one. */
export function takeToken(): string | undefined {
  const [field] = location.href.matchAll(TOKEN_FIELD);
  if (!field) return undefined;
  history.replaceState(history.state, "", withoutTokens(location.href));
  const token = parseToken(fromQuery(`token=${field[2]}`).get("token") ?? "");
  keepToken(token);
  return token;
}
