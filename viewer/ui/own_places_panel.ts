import { attempt, quote } from "../input_error.ts";
import { withoutTokens } from "../network/token.ts";
import { nameOf } from "../view/formulas.ts";
import { type SavedPlace, SavedPlaces, STORAGE_KEY } from "../view/saved_places.ts";
import type { Context } from "./context.ts";
import type { Panel } from "./dock.ts";
import { create, element } from "./dom.ts";
import { describeCentre } from "./readout.ts";

const PICTURE = { width: 240, height: 150 };

/** The middle of the map as it is on the screen, in a few kilobytes. */
function snapshot(): string {
  const map = element("map", HTMLCanvasElement);
  const canvas = create("canvas", PICTURE);
  const scale = Math.max(PICTURE.width / map.width, PICTURE.height / map.height);
  const [width, height] = [scale * map.width, scale * map.height];
  const [x, y] = [(PICTURE.width - width) / 2, (PICTURE.height - height) / 2];
  const context = canvas.getContext("2d");
  if (context) context.imageSmoothingQuality = "high";
  context?.drawImage(map, x, y, width, height);
  return canvas.toDataURL("image/jpeg", 0.7);
}

/** The places that the user has saved in this browser. Each keeps its own style. */
export class OwnPlacesPanel implements Panel {
  readonly #name = element("keep-name", HTMLInputElement);
  readonly #places = new SavedPlaces(() => localStorage);
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
    element("keep", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      this.#change(() => this.#keep());
    });
    addEventListener("storage", ({ key }) => {
      if (key === STORAGE_KEY || key === null) this.#list();
    });
  }

  opened(): void {
    this.#list();
  }

  #keep(): void {
    const { explorer, messages, pilot } = this.#context;
    const { camera, options } = explorer.view;
    const name =
      withoutTokens(this.#name.value).trim() || `${nameOf(options)} at ${describeCentre(camera)}`;
    this.#places.add({ name, link: pilot.fragment, picture: snapshot() });
    this.#name.value = "";
    messages.say(`Kept ${quote(name)} in this browser.`);
  }

  #remove(place: SavedPlace): void {
    const { messages } = this.#context;
    this.#places.remove(place);
    const accept = (): void => this.#change(() => this.#places.add(place));
    messages.offer({ label: `Bring back ${quote(place.name)}`, accept });
  }

  #change(action: () => void): void {
    this.#context.messages.clear();
    this.#context.messages.reportingFaults(action);
    this.#list();
  }

  #list(): void {
    const problems: string[] = [];
    const places = attempt(() => this.#places.list(), problems) ?? [];
    element("keep-trouble", HTMLElement).textContent = problems.join(" ");
    const cards = places.map((place) => this.#card(place));
    const heading = cards.length > 0 ? [create("h2", {}, "Your places")] : [];
    element("own-places", HTMLElement).replaceChildren(...heading, ...cards);
  }

  #card(place: SavedPlace): HTMLElement {
    const { name, link, picture } = place;
    const visit = create(
      "button",
      { type: "button", className: "place", onclick: () => this.#context.pilot.follow(link) },
      create(
        "span",
        { className: "preview" },
        create("img", { alt: "", ...(picture && { src: picture }) }),
      ),
      create("strong", {}, name),
    );
    const onclick = (): void => this.#change(() => this.#remove(place));
    const ariaLabel = `Remove ${name}`;
    return create(
      "div",
      {},
      visit,
      create("button", { type: "button", className: "remove", ariaLabel, onclick }, "×"),
    );
  }
}
