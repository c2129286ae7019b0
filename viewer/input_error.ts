/** The start of a person's text, for a message. */
export const quote = (text: string): string =>
  `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;

/** A fault in something that a person typed, linked or opened. Its message is meant for them. */
export class InputError extends Error {
  /** For example: `radius must be greater than 0, not “-1”.` */
  static about(field: string, rule: string, text: string): InputError {
    return new InputError(`${field} must be ${rule}, not ${quote(text)}.`);
  }
}

/** Undefined if the input is faulty. The reason then joins `problems`. */
export function attempt<T>(read: () => T, problems: string[]): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    problems.push(error.message);
    return undefined;
  }
}
