/** Commas and colons stay as they are, so that colours and curves can be read. */
export function toQuery(fields: object): string {
  return String(new URLSearchParams(Object.entries(fields))).replace(
    /%2C|%3A/g,
    decodeURIComponent,
  );
}

/** A plus is itself, as in 1.5e+00 or a token, and not a space. */
export function fromQuery(query: string): URLSearchParams {
  return new URLSearchParams(query.replaceAll("+", "%2B"));
}
