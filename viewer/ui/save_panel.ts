import type { Size } from "../geometry/camera.ts";
import { toCoordinates } from "../geometry/coordinates.ts";
import { Narrator, watched } from "../network/watch.ts";
import type { Context } from "./context.ts";
import type { Panel } from "./dock.ts";
import { element, onClick } from "./dom.ts";
import { Downloads } from "./downloads.ts";

/** Saves the view's centre and height as a PNG of a chosen size, or as a location file. */
export class SavePanel implements Panel {
  readonly #preset = element("save-preset", HTMLSelectElement);
  readonly #width = element("save-width", HTMLInputElement);
  readonly #height = element("save-height", HTMLInputElement);
  readonly #start = element("save-start", HTMLButtonElement);
  readonly #context: Context;
  readonly #downloads: Downloads;
  #saving: AbortController | undefined;

  constructor(context: Context) {
    this.#context = context;
    this.#downloads = new Downloads(context.messages);
    for (const side of [this.#width, this.#height]) {
      side.max = String(context.server.info.limits.max_frame_side);
      side.addEventListener("input", () => {
        this.#preset.value = "custom";
      });
    }
    this.#preset.addEventListener("change", () => this.refresh());
    element("save", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.#saving) void this.#savePicture();
    });
    onClick("save-cancel", () => this.#saving?.abort());
    onClick("save-kfr", () => void this.#saveLocation());
  }

  /** Undefined while its fields are faulty. */
  get size(): Size | undefined {
    if (!this.#width.validity.valid || !this.#height.validity.valid) return undefined;
    return { width: this.#width.valueAsNumber, height: this.#height.valueAsNumber };
  }

  get format(): string {
    return element("save-fine", HTMLInputElement).checked ? "png16" : "png";
  }

  refresh(): void {
    if (this.#preset.value === "custom") return;
    const { width, height } = this.#screen;
    const size = this.#preset.value === "screen" ? `${width}x${height}` : this.#preset.value;
    [this.#width.value = "", this.#height.value = ""] = size.split("x");
  }

  /** In device pixels. */
  get #screen(): Size {
    const { width, height, density } = this.#context.explorer.display;
    return { width: Math.round(width * density), height: Math.round(height * density) };
  }

  async #savePicture(): Promise<void> {
    const { size } = this;
    if (!size) return;
    const { server, explorer, messages } = this.#context;
    const { view, display } = explorer;
    const coordinates = toCoordinates(view.camera, display.height);
    const options = { ...view.options, format: this.format };
    const saving = new AbortController();
    this.#setSaving(saving);
    const picture = watched(
      server,
      new Narrator(options.iterations),
      (text) => element("save-progress", HTMLElement).replaceChildren(text),
      (watch) =>
        server.frame(coordinates, size, options, saving.signal, watch, (bytes) => {
          this.#start.textContent = `Rendering… ${(bytes / 1e6).toFixed(1)} MB`;
        }),
    );
    const name = `mandel-${size.width}x${size.height}.png`;
    await this.#downloads.save(name, messages.during(`Rendering ${name}…`, picture), saving.signal);
    this.#setSaving(undefined);
  }

  #saveLocation(): Promise<void> {
    const { server, explorer, messages } = this.#context;
    const { view, display } = explorer;
    const file = server.kfr(toCoordinates(view.camera, display.height), this.#screen, view.options);
    return this.#downloads.save("mandel.kfr", messages.during("Writing mandel.kfr…", file));
  }

  #setSaving(saving: AbortController | undefined): void {
    this.#saving = saving;
    this.#start.textContent = saving ? "Rendering…" : "Save picture";
    this.#start.ariaDisabled = String(saving !== undefined);
    element("save-cancel", HTMLButtonElement).disabled = !saving;
  }
}
