import type { Explorer } from "../map/explorer.ts";
import type { Server } from "../network/server.ts";
import { changed, defaultOptions, type Options } from "../view/options.ts";
import { PLACES, type Place } from "../view/places.ts";
import { cameraFor, type View } from "../view/view.ts";
import type { Panel } from "./dock.ts";
import { create, element } from "./dom.ts";
import { Previews } from "./previews.ts";
import { magnification } from "./readout.ts";

/** The places that the server goes deep enough for. They keep the user's style. */
export class GalleryPanel implements Panel {
  readonly #server: Server;
  readonly #explorer: Explorer;
  readonly #previews: Previews;

  constructor(server: Server, explorer: Explorer, visit: (view: View) => void) {
    this.#server = server;
    this.#explorer = explorer;
    this.#previews = new Previews(server, { width: 320, height: 200 });
    const { display } = explorer;
    for (const place of PLACES) {
      const { zoom } = cameraFor(place, display);
      if (zoom > display.maxZoom) continue;
      const card = create(
        "button",
        { type: "button", className: "place" },
        this.#previews.add(place, this.#optionsFor(place, defaultOptions(server.info))),
        create("strong", {}, place.name),
        create("small", {}, ...magnification(zoom, display)),
      );
      if (place.credit) card.append(create("small", {}, `From ${place.credit}`));
      card.addEventListener("click", () => {
        const options = this.#optionsFor(place, explorer.view.options);
        visit({ camera: cameraFor(place, explorer.display), options, auto: true, autoCurve: true });
      });
      element("place-list", HTMLElement).append(card);
    }
  }

  opened(): void {
    // Not anti-aliasing, which would multiply the cost of the deep places.
    const { palette, shading } = this.#explorer.view.options;
    this.#previews.restyle({ palette, shading });
    void this.#previews.loadMissing();
  }

  #optionsFor({ period, iterations }: Place, options: Options): Options {
    const most = this.#server.info.limits.max_iterations;
    return changed(options, { period, offset: 0, iterations: Math.min(iterations, most) });
  }
}
