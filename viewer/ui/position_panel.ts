import { toCoordinates } from "../geometry/coordinates.ts";
import { copy } from "./clipboard.ts";
import type { Context } from "./context.ts";
import type { Panel } from "./dock.ts";
import { element, onClick } from "./dom.ts";
import { Field } from "./field.ts";
import type { Opener } from "./opener.ts";

/** Text that can only be meant to go on with a number. */
const MORE_DIGITS = /^[\de][\d.e+-]*\s*$/i;

/** The lines that were added around the box's own text. If that was edited, all of them. */
const addedLines = (text: string, own: string): string =>
  `\n${text}\n`.replace(`\n${own}\n`, "\n").trim() || text;

/** The coordinates as text, to read, copy, edit or paste over. */
export class PositionPanel implements Panel {
  readonly #text = element("coordinates", HTMLTextAreaElement);
  readonly #field = new Field(this.#text);
  readonly #context: Context;

  constructor(context: Context, opener: Opener) {
    this.#context = context;
    const { messages, pilot, reader } = context;
    const form = element("position", HTMLFormElement);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const { value } = this.#text;
      // A place that is pasted beside the box's own is the later of the two.
      const part = addedLines(value, this.#field.shown);
      void reader.readPart(part, value, pilot.setOut(), (reading, problems) => {
        opener.use(reading, problems);
        this.#field.dropDraft();
        this.refresh(true);
      });
    });
    this.#text.addEventListener("paste", ({ clipboardData }) => {
      // A click below the text puts the caret at the end of its last line.
      const { value, selectionStart: caret } = this.#text;
      const isBelow = value === this.#field.shown && caret === value.length;
      if (isBelow && !MORE_DIGITS.test(clipboardData?.getData("text/plain") ?? "")) {
        this.#text.setRangeText("\n", caret, caret, "end");
      }
    });
    this.#text.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      form.requestSubmit();
    });
    onClick("copy-position", () => void copy("Position", this.#describe(), messages));
    onClick(
      "copy-link",
      () => void copy("Link", new URL(pilot.fragment, location.href).href, messages),
    );
  }

  refresh(byUser: boolean): void {
    this.#field.show(this.#describe(), byUser);
  }

  #describe(): string {
    const { view, display } = this.#context.explorer;
    const fields = Object.entries(toCoordinates(view.camera, display.height));
    return fields.map(([name, value]) => `${name} = ${value}`).join("\n");
  }
}
