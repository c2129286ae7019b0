// What all requests share: the token, and patience with a busy server.

import { toQuery } from "./query.ts";
import { errorFrom, retryDelayMs } from "./request_error.ts";

/** With the least waits, they span about 12 s. */
const MAX_RETRIES = 5;

/** Asks the user for a token. `refused` is the one that the server turned down, or empty. */
export type AskForToken = (refused: string) => Promise<string>;

/** Ends as `promise` does, or fails as soon as the signal is aborted. */
function unlessAborted<T>(promise: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
    promise.then(resolve, reject);
  });
}

export class Connection {
  readonly #askForToken: AskForToken;
  #token: string;
  /** The question in progress. All refused requests wait for the one answer. */
  #asking: Promise<void> | undefined;

  /** An empty token is none. */
  constructor(token: string, askForToken: AskForToken) {
    this.#token = token;
    this.#askForToken = askForToken;
  }

  /** The server's reply, which is never a 401: the request waits until the token is right. */
  async get(path: string, query: object, signal?: AbortSignal, watch?: string): Promise<Response> {
    const search = toQuery(query);
    for (;;) {
      const token = this.#token;
      // In a header, the token stays out of the logs of proxies.
      const headers = {
        ...(token && { Authorization: `Bearer ${token}` }),
        ...(watch && { "Mandel-Watch": watch }),
      };
      const response = await fetch(search ? `${path}?${search}` : path, {
        headers,
        signal: signal ?? null,
      });
      if (response.status !== 401) return response;
      if (token === this.#token) this.#asking ??= this.#renewToken();
      if (this.#asking) await unlessAborted(this.#asking, signal);
    }
  }

  /** The same, but tries again a few times while the server is busy and says when to return. */
  async getWhenFree(
    path: string,
    query: object,
    signal?: AbortSignal,
    watch?: string,
  ): Promise<Response> {
    for (let failures = 1; ; failures++) {
      const response = await this.get(path, query, signal, watch);
      const isBusy = response.status === 503 && response.headers.has("Retry-After");
      if (!isBusy || failures > MAX_RETRIES) return response;
      const delayMs = retryDelayMs(await errorFrom(response), failures);
      await unlessAborted(new Promise((resolve) => setTimeout(resolve, delayMs)), signal);
    }
  }

  async #renewToken(): Promise<void> {
    this.#token = await this.#askForToken(this.#token);
    this.#asking = undefined;
  }
}
