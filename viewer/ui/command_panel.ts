import { filmCommand, posterCommand } from "../view/commands.ts";
import { copy } from "./clipboard.ts";
import type { Context } from "./context.ts";
import type { Panel } from "./dock.ts";
import { element, onClick } from "./dom.ts";
import { Field } from "./field.ts";
import type { SavePanel } from "./save_panel.ts";

/** Shows the `mandel` command for a poster of the size chosen above it, or for a film. */
export class CommandPanel implements Panel {
  readonly #text = element("command", HTMLTextAreaElement);
  readonly #field = new Field(this.#text);
  readonly #context: Context;
  readonly #picture: Pick<SavePanel, "size" | "format">;

  constructor(context: Context, picture: Pick<SavePanel, "size" | "format">) {
    this.#context = context;
    this.#picture = picture;
    for (const type of ["input", "change"]) {
      element("save", HTMLFormElement).addEventListener(type, () => this.refresh());
    }
    onClick("copy-command", () => void copy("Command", this.#text.value, context.messages));
  }

  refresh(): void {
    const command = this.#command();
    this.#field.show(command, true);
    element("copy-command", HTMLButtonElement).disabled = command === "";
  }

  #command(): string {
    const { view, display } = this.#context.explorer;
    const { size, format } = this.#picture;
    if (element("command-film", HTMLInputElement).checked) return filmCommand(view, display);
    return size ? posterCommand(view, display, size, format) : "";
  }
}
