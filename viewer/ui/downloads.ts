import { RequestError } from "../network/request_error.ts";
import { create } from "./dom.ts";
import type { Messages } from "./messages.ts";

/** Hands finished files to the browser. */
export class Downloads {
  readonly #messages: Messages;
  /** The last file's URL, which must outlive its download. */
  #url = "";

  constructor(messages: Messages) {
    this.#messages = messages;
  }

  /** Saves the file once it is whole, or says why not. The signal is that of the work on it. */
  async save(name: string, file: Promise<Blob>, signal?: AbortSignal): Promise<void> {
    this.#messages.warn();
    try {
      const url = URL.createObjectURL(await file);
      URL.revokeObjectURL(this.#url);
      this.#url = url;
      create("a", { href: url, download: name }).click();
      this.#messages.say(`Saved ${name}.`);
    } catch (error) {
      if (signal?.aborted) this.#messages.say("Nothing was saved.");
      else this.#messages.warn(`Nothing was saved. ${RequestError.from(error).message}`);
    }
  }
}
