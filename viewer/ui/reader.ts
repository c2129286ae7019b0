import { attempt, InputError, quote } from "../input_error.ts";
import { endsOf, type Reading } from "../network/reading.ts";
import { Refusal, RequestError } from "../network/request_error.ts";
import type { Server } from "../network/server.ts";
import { withoutTokens } from "../network/token.ts";
import type { Messages } from "./messages.ts";

/** Something that may hold a place or a palette. */
export type Source = string | File;

/** Acts on a reading. It adds what it could not use to `problems`, or throws an InputError. */
type Use = (reading: Reading, problems: string[], source: Source) => void;

/** A folder, or a file that has gone, fails here and not as if the server had. */
async function bytesOf(source: Source): Promise<Blob> {
  if (typeof source === "string") return new Blob([withoutTokens(source)]);
  try {
    return new Blob([await endsOf(source).arrayBuffer()]);
  } catch {
    throw new InputError("the browser could not read it.");
  }
}

function reasonFor(error: unknown): string {
  if (error instanceof InputError) return error.message;
  if (error instanceof Refusal) return error.reason;
  return `Nothing was read. ${RequestError.from(error).message}`;
}

/** Has the server read what the user brings, and shows the wait, the warnings and any failure. */
export class Reader {
  readonly #server: Server;
  readonly #messages: Messages;

  constructor(server: Server, messages: Messages) {
    this.#server = server;
    this.#messages = messages;
  }

  /** Uses the sources in turn, unless the signal is aborted before all are read. */
  async read(sources: readonly Source[], signal: AbortSignal, use: Use): Promise<void> {
    this.#messages.warn();
    const asked = sources.map(async (source) => ({
      source,
      outcome: await this.#ask(source, signal).catch(reasonFor),
    }));
    const replies = await this.#messages.during("Reading…", Promise.all(asked));
    if (signal.aborted) return;
    const warnings = replies.flatMap(({ source, outcome }) => {
      const problems = typeof outcome === "string" ? [outcome] : [...outcome.warnings];
      if (typeof outcome !== "string") attempt(() => use(outcome, problems, source), problems);
      return problems.map((line) =>
        source instanceof File ? `${quote(source.name)}: ${line}` : line,
      );
    });
    this.#messages.warn(...warnings);
  }

  async #ask(source: Source, signal: AbortSignal): Promise<Reading> {
    const name = source instanceof File ? source.name : undefined;
    return this.#server.read(await bytesOf(source), name, signal);
  }
}
