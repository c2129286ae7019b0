import { type Address, keyOf } from "../geometry/grid.ts";
import type { Options } from "../view/options.ts";

export interface Tile {
  readonly bitmap: ImageBitmap;
  readonly address: Address;
  readonly options: Options;
  /** When its square first had a picture, on the clock of `performance.now()`. */
  readonly shownSinceMs: number;
}

const bytesOf = ({ bitmap }: Tile): number => 4 * bitmap.width * bitmap.height;

/**
 * Decoded tiles, one for each address. A tile with outdated options stays until its successor comes.
 * Those in use always stay; the rest are limited to `spareBytes`, and the least recently used go.
 */
export class TileCache {
  readonly #spareBytes: number;
  /** The least recently used comes first. */
  readonly #tiles = new Map<bigint, Tile>();
  #inUse = new Set<bigint>();

  constructor(spareBytes: number) {
    this.#spareBytes = spareBytes;
  }

  get(key: bigint): Tile | undefined {
    return this.#tiles.get(key);
  }

  all(): Iterable<Tile> {
    return this.#tiles.values();
  }

  add(address: Address, options: Options, bitmap: ImageBitmap): void {
    const key = keyOf(address);
    const shownSinceMs = this.#tiles.get(key)?.shownSinceMs ?? performance.now();
    this.#remove(key);
    this.#tiles.set(key, { bitmap, address, options, shownSinceMs });
    this.#trim();
  }

  /** Names all the tiles now in use, whether or not they have arrived. */
  use(keys: Iterable<bigint>): void {
    this.#inUse = new Set(keys);
    for (const key of this.#inUse) {
      const tile = this.#tiles.get(key);
      if (tile && this.#tiles.delete(key)) this.#tiles.set(key, tile);
    }
    this.#trim();
  }

  removeIf(unwanted: (tile: Tile) => boolean): void {
    for (const [key, tile] of this.#tiles) {
      if (unwanted(tile)) this.#remove(key);
    }
  }

  #trim(): void {
    const spare = [...this.#tiles].filter(([key]) => !this.#inUse.has(key));
    let bytes = 0;
    for (const [key, tile] of spare.reverse()) {
      bytes += bytesOf(tile);
      if (bytes > this.#spareBytes) this.#remove(key);
    }
  }

  #remove(key: bigint): void {
    this.#tiles.get(key)?.bitmap.close();
    this.#tiles.delete(key);
  }
}
