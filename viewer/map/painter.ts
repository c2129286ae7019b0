import type { Display } from "../geometry/display.ts";
import type { Layers, Sprite } from "./layers.ts";

const HAZE_SIDE = 6;

function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  return context;
}

/** Draws tiles on the canvas. Where there are none, it shows a haze of the last whole picture. */
export class Painter {
  readonly #context: CanvasRenderingContext2D;
  readonly #haze = contextOf(document.createElement("canvas"));
  #wasOpaque = false;

  constructor(canvas: HTMLCanvasElement) {
    this.#context = contextOf(canvas);
    this.#haze.canvas.width = HAZE_SIDE;
    this.#haze.canvas.height = HAZE_SIDE;
  }

  paint({ sprites, opaque }: Layers, display: Display): void {
    const context = this.#context;
    const { canvas } = context;
    if (this.#wasOpaque && !opaque) this.#haze.drawImage(canvas, 0, 0, HAZE_SIDE, HAZE_SIDE);
    this.#wasOpaque = opaque;

    const width = Math.round(display.width * display.density);
    const height = Math.round(display.height * display.density);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    if (!opaque) {
      context.globalAlpha = 1;
      context.drawImage(this.#haze.canvas, 0, 0, width, height);
    }
    for (const sprite of sprites) this.#draw(sprite, display.density);
  }

  #draw({ tile, square, opacity }: Sprite, density: number): void {
    const context = this.#context;
    // Edges lie on device pixels, so that neighbours meet with no seam. The bias keeps an edge
    // exactly between two pixels from rounding differently for the tiles on its two sides.
    const snap = (offset: number, extent: number): number =>
      Math.round(extent / 2 + offset * density + 1 / 128);
    const left = snap(square.x, context.canvas.width);
    const right = snap(square.x + square.side, context.canvas.width);
    const top = snap(square.y, context.canvas.height);
    const bottom = snap(square.y + square.side, context.canvas.height);
    context.globalAlpha = opacity;
    context.drawImage(tile.bitmap, left, top, right - left, bottom - top);
  }
}
