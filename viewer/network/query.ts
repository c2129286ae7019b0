/** Commas stay as they are, so that a list of colours can be read. */
export function toQuery(fields: object): string {
  return String(new URLSearchParams(Object.entries(fields))).replaceAll("%2C", ",");
}

/** A plus is itself, as in 1.5e+00 or a token, and not a space. */
export function fromQuery(query: string): URLSearchParams {
  return new URLSearchParams(query.replaceAll("+", "%2B"));
}
