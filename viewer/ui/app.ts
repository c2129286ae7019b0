import { CENTRE } from "../geometry/camera.ts";
import { type Cause, Explorer, isByUser, type Status } from "../map/explorer.ts";
import { Gestures } from "../map/gestures.ts";
import { listenForKeys } from "../map/keys.ts";
import { RequestError } from "../network/request_error.ts";
import type { Server, Survey } from "../network/server.ts";
import { explainBlack } from "./blackness.ts";
import { CommandPanel } from "./command_panel.ts";
import { Compass } from "./compass.ts";
import type { Context } from "./context.ts";
import { Dock } from "./dock.ts";
import { element, onClick } from "./dom.ts";
import { Finder } from "./finder.ts";
import { FormulaPanel } from "./formula_panel.ts";
import { GalleryPanel } from "./gallery_panel.ts";
import { listenForSources } from "./intake.ts";
import { JuliaPicker } from "./julia_picker.ts";
import type { Messages } from "./messages.ts";
import { Opener } from "./opener.ts";
import { OwnPlacesPanel } from "./own_places_panel.ts";
import { Pilot } from "./pilot.ts";
import { PositionPanel } from "./position_panel.ts";
import { Reader } from "./reader.ts";
import { showReadout } from "./readout.ts";
import { SavePanel } from "./save_panel.ts";
import { StylePanel } from "./style_panel.ts";

/** Joins the map, the panels and the address bar. */
export class App {
  readonly #canvas = element("map", HTMLCanvasElement);
  readonly #context: Context;
  readonly #opener: Opener;
  readonly #dock: Dock;
  readonly #julia: JuliaPicker;
  readonly #compass: Compass;

  constructor(server: Server, messages: Messages) {
    const explorer = new Explorer(this.#canvas, server, {
      change: (cause: Cause): void => this.#viewChanged(cause),
      status: (status: Status): void => this.#showStatus(status),
      surveyed: (outcome: Survey | RequestError): void => this.#showSurvey(outcome),
      tooDeep: (): void => messages.say("This is as deep as it goes."),
    });
    const pilot = new Pilot(server.info, explorer, messages, () => this.#dock.uncoverMiddle());
    const context = { server, explorer, messages, pilot, reader: new Reader(server, messages) };
    this.#context = context;
    this.#opener = new Opener(context);
    this.#julia = new JuliaPicker(context);
    this.#compass = new Compass(explorer);
    const save = new SavePanel(context);
    this.#dock = new Dock({
      places: [new OwnPlacesPanel(context), new GalleryPanel(context)],
      formula: [new FormulaPanel(context)],
      style: [new StylePanel(context)],
      position: [new PositionPanel(context, this.#opener)],
      save: [save, new CommandPanel(context, save)],
    });
  }

  start(): void {
    const { explorer, pilot } = this.#context;
    new Gestures(this.#canvas, explorer, this.#julia).listen();
    listenForKeys(explorer, () => this.#julia.toggle());
    listenForSources((sources) => this.#opener.open(sources));
    new Finder(this.#context).listen(() => this.#dock.close("places"));
    onClick("zoom-in", () => explorer.zoomBy(1, CENTRE));
    onClick("zoom-out", () => explorer.zoomBy(-1, CENTRE));
    onClick("home", () => explorer.goHome());
    onClick("readout", () => this.#dock.show("position"));
    addEventListener("resize", () => explorer.resize());
    this.#watchDensity();
    pilot.start();
  }

  /** A window that moves to another monitor may change its density and not its size. */
  #watchDensity(): void {
    const changed = (): void => {
      this.#context.explorer.resize();
      this.#watchDensity();
    };
    const present = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    present.addEventListener("change", changed, { once: true });
  }

  #viewChanged(cause: Cause): void {
    const { explorer, messages, pilot } = this.#context;
    pilot.viewChanged(cause);
    if (isByUser(cause)) messages.moveOn();
    showReadout(explorer.view, explorer.display);
    this.#compass.refresh();
    this.#julia.refresh();
    this.#dock.refresh(isByUser(cause));
  }

  #showStatus({ progress, settled, survey, error }: Status): void {
    this.#canvas.ariaBusy = String(!settled);
    element("progress", HTMLElement).style.setProperty("--progress", String(progress));
    element("activity", HTMLElement).textContent =
      survey === undefined
        ? `Drawing… ${Math.floor(100 * progress)}%`
        : `Choosing the limit and colours… ${survey}`;
    this.#context.messages.setTrouble("picture", error);
  }

  #showSurvey(outcome: Survey | RequestError): void {
    const { server, explorer, messages } = this.#context;
    messages.note(
      outcome instanceof RequestError
        ? `Auto could not look at this view. ${outcome.message}`
        : explainBlack(outcome, explorer.view.options.iterations, server.info),
    );
  }
}
