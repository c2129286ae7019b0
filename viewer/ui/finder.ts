import { isMirrored, mirrored, unstretched } from "../geometry/camera.ts";
import { toCamera, toCoordinates } from "../geometry/coordinates.ts";
import { fractalOf, PLAIN, worldOf } from "../geometry/fractal.ts";
import { InputError } from "../input_error.ts";
import { RequestError } from "../network/request_error.ts";
import type { Minibrot } from "../network/server.ts";
import { Narrator, watched } from "../network/watch.ts";
import { changed } from "../view/options.ts";
import type { View } from "../view/view.ts";
import type { Context } from "./context.ts";
import { element } from "./dom.ts";

const NOT_IN_JULIA = "A Julia set has no minibrots. Leave it to find one.";

function describe(found: Minibrot | undefined): string {
  if (!found) return "There is no minibrot here. Try nearer the edge of the set.";
  if (found.period === 1) return "That is the whole set. Zoom in on a filament to find a minibrot.";
  if (!found.bulb) return `This minibrot has period ${found.period}.`;
  return `This is a bulb of period ${found.period}. Zoom in on a filament to find a minibrot.`;
}

/** The button that goes to the minibrot in view. A second press, or a move, stops a long search. */
export class Finder {
  readonly #button = element("find", HTMLButtonElement);
  readonly #context: Context;
  #isSearching = false;

  constructor(context: Context) {
    this.#context = context;
  }

  listen(onArrival: () => void): void {
    const { explorer, messages, pilot } = this.#context;
    this.#button.addEventListener("click", () => {
      if (this.#isSearching) pilot.stay();
      else if (explorer.view.options.julia) messages.say(NOT_IN_JULIA);
      else void this.#find(onArrival);
    });
  }

  async #find(onArrival: () => void): Promise<void> {
    const { server, explorer, messages, pilot } = this.#context;
    const signal = pilot.setOut();
    const label = this.#button.textContent;
    this.#isSearching = true;
    this.#button.textContent = "Stop looking";
    messages.warn();
    try {
      const { view, display } = explorer;
      const area = toCoordinates(view.camera, display.height);
      const search = watched(
        server,
        new Narrator(view.options.iterations),
        (text) => element("find-progress", HTMLElement).replaceChildren(text),
        (watch) => server.minibrot(area, view.options, signal, watch),
      );
      const found = await messages.during("Looking for a minibrot…", search);
      if (found && found.period > 1) {
        pilot.go({ view: this.#viewOf(found, view), pinned: true, unsettled: true, problems: [] });
        onArrival();
      }
      messages.say(describe(found));
    } catch (error) {
      if (error instanceof InputError)
        messages.warn(`The minibrot cannot be shown: its ${error.message}`);
      else if (signal.aborted) messages.say("The search was stopped.");
      else messages.warn(`Nothing was found. ${RequestError.from(error).message}`);
    } finally {
      this.#isSearching = false;
      this.#button.textContent = label;
    }
  }

  /** A copy that comes with a transform stands upright, and is mirrored if the searched view was. */
  #viewOf(found: Minibrot, searched: View): View {
    const { display, view } = this.#context.explorer;
    const fractal = fractalOf(searched.options);
    const camera = toCamera(found, Math.min(display.width, display.height), worldOf(fractal));
    const upright = isMirrored(searched.camera) ? mirrored(camera) : camera;
    return {
      ...view,
      camera: { ...camera, ...(found.transform ? upright : unstretched(searched.camera)) },
      options: changed(view.options, { ...PLAIN, ...fractal, iterations: found.iterations }),
      autoCurve: true,
    };
  }
}
