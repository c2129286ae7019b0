import { withoutTokens } from "../network/token.ts";

/** A text field that shows part of the view, unless it holds typing that has not been taken yet. */
export class Field {
  readonly #input: HTMLInputElement | HTMLTextAreaElement;
  #shown = "";
  #isDraft = false;

  constructor(input: HTMLInputElement | HTMLTextAreaElement) {
    this.#input = input;
    input.addEventListener("input", () => {
      this.#isDraft = true;
      this.#setText(withoutTokens(input.value));
    });
  }

  /** The text that the typing began from. */
  get shown(): string {
    return this.#shown;
  }

  /** A draft gives way to the user's later acts, but for those on other matters while they type. */
  show(text: string, byUser: boolean): void {
    const isOvertaken = byUser && (text !== this.#shown || document.activeElement !== this.#input);
    if (this.#isDraft && !isOvertaken) return;
    this.#isDraft = false;
    this.#shown = text;
    this.#setText(text);
  }

  /** The next `show` replaces the typing. */
  dropDraft(): void {
    this.#isDraft = false;
  }

  #setText(text: string): void {
    // To set the same text would undo a selection.
    if (this.#input.value !== text) this.#input.value = text;
  }
}
