import { attempt } from "../input_error.ts";
import type { RequestError } from "../network/request_error.ts";
import { withoutTokens } from "../network/token.ts";
import { element } from "./dom.ts";

const MIN_READING_MS = 2500;
const READING_MS_PER_CHARACTER = 60;
/** Quick work goes unannounced. */
const PATIENCE_MS = 500;

/** Something that the user may want to do next. */
export interface Offer {
  readonly label: string;
  accept(): void;
}

/** A text that goes once there has been time to read it. */
class PassingLine {
  readonly #onChange: () => void;
  #timer: ReturnType<typeof setTimeout> | undefined;
  text = "";

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  show(text: string): void {
    this.text = text;
    this.#onChange();
    clearTimeout(this.#timer);
    if (text === "") return;
    const readingMs = MIN_READING_MS + READING_MS_PER_CHARACTER * text.length;
    this.#timer = setTimeout(() => this.show(""), readingMs);
  }
}

/** The text over the map. Each kind has a line and a lifetime of its own, so none hides another. */
export class Messages {
  readonly #text = element("message", HTMLElement);
  readonly #offer = element("offer", HTMLButtonElement);
  readonly #dismiss = element("dismiss", HTMLButtonElement);
  readonly #troubles: Record<"server" | "picture", RequestError | undefined> = {
    server: undefined,
    picture: undefined,
  };
  readonly #waits = new Set<{ readonly text: string }>();
  #warnings: readonly string[] = [];
  readonly #remark = new PassingLine(() => this.#render());
  readonly #note = new PassingLine(() => this.#render());

  constructor() {
    this.#dismiss.addEventListener("click", () => this.clear());
  }

  /** A passing answer to an act. */
  say(remark: string): void {
    this.#remark.show(remark);
  }

  /** A passing word on the present picture. */
  note(note: string): void {
    this.#note.show(note);
  }

  /** What was wrong with the user's last act. It stays until the next. */
  warn(...warnings: string[]): void {
    this.#warnings = warnings;
    this.#render();
  }

  /** It stays until it is taken, or the next view is opened. */
  offer(offer: Offer | undefined): void {
    this.#offer.hidden = !offer;
    this.#offer.textContent = offer?.label ?? "";
    this.#offer.onclick = (): void => {
      this.clear();
      offer?.accept();
    };
    this.#render();
  }

  /** Removes what a change of the view by the user makes stale. */
  moveOn(): void {
    this.note("");
    this.warn();
  }

  /** Removes all but troubles and waits, which end only with their causes. */
  clear(): void {
    this.say("");
    this.moveOn();
    this.offer(undefined);
  }

  /** Trouble with the server explains any with the picture, and stands for both. */
  setTrouble(subject: "server" | "picture", error: RequestError | undefined): void {
    this.#troubles[subject] = error;
    this.#render();
  }

  /** Shows the text for as long as the work lasts. */
  async during<T>(text: string, work: Promise<T>): Promise<T> {
    const wait = { text };
    const timer = setTimeout(() => {
      this.#waits.add(wait);
      this.#render();
    }, PATIENCE_MS);
    try {
      return await work;
    } finally {
      clearTimeout(timer);
      this.#waits.delete(wait);
      this.#render();
    }
  }

  /** Runs an action on the user's input, and says what was wrong with it if anything was. */
  reportingFaults<T>(action: () => T): T | undefined {
    const problems: string[] = [];
    const result = attempt(action, problems);
    if (problems.length > 0) this.warn(...problems);
    return result;
  }

  #render(): void {
    const error = this.#troubles.server ?? this.#troubles.picture;
    const trouble =
      error?.retryAfterMs === undefined ? error?.message : `${error.message} Trying again…`;
    const waits = [...this.#waits].map(({ text }) => text);
    const lines = [trouble, ...waits, this.#remark.text, this.#note.text, ...this.#warnings].filter(
      (line) => line,
    );
    const text = withoutTokens(lines.join("\n"));
    // A screen reader would read out the same text again.
    if (this.#text.textContent !== text) this.#text.textContent = text;
    this.#dismiss.hidden = this.#warnings.length === 0 && this.#offer.hidden === true;
  }
}
