import type { Camera } from "../geometry/camera.ts";
import type { Display } from "../geometry/display.ts";
import { Grid, keyOf } from "../geometry/grid.ts";
import type { RequestError } from "../network/request_error.ts";
import type { Server } from "../network/server.ts";
import { haveSameColours, type Options } from "../view/options.ts";
import { arrange } from "./layers.ts";
import { Painter } from "./painter.ts";
import { TileCache } from "./tile_cache.ts";
import { TileLoader } from "./tile_loader.ts";

const SPARE_BYTES = 128 << 20;
/** The surroundings are loaded last, this many levels coarser, ready for a drag or a zoom out. */
const SURROUNDINGS_LEVELS = 3;

/** The picture on the canvas: loads the tiles of one view, and draws any camera with what it has. */
export class TileLayer {
  readonly #cache = new TileCache(SPARE_BYTES);
  readonly #loader: TileLoader;
  readonly #painter: Painter;
  #visible: bigint[] = [];
  #options: Options | undefined;

  /** `onChange` is called when there is something new to draw or report. */
  constructor(canvas: HTMLCanvasElement, server: Server, onChange: () => void) {
    this.#loader = new TileLoader(server, this.#cache, onChange);
    this.#painter = new Painter(canvas);
  }

  load(camera: Camera, display: Display, options: Options): void {
    const level = display.levelAt(camera.zoom);
    const visible = new Grid(camera, display, level).cover();
    const around = { width: 2 * display.width, height: 2 * display.height };
    const coarse = level - SURROUNDINGS_LEVELS;
    const surroundings = coarse < 0 ? [] : new Grid(camera, around, coarse).cover();
    this.#visible = visible.map(keyOf);
    this.#options = options;
    this.#loader.want([...visible, ...surroundings], display.tileSize, options);
  }

  /** Returns whether some tile is still fading in. */
  draw(camera: Camera, display: Display, nowMs: number): boolean {
    const options = this.#options;
    // Earlier colours have served as stand-ins, and must not come back at the next move.
    if (options && this.progress === 1) {
      this.#cache.removeIf((tile) => !haveSameColours(tile.options, options));
    }
    const layers = arrange([...this.#cache.all()], camera, display, nowMs);
    this.#painter.paint(layers, display);
    return layers.sprites.some((sprite) => sprite.opacity < 1);
  }

  /** The share of the view's tiles that have arrived. */
  get progress(): number {
    const arrived = this.#visible.filter((key) => !this.#loader.isWaitingFor(key));
    return arrived.length / this.#visible.length;
  }

  get error(): RequestError | undefined {
    return this.#loader.error;
  }
}
