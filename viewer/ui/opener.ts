import { InputError, quote } from "../input_error.ts";
import type { Reading } from "../network/reading.ts";
import { linkFor } from "../view/from_reading.ts";
import type { Context } from "./context.ts";
import type { Source } from "./reader.ts";

/** Goes to the place, or takes the palette, that files or text hold. */
export class Opener {
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  open(sources: readonly Source[]): void {
    const { reader, pilot, messages } = this.#context;
    void reader.read(sources, pilot.setOut(), (reading, problems, source) => {
      this.use(reading, problems);
      if (source instanceof File) messages.say(`Opened ${quote(source.name)}.`);
    });
  }

  /** What it cannot use joins `problems`. Throws an InputError if that is everything. */
  use(reading: Reading, problems: string[]): void {
    const { server, explorer, messages, pilot } = this.#context;
    const { frame, palette } = reading;
    if (!frame) {
      if (!palette) throw new InputError("it holds neither a place nor colours.");
      explorer.setOptions({ palette });
      return;
    }
    const link = linkFor(reading, frame, explorer.view, explorer.display, server.info);
    problems.push(...link.problems);
    if (link.view.camera.zoom > explorer.display.maxZoom) {
      problems.push("it lies deeper than the viewer goes, so this is a wider view.");
    }
    pilot.go(link);
    if (palette && palette !== link.view.options.palette) {
      messages.offer({
        label: "Use this place’s own colours",
        accept: () => explorer.setOptions({ palette }),
      });
    }
  }
}
