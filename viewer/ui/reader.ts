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

interface Question {
  readonly source: Source;
  readonly reply: Promise<Reading>;
}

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
  return `nothing was read. ${RequestError.from(error).message}`;
}

/** The server's messages are clauses, which need a subject and a full stop. */
function sentence(clause: string, source: Source): string {
  const subject = source instanceof File ? quote(source.name) : "This text";
  return `${subject}: ${clause}${clause.endsWith(".") ? "" : "."}`;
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
  read(sources: readonly Source[], signal: AbortSignal, use: Use): Promise<void> {
    const questions = sources.map((source) => ({ source, reply: this.#ask(source, signal) }));
    return this.#deliver(questions, signal, use);
  }

  /** Uses a part of a text if that can be read alone, and otherwise all of it. */
  readPart(part: string, whole: string, signal: AbortSignal, use: Use): Promise<void> {
    const reply = this.#ask(part, signal).catch((error: unknown) =>
      error instanceof Refusal && part !== whole.trim()
        ? this.#ask(whole, signal)
        : Promise.reject(error),
    );
    return this.#deliver([{ source: whole, reply }], signal, use);
  }

  async #deliver(questions: readonly Question[], signal: AbortSignal, use: Use): Promise<void> {
    this.#messages.warn();
    const asked = questions.map(async ({ source, reply }) => ({
      source,
      outcome: await reply.catch(reasonFor),
    }));
    const replies = await this.#messages.during("Reading…", Promise.all(asked));
    if (signal.aborted) return;
    const warnings = replies.flatMap(({ source, outcome }) => {
      const problems = typeof outcome === "string" ? [outcome] : [...outcome.warnings];
      if (typeof outcome !== "string") attempt(() => use(outcome, problems, source), problems);
      return problems.map((problem) => sentence(problem, source));
    });
    this.#messages.warn(...warnings);
  }

  async #ask(source: Source, signal: AbortSignal): Promise<Reading> {
    const name = source instanceof File ? source.name : undefined;
    return this.#server.read(await bytesOf(source), name, signal);
  }
}
