const REST_MS = 400;

/** Keeps the view in the address bar, with one history entry for each place where it rests. */
export class ViewHistory {
  readonly #fragment: () => string;
  #pending: ReturnType<typeof setTimeout> | undefined;

  /** `restore` is called for Back, Forward and an edited address. */
  constructor(fragment: () => string, restore: (fragment: string) => void) {
    this.#fragment = fragment;
    addEventListener("hashchange", () => {
      this.#cancel();
      restore(location.hash);
    });
  }

  /** Adds an entry once the view has stopped changing. */
  record(): void {
    this.#cancel();
    this.#pending = setTimeout(() => this.flush(), REST_MS);
  }

  /** Adds the waiting entry now, if there is one. */
  flush(): void {
    if (this.#pending === undefined) return;
    this.#cancel();
    const fragment = this.#fragment();
    if (fragment !== location.hash) history.pushState(null, "", fragment);
  }

  /** Corrects the present entry, for a change that the user did not make. */
  amend(): void {
    if (this.#pending === undefined) history.replaceState(null, "", this.#fragment());
  }

  #cancel(): void {
    clearTimeout(this.#pending);
    this.#pending = undefined;
  }
}
