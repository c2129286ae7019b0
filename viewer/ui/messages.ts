import { attempt } from "../input_error.ts";
import type { RequestError } from "../network/request_error.ts";
import { element } from "./dom.ts";

const MIN_READING_MS = 2500;
const READING_MS_PER_CHARACTER = 60;

/** The line of text over the map. A passing remark hides a lasting trouble for a while. */
export class Messages {
  readonly #line = element("message", HTMLElement);
  #trouble = "";
  #remark = "";
  #timer: ReturnType<typeof setTimeout> | undefined;

  say(remark: string): void {
    this.#remark = remark;
    this.#render();
    clearTimeout(this.#timer);
    if (remark === "") return;
    const readingMs = MIN_READING_MS + READING_MS_PER_CHARACTER * remark.length;
    this.#timer = setTimeout(() => this.say(""), readingMs);
  }

  setTrouble(error: RequestError | undefined): void {
    const willRetry = error?.retryAfterMs !== undefined;
    this.#trouble = willRetry ? `${error.message} Trying again…` : (error?.message ?? "");
    this.#render();
  }

  /** Runs an action on the user's input, and says what was wrong with it if anything was. */
  reportingFaults<T>(action: () => T): T | undefined {
    const problems: string[] = [];
    const result = attempt(action, problems);
    for (const problem of problems) this.say(problem);
    return result;
  }

  #render(): void {
    const text = this.#remark || this.#trouble;
    // A screen reader would read out the same text again.
    if (this.#line.textContent !== text) this.#line.textContent = text;
  }
}
