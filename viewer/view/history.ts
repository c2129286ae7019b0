/** A move is over after this long at rest. Browsers also limit how often the address may change. */
const REST_MS = 400;

/** What an entry of the browser's history holds. */
export interface Entry {
  readonly fragment: string;
  /** Whether Auto had yet to look at the view. */
  readonly unsettled: boolean;
}

export function presentEntry(): Entry {
  return { fragment: location.hash, unsettled: history.state?.unsettled === true };
}

function write(how: "pushState" | "replaceState", { fragment, unsettled }: Entry): void {
  history[how]({ unsettled }, "", fragment);
}

/**
 * Keeps the view in the address bar, with one history entry for each place where it rests. A move
 * gets its entry as it begins, so that Back at any moment leads to the place before.
 */
export class ViewHistory {
  readonly #describe: () => Entry;
  #isMoving = false;
  /** Whether a finger or a button is down. Until it is lifted, a pause is no rest. */
  #isHeld = false;
  /** Set while the address lags behind the view, or a move waits for its rest. */
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `restore` is called for Back, Forward and an edited address. */
  constructor(describe: () => Entry, restore: (entry: Entry) => void) {
    this.#describe = describe;
    // This comes with the change of address. `hashchange` comes a moment later.
    addEventListener("popstate", () => {
      this.#endMove();
      restore(presentEntry());
    });
    for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const) {
      addEventListener(type, ({ buttons }) => {
        if (this.#isHeld && buttons === 0) this.#letGo();
        this.#isHeld = buttons !== 0;
      });
    }
    addEventListener("keyup", () => this.#letGo());
  }

  /** For each change that the user makes. Those of one move share an entry. */
  record(): void {
    this.#isMoving ||= this.#push();
    this.amendSoon();
  }

  /** Gives the view that `open` leads to an entry of its own. */
  step(open: () => void): void {
    if (this.#timer !== undefined) this.amend();
    this.#endMove();
    open();
    if (!this.#push()) this.amend();
  }

  /** Corrects the present entry. */
  amend(): void {
    write("replaceState", this.#describe());
  }

  /** The same, for changes that come in floods. */
  amendSoon(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.amend();
      if (!this.#isHeld) this.#endMove();
    }, REST_MS);
  }

  /** Brings the address up to date, for Forward to return to, and starts the rest. */
  #letGo(): void {
    if (!this.#isMoving) return;
    this.amend();
    this.amendSoon();
  }

  #endMove(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#isMoving = false;
  }

  /** Returns whether the view was new. */
  #push(): boolean {
    const entry = this.#describe();
    const isNew = entry.fragment !== location.hash;
    if (isNew) write("pushState", entry);
    return isNew;
  }
}
