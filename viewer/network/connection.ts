// What all requests share: the token, patience with a busy server, and the watch for a dead one.

import { toQuery } from "./query.ts";
import { errorFrom, type RequestError, retryDelayMs } from "./request_error.ts";
import { delay, unlessAborted } from "./waiting.ts";
import { Watchdog } from "./watchdog.ts";

/** With the least waits, they span about 12 s. */
const MAX_RETRIES = 5;

/** Asks the user for a token. `refused` is the one that the server turned down, or empty. */
export type AskForToken = (refused: string) => Promise<string>;

export interface HttpRequest {
  readonly path: string;
  readonly query?: object;
  /** It makes the request a POST. */
  readonly body?: Blob;
  /** The name by which `progress.json` knows the request. */
  readonly watch?: string | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Whether it fails at once if the server is busy, for a caller that paces its own retries. */
  readonly impatient?: boolean;
}

/** A request is either answered, or to be sent again after a wait. */
type Outcome<T> = { readonly answer: T } | { readonly wait: Promise<void> | undefined };

export class Connection {
  readonly #askForToken: AskForToken;
  readonly #watchdog: Watchdog;
  #token: string;
  /** The question in progress. All refused requests wait for the one answer. */
  #asking: Promise<void> | undefined;

  /** An empty token is none. `report` is told when the server goes away, and when it is back. */
  constructor(
    token: string,
    askForToken: AskForToken,
    report: (trouble: RequestError | undefined) => void,
  ) {
    this.#token = token;
    this.#askForToken = askForToken;
    // Browsers keep other connections for requests without cookies, so slow renders cannot hold it up.
    const apart = { credentials: "omit", redirect: "manual", method: "HEAD" } as const;
    this.#watchdog = new Watchdog(
      (signal) => this.#fetch({ path: "info.json" }, { ...apart, signal }),
      report,
    );
  }

  useToken(token: string): void {
    this.#token = token;
  }

  /**
   * What `read` makes of the reply. That is never a 401: the request waits until the token is right.
   * It is also sent again a few times while the server is busy and says when to return.
   */
  async send<T>(request: HttpRequest, read: (response: Response) => Promise<T>): Promise<T> {
    let failures = 0;
    for (;;) {
      const token = this.#token;
      const judge = async (response: Response): Promise<Outcome<T>> => {
        if (response.status === 401) return { wait: this.#replaceToken(token) };
        const isBusy = response.status === 503 && response.headers.has("Retry-After");
        if (!isBusy || request.impatient || ++failures > MAX_RETRIES) {
          return { answer: await read(response) };
        }
        return { wait: delay(retryDelayMs(await errorFrom(response), failures)) };
      };
      const send = (signal: AbortSignal): Promise<Response> => this.#fetch(request, { signal });
      const outcome = await this.#watchdog.guard(send, judge, request.signal);
      if ("answer" in outcome) return outcome.answer;
      if (outcome.wait) await unlessAborted(outcome.wait, request.signal);
    }
  }

  #fetch({ path, query = {}, body, watch }: HttpRequest, init: RequestInit): Promise<Response> {
    const search = toQuery(query);
    // In a header, the token stays out of the logs of proxies.
    const headers = {
      ...(this.#token && { Authorization: `Bearer ${this.#token}` }),
      ...(watch && { "Mandel-Watch": watch }),
    };
    return fetch(search ? `${path}?${search}` : path, {
      headers,
      ...(body && { method: "POST", body }),
      ...init,
    });
  }

  /** Undefined if the token has been replaced already. */
  #replaceToken(refused: string): Promise<void> | undefined {
    if (refused === this.#token) this.#asking ??= this.#renewToken();
    return this.#asking;
  }

  async #renewToken(): Promise<void> {
    this.#token = await this.#askForToken(this.#token);
    this.#asking = undefined;
  }
}
