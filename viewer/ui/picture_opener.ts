import { InputError } from "../input_error.ts";
import type { Explorer } from "../map/explorer.ts";
import type { ServerInfo } from "../network/server_info.ts";
import { openPicture } from "../picture/open_picture.ts";
import type { Link } from "../view/link.ts";
import { element, onClick } from "./dom.ts";
import type { Messages } from "./messages.ts";

const hasFiles = ({ dataTransfer }: DragEvent): boolean => !!dataTransfer?.types.includes("Files");

/** Goes to the view of a PNG that is dropped on the page, or chosen with the Open button. */
export class PictureOpener {
  readonly #info: ServerInfo;
  readonly #explorer: Explorer;
  readonly #messages: Messages;

  constructor(info: ServerInfo, explorer: Explorer, messages: Messages) {
    this.#info = info;
    this.#explorer = explorer;
    this.#messages = messages;
  }

  listen(go: (link: Link) => void): void {
    const picker = element("open-file", HTMLInputElement);
    onClick("open", () => picker.click());
    picker.addEventListener("change", () => {
      void this.#open(picker.files?.[0], go);
      // So that choosing the same file again is a change.
      picker.value = "";
    });

    // The hint covers the page, so a drag that leaves it has left the window. A quick drag may never
    // touch it, but the pointer has events of its own only when the drag is over.
    const hint = element("drop-hint", HTMLElement);
    for (const type of ["dragleave", "pointermove"]) {
      hint.addEventListener(type, () => {
        hint.hidden = true;
      });
    }
    addEventListener("dragover", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      hint.hidden = false;
    });
    addEventListener("drop", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      hint.hidden = true;
      void this.#open(event.dataTransfer?.files[0], go);
    });
  }

  async #open(file: File | undefined, go: (link: Link) => void): Promise<void> {
    if (!file) return;
    try {
      const { link, remark } = await openPicture(file, this.#explorer.display, this.#info);
      go(link);
      this.#messages.say(remark);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.#messages.say(error.message);
    }
  }
}
