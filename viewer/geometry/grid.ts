// The XYZ tiles of one level, as they lie on the screen.

import { type Camera, type Edges, type Offset, project, type Size, WORLD } from "./camera.ts";
import { FRACTION_BITS } from "./decimal.ts";

/** The grid goes on past the world's edge, where x or y is outside 0 … 2^z − 1. */
export interface Address {
  readonly z: number;
  readonly x: bigint;
  readonly y: bigint;
}

/** The top left corner and the side, in CSS pixels from the screen's centre. */
export interface Square extends Offset {
  readonly side: number;
}

/** The CSS pixels across a tile whose level equals the zoom. */
export const TILE_SIDE = 256;

export const DEEPEST_LEVEL = 32_768;

/** A tile of level z is 2^this fixed-point units wide. */
const sideBits = (z: number): bigint => BigInt(FRACTION_BITS + 2 - z);

/** A Map key. It is a number because writing out a deep address takes milliseconds. */
export function keyOf({ z, x, y }: Address): bigint {
  return (((y << BigInt(z + 16)) + x) << 16n) + BigInt(z);
}

export function isInWorld({ z, x, y }: Address): boolean {
  return (x | y) >> BigInt(z) === 0n;
}

export function edgesOf({ z, x, y }: Address): Edges {
  const side = 1n << sideBits(z);
  const left = WORLD.left + x * side;
  const top = WORLD.top - y * side;
  return { left, right: left + side, bottom: top - side, top };
}

/** The camera that fills a screen of TILE_SIDE pixels a side with this tile. */
export function cameraOn({ z, x, y }: Address): Camera {
  const middle = (index: bigint): bigint => (2n * index + 1n) << sideBits(z + 1);
  return { re: WORLD.left + middle(x), im: WORLD.top - middle(y), zoom: z };
}

export class Grid {
  readonly #screen: Size;
  /** The tile under the screen's centre, and its square. */
  readonly #middle: Address;
  readonly #square: Square;

  constructor(camera: Camera, screen: Size, z: number) {
    const bits = sideBits(z);
    const x = (camera.re - WORLD.left) >> bits;
    const y = (WORLD.top - camera.im) >> bits;
    const corner = project(camera, WORLD.left + (x << bits), WORLD.top - (y << bits));
    this.#screen = screen;
    this.#middle = { z, x, y };
    this.#square = { ...corner, side: TILE_SIDE * 2 ** (camera.zoom - z) };
  }

  /** Where a tile of this level lies, or undefined if it is off the screen. */
  place(address: Address): Square | undefined {
    const column = Number(address.x - this.#middle.x);
    const row = Number(address.y - this.#middle.y);
    const { left, right, top, bottom } = this.#span();
    if (column < left || column >= right || row < top || row >= bottom) return undefined;
    const { x, y, side } = this.#square;
    return { x: x + column * side, y: y + row * side, side };
  }

  /** How many tiles are on the screen. */
  get count(): number {
    const { left, right, top, bottom } = this.#span();
    return (right - left) * (bottom - top);
  }

  /** The tiles on the screen, from the centre outwards. */
  cover(): Address[] {
    const { left, right, top, bottom } = this.#span();
    const { x, y, side } = this.#square;
    const cells: { address: Address; distance: number }[] = [];
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        cells.push({
          address: {
            z: this.#middle.z,
            x: this.#middle.x + BigInt(column),
            y: this.#middle.y + BigInt(row),
          },
          distance: Math.hypot(x + (column + 0.5) * side, y + (row + 0.5) * side),
        });
      }
    }
    return cells.sort((a, b) => a.distance - b.distance).map((cell) => cell.address);
  }

  /** The columns and rows on the screen, counted from the middle tile. The ends are exclusive. */
  #span(): { left: number; right: number; top: number; bottom: number } {
    const { x, y, side } = this.#square;
    const { width, height } = this.#screen;
    return {
      left: Math.floor((-width / 2 - x) / side),
      right: Math.ceil((width / 2 - x) / side),
      top: Math.floor((-height / 2 - y) / side),
      bottom: Math.ceil((height / 2 - y) / side),
    };
  }
}
