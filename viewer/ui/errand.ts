/** Slow work of which only the latest counts, so that no late reply undoes a later choice. */
export class Errand {
  #latest: AbortController | undefined;

  /** Cancels the work before. */
  start(): AbortSignal {
    this.cancel();
    this.#latest = new AbortController();
    return this.#latest.signal;
  }

  cancel(): void {
    this.#latest?.abort();
  }
}
