import { InputError } from "../input_error.ts";
import { choicesOf, defaultOptions, isGradient, isOption, parseOption } from "../view/options.ts";
import type { Context } from "./context.ts";
import type { Panel } from "./dock.ts";
import { choice, element } from "./dom.ts";
import { Errand } from "./errand.ts";
import { Field } from "./field.ts";
import { Previews } from "./previews.ts";

const SWATCH_SIZE = { width: 144, height: 80 };
const SWATCH_VIEW = { re: "-0.7453", im: "0.1127", radius: "0.0012" };
/** The limit is about what Auto gives that view, since the ramp's brightness depends on it. */
const SWATCH_OPTIONS = { period: 256, iterations: 4096 };

/** It ignores periods and curves, and is white only at the limit, so most views are dark in it. */
const RAMP = "gray";
/** Grays that follow the view as any gradient does. */
const SILVER = "101010,f4f4f4";

/** The controls of the render options. A control's `name` is the option that it sets. */
export class StylePanel implements Panel {
  readonly #form = element("style", HTMLFormElement);
  readonly #periodSlider = element("period-slider", HTMLInputElement);
  readonly #offsetSlider = element("offset-slider", HTMLInputElement);
  readonly #auto = element("auto", HTMLInputElement);
  readonly #autoCurve = element("auto-curve", HTMLInputElement);
  /** By their options' names. */
  readonly #fields = new Map<string, Field>();
  readonly #readingColours = new Errand();
  readonly #context: Context;
  readonly #previews: Previews;

  constructor(context: Context) {
    const { server, explorer } = context;
    this.#context = context;
    this.#previews = new Previews(server, SWATCH_SIZE);
    element("palettes", HTMLElement).append(
      ...server.info.palettes.map((name) => this.#swatch(name, name)),
      this.#swatch(SILVER, "silver"),
    );
    element("shadings", HTMLElement).append(
      ...choicesOf("shading", server.info).map((name) => choice("shading", name, name)),
    );
    element("antialias-levels", HTMLElement).append(
      ...choicesOf("antialias", server.info).map((n) =>
        choice("antialias", n, n === "1" ? "Off" : `${n}×${n}`),
      ),
    );
    for (const input of this.#form.querySelectorAll<HTMLInputElement>("input[name]:not([type])")) {
      this.#fields.set(input.name, new Field(input));
    }

    this.#form.addEventListener("submit", (event) => event.preventDefault());
    this.#form.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLInputElement && target.name !== "") this.#take(target);
    });
    this.#auto.addEventListener("change", () => explorer.setAuto({ auto: this.#auto.checked }));
    this.#autoCurve.addEventListener("change", () =>
      explorer.setAuto({ autoCurve: this.#autoCurve.checked }),
    );
    this.#periodSlider.addEventListener("input", () => {
      const period = Number((2 ** this.#periodSlider.valueAsNumber).toPrecision(3));
      explorer.setOptions({ period });
    });
    this.#offsetSlider.addEventListener("input", () => {
      explorer.setOptions({ offset: this.#offsetSlider.valueAsNumber });
    });
  }

  opened(): void {
    void this.#previews.loadMissing();
  }

  refresh(byUser: boolean): void {
    const { server, explorer } = this.#context;
    const { options, auto, autoCurve } = explorer.view;
    const { period, curve, offset, palette, shading, antialias } = options;
    for (const radio of this.#form.querySelectorAll<HTMLInputElement>("[type=radio]")) {
      radio.checked = radio.value === String(options[radio.name]);
    }
    const isUnused: Readonly<Record<string, boolean>> = {
      period: curve !== undefined,
      palette: server.info.palettes.includes(palette),
    };
    for (const [name, field] of this.#fields) {
      field.show(isUnused[name] ? "" : String(options[name]), byUser);
    }
    this.#previews.restyle({ shading, antialias });
    this.#periodSlider.valueAsNumber = Math.log2(period);
    this.#offsetSlider.valueAsNumber = offset === 1 ? 1 : offset - Math.floor(offset);
    this.#auto.checked = auto;
    this.#autoCurve.checked = autoCurve;
    element("gradient", HTMLFieldSetElement).disabled = !isGradient(palette);
    element("ramp-hint", HTMLElement).hidden = palette !== RAMP;
  }

  #swatch(palette: string, name: string): HTMLElement {
    const { info } = this.#context.server;
    const iterations = Math.min(SWATCH_OPTIONS.iterations, info.limits.max_iterations);
    const options = { ...defaultOptions(info), ...SWATCH_OPTIONS, palette, iterations };
    return choice("palette", palette, name, this.#previews.add(SWATCH_VIEW, options));
  }

  /** The reader takes colours that are not as links have them. */
  #take({ name, value }: HTMLInputElement): void {
    const { server, explorer, messages, reader } = this.#context;
    if (name !== "palette" || value === "" || isOption(name, value, server.info)) {
      messages.reportingFaults(() => this.#set(name, value));
      return;
    }
    const before = explorer.view.options.palette;
    void reader.read([value], this.#readingColours.start(), ({ palette }) => {
      if (!palette) throw new InputError("colours are written like #001f3f #fff #ff851b.");
      if (explorer.view.options.palette === before) this.#set(name, palette);
    });
  }

  /** An emptied field goes back to the option's value. A faulty one keeps its text, to be mended. */
  #set(name: string, text: string): void {
    const { server, explorer } = this.#context;
    const changes = text === "" ? {} : parseOption(name, text, server.info);
    if (name === "palette") this.#readingColours.cancel();
    this.#fields.get(name)?.dropDraft();
    explorer.setOptions(changes);
  }
}
