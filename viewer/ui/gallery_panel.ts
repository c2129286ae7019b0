import { PLAIN } from "../geometry/fractal.ts";
import { FORMULAS, type Place } from "../view/formulas.ts";
import { defaultOptions } from "../view/options.ts";
import { PLACES } from "../view/places.ts";
import { cameraFor, optionsFor, viewOf } from "../view/view.ts";
import { explainShortfall } from "./blackness.ts";
import type { Context } from "./context.ts";
import type { Panel } from "./dock.ts";
import { create, element } from "./dom.ts";
import { Previews } from "./previews.ts";
import { magnification } from "./readout.ts";

/** The places that the server goes deep enough for, by formula. They keep the user's style. */
export class GalleryPanel implements Panel {
  readonly #list = element("place-list", HTMLElement);
  readonly #context: Context;
  readonly #previews: Previews;

  constructor(context: Context) {
    const { server, explorer } = context;
    this.#context = context;
    this.#previews = new Previews(server, { width: 320, height: 200 });
    const { display } = explorer;
    const reachable = PLACES.filter((place) => cameraFor(place, display).zoom <= display.maxZoom);
    for (const [id, { name }] of Object.entries(FORMULAS)) {
      const places = reachable.filter(({ formula = PLAIN.formula }) => formula === id);
      const cards = places.map((place) => this.#card(place));
      this.#list.append(
        create("section", { id: `places-${id}` }, create("h2", {}, name), ...cards),
      );
    }
  }

  /** The places of the formula in view come first. */
  opened(): void {
    // Not anti-aliasing, which would multiply the cost of the deep places.
    const { formula = PLAIN.formula, palette, shading } = this.#context.explorer.view.options;
    const section = element(`places-${formula}`, HTMLElement);
    this.#list.prepend(section);
    this.#previews.restyle({ palette, shading });
    this.#previews.hurry(section);
    void this.#previews.loadMissing();
  }

  #card(place: Place): HTMLElement {
    const { server, explorer, pilot } = this.#context;
    const { info } = server;
    const shortfall = explainShortfall(place.iterations, info);
    const { zoom } = cameraFor(place, explorer.display);
    const card = create(
      "button",
      { type: "button", className: "place" },
      this.#previews.add(place, optionsFor(place, defaultOptions(info), info)),
      create("strong", {}, place.name),
      create("small", {}, ...magnification(zoom, place, explorer.display)),
    );
    if (place.credit) card.append(create("small", {}, `From ${place.credit}`));
    if (shortfall) card.append(create("small", {}, "Over the server’s limit"));
    card.addEventListener("click", () => {
      const view = viewOf(place, explorer.view.options, explorer.display, info);
      pilot.go({ view, pinned: true, problems: shortfall ? [shortfall] : [] });
    });
    return card;
  }
}
