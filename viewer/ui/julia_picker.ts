import { CENTRE, type Offset, pan } from "../geometry/camera.ts";
import { type Fractal, fractalOf, isSameFractal, PLAIN } from "../geometry/fractal.ts";
import type { Explorer } from "../map/explorer.ts";
import type { Picker } from "../map/gestures.ts";
import type { ServerInfo } from "../network/server_info.ts";
import { homeOf, nameOf } from "../view/formulas.ts";
import { cameraAtSeed, juliaAt } from "../view/julia.ts";
import { defaultOptions } from "../view/options.ts";
import { optionsFor, type View, viewOf } from "../view/view.ts";
import type { Context } from "./context.ts";
import { element } from "./dom.ts";
import type { Messages } from "./messages.ts";
import type { Pilot } from "./pilot.ts";
import { Previews } from "./previews.ts";
import { describeCentre } from "./readout.ts";

/** Few enough that the preview keeps up with the pointer. */
const PREVIEW_ITERATIONS = 500;
const PREVIEW_SIDE = 234;
const TOO_FAR = "Julia sets need a point within 2 of the origin.";

/** Previews the Julia set of the point under the mouse, or of the centre, enters it and leaves it. */
export class JuliaPicker implements Picker {
  readonly #toggle = element("julia-toggle", HTMLButtonElement);
  readonly #preview = element("julia-preview", HTMLButtonElement);
  readonly #info: ServerInfo;
  readonly #explorer: Explorer;
  readonly #messages: Messages;
  readonly #pilot: Pilot;
  readonly #previews: Previews;
  #isOn = false;
  #mouse: Offset | undefined;
  /** The Julia set that was last entered, and the view that was left for it. */
  #trip: { from: View; to: Fractal } | undefined;

  constructor({ server, explorer, messages, pilot }: Context) {
    const { info } = server;
    this.#info = info;
    this.#explorer = explorer;
    this.#messages = messages;
    this.#pilot = pilot;
    const side = Math.round(PREVIEW_SIDE * Math.min(explorer.display.density, 2));
    this.#previews = new Previews(server, { width: side, height: side });
    const home = { ...homeOf({ julia: "0,0" }), iterations: PREVIEW_ITERATIONS };
    this.#preview.prepend(this.#previews.add(home, optionsFor(home, defaultOptions(info), info)));
    this.#toggle.addEventListener("click", () => this.toggle());
    this.#preview.addEventListener("click", () => this.pick(this.#mouse ?? CENTRE));
  }

  /** Leaves a Julia set. Elsewhere, turns the preview on or off. */
  toggle(): void {
    const { julia } = this.#explorer.view.options;
    if (julia) this.#pilot.switchTo(this.#wayBack(julia));
    else this.#isOn = !this.#isOn;
    this.refresh();
  }

  hover(at: Offset | undefined): void {
    this.#mouse = at;
    if (this.#isPicking) this.refresh();
  }

  pick(at: Offset): boolean {
    if (!this.#isPicking) return false;
    const { view, display } = this.#explorer;
    const julia = juliaAt(pan(view.camera, at));
    if (julia) {
      this.#trip = { from: view, to: { ...view.options, julia } };
      this.#pilot.switchTo(viewOf(homeOf(this.#trip.to), view.options, display, this.#info));
    } else {
      this.#messages.say(TOO_FAR);
    }
    return true;
  }

  refresh(): void {
    const { camera, options } = this.#explorer.view;
    const label = options.julia ? `← Back to the ${nameOf(options)}` : "Julia sets";
    // A screen reader would read out the same text again.
    if (this.#toggle.textContent !== label) this.#toggle.textContent = label;
    this.#toggle.ariaExpanded = options.julia ? null : String(this.#isOn);
    this.#preview.hidden = !this.#isPicking;
    const aim = this.#mouse ? "pointer" : "centre";
    document.body.dataset.picking = this.#isPicking ? aim : "";
    if (!this.#isPicking) return;

    const point = pan(camera, this.#mouse ?? CENTRE);
    const julia = juliaAt(point);
    this.#preview.ariaDisabled = String(!julia);
    const caption = julia ? `c = ${describeCentre(point)}` : "|c| is over 2";
    element("julia-caption", HTMLElement).textContent = caption;
    const { palette, shading } = options;
    if (!julia) return;
    this.#previews.restyle({ ...PLAIN, ...fractalOf(options), julia, palette, shading });
    void this.#previews.loadMissing();
  }

  get #isPicking(): boolean {
    return this.#isOn && !this.#explorer.view.options.julia;
  }

  /** To the view that was left, in today's style. If none was, to the place of c in its set. */
  #wayBack(julia: string): View {
    const { view, display } = this.#explorer;
    const { palette, shading, antialias } = view.options;
    if (this.#trip && isSameFractal(this.#trip.to, view.options)) {
      const { from } = this.#trip;
      return { ...from, options: { ...from.options, palette, shading, antialias } };
    }
    const home = homeOf({ ...view.options, julia: PLAIN.julia });
    const camera = cameraAtSeed(julia, view.options, display);
    return { ...viewOf(home, view.options, display, this.#info), camera };
  }
}
