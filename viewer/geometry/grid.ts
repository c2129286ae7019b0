// The XYZ tiles of one level, as they lie on the screen. Cameras and points here are in the grid's
// own coordinates, which start at the top left corner of tile 0/0/0.

import { apply, type Camera, type Offset, project, type Size, toPlane, UPRIGHT } from "./camera.ts";
import { FRACTION_BITS, type Point } from "./decimal.ts";
import { determinant, inverse, type Matrix } from "./matrix.ts";

/** The grid goes on past tile 0/0/0, where x or y is outside 0 … 2^z − 1. */
export interface Address {
  readonly z: number;
  readonly x: bigint;
  readonly y: bigint;
}

/** The top left corner and the side, in CSS pixels from the centre of an upright screen. */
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
  return (((y << BigInt(z + 32)) + x) << 16n) + BigInt(z);
}

export function isInRoot({ z, x, y }: Address): boolean {
  return (x | y) >> BigInt(z) === 0n;
}

export function middleOf({ z, x, y }: Address): Point {
  const middle = (index: bigint): bigint => (2n * index + 1n) << sideBits(z + 1);
  return { re: middle(x), im: -middle(y) };
}

/** Half the width and height of the box around a rectangle that the matrix has mapped. */
export function reachOf([a, b, c, d]: Matrix, { width, height }: Size): Offset {
  const half = (p: number, q: number): number => (Math.abs(p) * width + Math.abs(q) * height) / 2;
  return { x: half(a, b), y: half(c, d) };
}

/** A tile's place, counted from the one under the screen's centre. */
interface Cell {
  readonly column: number;
  readonly row: number;
}

export class Grid {
  readonly #screen: Size;
  readonly #toScreen: Matrix;
  /** How far the screen reaches along the rows and columns, and a tile along the screen's sides. */
  readonly #screenReach: Offset;
  readonly #tileReach: Offset;
  /** The tile under the screen's centre, and its square. */
  readonly #middle: Address;
  readonly #square: Square;

  constructor(camera: Camera, screen: Size, z: number) {
    const bits = sideBits(z);
    const x = camera.re >> bits;
    const y = -camera.im >> bits;
    const corner = project({ ...camera, ...UPRIGHT }, x << bits, -(y << bits));
    const side = TILE_SIDE * 2 ** (camera.zoom - z);
    this.#screen = screen;
    this.#toScreen = inverse(toPlane(camera));
    this.#screenReach = reachOf(toPlane(camera), screen);
    this.#tileReach = reachOf(this.#toScreen, { width: side, height: side });
    this.#middle = { z, x, y };
    this.#square = { ...corner, side };
  }

  /** Where a tile of this level lies, or undefined if it is off the screen. */
  place(address: Address): Square | undefined {
    const column = Number(address.x - this.#middle.x);
    const row = Number(address.y - this.#middle.y);
    if (!this.#isVisible({ column, row })) return undefined;
    const { x, y, side } = this.#square;
    return { x: x + column * side, y: y + row * side, side };
  }

  /** Whether so many tiles are all that are on the screen. */
  isFilledBy(count: number): boolean {
    const { width, height } = this.#screen;
    const tileArea = this.#square.side ** 2 * Math.abs(determinant(this.#toScreen));
    // A fine level has far too many to list.
    return (count + 1) * tileArea > width * height && count === this.#cells().length;
  }

  /** The tiles on the screen, from the centre outwards. */
  cover(): Address[] {
    const { z, x, y } = this.#middle;
    const distance = (cell: Cell): number => Math.hypot(...Object.values(this.#centreOf(cell)));
    return this.#cells()
      .sort((a, b) => distance(a) - distance(b))
      .map(({ column, row }) => ({ z, x: x + BigInt(column), y: y + BigInt(row) }));
  }

  #cells(): Cell[] {
    const columns = Math.ceil(this.#screenReach.x / this.#square.side);
    const rows = Math.ceil(this.#screenReach.y / this.#square.side);
    const cells: Cell[] = [];
    for (let row = -rows; row <= rows; row++) {
      for (let column = -columns; column <= columns; column++) cells.push({ column, row });
    }
    return cells.filter((cell) => this.#isVisible(cell));
  }

  #centreOf({ column, row }: Cell): Offset {
    const { x, y, side } = this.#square;
    return { x: x + (column + 0.5) * side, y: y + (row + 0.5) * side };
  }

  /** Two parallelograms overlap unless a side of one of them separates them. */
  #isVisible(cell: Cell): boolean {
    const centre = this.#centreOf(cell);
    const onScreen = apply(this.#toScreen, centre);
    return (
      Math.abs(centre.x) < this.#screenReach.x + this.#square.side / 2 &&
      Math.abs(centre.y) < this.#screenReach.y + this.#square.side / 2 &&
      Math.abs(onScreen.x) < this.#screen.width / 2 + this.#tileReach.x &&
      Math.abs(onScreen.y) < this.#screen.height / 2 + this.#tileReach.y
    );
  }
}
