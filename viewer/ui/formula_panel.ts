import { isMirrored, mirrored } from "../geometry/camera.ts";
import { PLAIN } from "../geometry/fractal.ts";
import { InputError } from "../input_error.ts";
import type { Reading } from "../network/reading.ts";
import { FORMULAS, homeOf } from "../view/formulas.ts";
import { choicesOf, defaultOptions, isOption, type Options, parseOption } from "../view/options.ts";
import { optionsFor, viewOf } from "../view/view.ts";
import type { Context } from "./context.ts";
import type { Panel } from "./dock.ts";
import { choice, element } from "./dom.ts";
import { Field } from "./field.ts";
import { Previews } from "./previews.ts";

/** The option `julia` for a Julia set that was read, or else for the point. */
function juliaIn({ frame, centre }: Reading): string {
  if (!centre) throw new InputError("a Julia set needs a point, such as −0.8 + 0.156i.");
  return String(frame?.options?.julia ?? `${centre.re},${centre.im}`);
}

/** Chooses the set. A new one is shown whole, since a place in one means nothing in another. */
export class FormulaPanel implements Panel {
  readonly #form = element("formula", HTMLFormElement);
  readonly #julia = new Field(element("julia-c", HTMLInputElement));
  readonly #mirror = element("mirror", HTMLInputElement);
  readonly #context: Context;
  readonly #previews: Previews;

  constructor(context: Context) {
    const { server, explorer } = context;
    const { info } = server;
    this.#context = context;
    this.#previews = new Previews(server, { width: 208, height: 130 });
    for (const [formula, { name }] of Object.entries(FORMULAS)) {
      const home = homeOf({ formula });
      const picture = this.#previews.add(home, optionsFor(home, defaultOptions(info), info));
      element("formulas", HTMLElement).append(choice("formula", formula, name, picture));
    }
    const powers = choicesOf("power", info).map((power) => choice("power", power, power));
    element("powers", HTMLElement).append(...powers);

    this.#form.addEventListener("submit", (event) => event.preventDefault());
    this.#form.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLInputElement && target.name !== "") this.#take(target);
    });
    this.#mirror.addEventListener("change", () =>
      explorer.setAttitude(mirrored(explorer.view.camera)),
    );
  }

  opened(): void {
    void this.#previews.loadMissing();
  }

  refresh(byUser: boolean): void {
    const { camera, options } = this.#context.explorer.view;
    const values: Options = { ...PLAIN, ...options };
    for (const radio of this.#form.querySelectorAll<HTMLInputElement>("[type=radio]")) {
      radio.checked = radio.value === String(values[radio.name]);
    }
    const { julia = "", palette, shading } = options;
    this.#julia.show(julia, byUser);
    this.#mirror.checked = isMirrored(camera);
    this.#previews.restyle({ palette, shading });
  }

  /** An emptied c turns the Julia set off, and the reader takes one that is not as links have it. */
  #take({ name, value }: HTMLInputElement): void {
    const { server, pilot, reader } = this.#context;
    const text = value.trim() || PLAIN.julia;
    if (isOption(name, text, server.info)) this.#choose(name, text);
    else
      void reader.read([text], pilot.setOut(), (reading) => this.#choose(name, juliaIn(reading)));
  }

  #choose(name: string, text: string): void {
    const { server, explorer, pilot } = this.#context;
    const { view, display } = explorer;
    const home = homeOf({ ...view.options, ...parseOption(name, text, server.info) });
    this.#julia.dropDraft();
    pilot.switchTo(viewOf(home, view.options, display, server.info));
  }
}
