// Tells a server that is gone or frozen from one that is only slow. A render may rightly take an
// hour, so no request has a time limit. Instead, a quiet server is asked something easy.

import { BAD_GATEWAY, OFFLINE, type RequestError, SILENT } from "./request_error.ts";

const TICK_MS = 1000;
// In ticks without a word from the server. Ticks stand still while a computer sleeps.
const PROBE_EVERY = 2;
const REPORT_AFTER = 5;
const GIVE_UP_AFTER = 30;

/** A request that a live server answers at once, with any status. */
export type Probe = (signal: AbortSignal) => Promise<Response>;

export class Watchdog {
  readonly #probe: Probe;
  readonly #report: (trouble: RequestError | undefined) => void;
  readonly #open = new Set<AbortController>();
  #trouble: RequestError | undefined;
  #probing: AbortController | undefined;
  #quietTicks = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `report` is told when the server goes away, and when it is back. */
  constructor(probe: Probe, report: (trouble: RequestError | undefined) => void) {
    this.#probe = probe;
    this.#report = report;
  }

  /** Sends a request and reads its reply. Fails with SILENT if the server stays frozen meanwhile. */
  async guard<T>(
    send: (signal: AbortSignal) => Promise<Response>,
    read: (response: Response) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    signal?.throwIfAborted();
    const request = new AbortController();
    signal?.addEventListener("abort", () => request.abort(signal.reason), { once: true });
    this.#open.add(request);
    this.#timer ??= setTimeout(() => this.#tick(), TICK_MS);
    try {
      const response = await send(request.signal).catch((error: unknown) => {
        if (!request.signal.aborted) this.#learn(OFFLINE);
        throw error;
      });
      this.#hear(response);
      return await read(response);
    } catch (error) {
      throw request.signal.reason ?? error;
    } finally {
      this.#open.delete(request);
    }
  }

  #tick(): void {
    if (this.#open.size === 0 && !this.#trouble) {
      this.#timer = undefined;
      this.#quietTicks = 0;
      return;
    }
    this.#timer = setTimeout(() => this.#tick(), TICK_MS);
    const ticks = ++this.#quietTicks;
    if (ticks === REPORT_AFTER) this.#setTrouble(SILENT);
    if (ticks === GIVE_UP_AFTER) this.#giveUp();
    else if (ticks >= PROBE_EVERY && !this.#probing) void this.#sendProbe();
  }

  async #sendProbe(): Promise<void> {
    this.#probing = new AbortController();
    await this.#probe(this.#probing.signal).then(
      (response) => this.#hear(response),
      // Something may refuse the probe alone, so only real requests show that the server is offline.
      () => this.#learn(this.#trouble),
    );
    this.#probing = undefined;
  }

  #giveUp(): void {
    this.#quietTicks = 0;
    this.#probing?.abort();
    for (const request of this.#open) request.abort(SILENT);
  }

  #hear({ status }: Response): void {
    this.#learn(status === BAD_GATEWAY ? OFFLINE : undefined);
  }

  /** Any outcome ends the silence. */
  #learn(trouble: RequestError | undefined): void {
    this.#quietTicks = 0;
    this.#setTrouble(trouble);
  }

  #setTrouble(trouble: RequestError | undefined): void {
    if (trouble !== this.#trouble) this.#report(trouble);
    this.#trouble = trouble;
  }
}
