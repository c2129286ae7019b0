// "Auto": an iteration limit that is high enough to show a view's detail, and no higher.
//
// A survey counts a few thousand points of the view at a far higher limit. Only points that then
// escape can raise the limit, so the inside of the set never does.

import type { Camera, Size } from "../geometry/camera.ts";
import { type Address, Grid, isInWorld, TILE_SIDE } from "../geometry/grid.ts";
import { COUNTS_SIDE, type Server } from "../network/server.ts";

/** It raises no limit above this, at which a tile may already take minutes. */
const MOST = 1e7;
/** The share of the screen that may be black for want of iterations. */
const NEGLIGIBLE = 0.005;
/** How many times the present limit a survey goes to. */
const REACH = 16;

/** The count that all but a negligible share of the points either stay within or never escape by. */
function neededLimit(counts: readonly number[], reach: number): number {
  const escaped = counts.filter((count) => count < reach).sort((a, b) => b - a);
  return escaped[Math.floor(counts.length * NEGLIGIBLE)] ?? 0;
}

type Counter = Pick<Server, "counts" | "info">;

export class AutoLimit {
  readonly #server: Counter;
  /** What the last survey or link asked for. Nearby views start from it. */
  #floor = 0;

  constructor(server: Counter) {
    this.#server = server;
  }

  startFrom(iterations: number): void {
    this.#floor = iterations;
  }

  /** The limit for a view that has not been surveyed. It is never below the server's default. */
  limitAt(level: number): number {
    const limit = Math.max(1000 + 250 * level, this.#floor);
    return Math.min(limit, this.#server.info.limits.max_iterations);
  }

  /**
   * The limit that a view should have, given its present one and the share that this left undecided.
   * It is never lower, since the work is done; a surplus is given up at the next move.
   */
  async review(
    camera: Camera,
    screen: Size,
    { limit, undecided }: { limit: number; undecided: number },
    signal: AbortSignal,
  ): Promise<number> {
    const lacksDetail = undecided > NEGLIGIBLE;
    if (!lacksDetail && this.#floor === 0) return limit;
    const most = Math.min(this.#server.info.limits.max_iterations, Math.max(limit, MOST));
    if (limit > 2 ** 32 - 1) return limit; // The survey's counts have 32 bits.
    const reach = lacksDetail ? Math.min(limit * REACH, most) : limit;
    const needed = neededLimit(await this.#survey(camera, screen, reach, signal), reach);
    signal.throwIfAborted();
    // Powers of two with room to spare, so that small moves keep their tiles.
    const ample = Math.min(2 ** Math.ceil(Math.log2(1.5 * needed)), most);
    if (needed >= limit || ample <= this.#floor / 4) this.#floor = ample;
    return needed >= limit ? ample : limit;
  }

  /** The counts of 64 to 128 points along the screen's longer side, in a square lattice. */
  async #survey(
    camera: Camera,
    screen: Size,
    reach: number,
    signal: AbortSignal,
  ): Promise<number[]> {
    const tilesAcross = Math.max(screen.width, screen.height, TILE_SIDE) / TILE_SIDE;
    const level = Math.max(0, Math.ceil(camera.zoom - Math.log2(tilesAcross)));
    const grid = new Grid(camera, screen, level);
    const countsOnScreen = async (address: Address): Promise<number[]> => {
      const square = grid.place(address);
      if (!square || !isInWorld(address)) return [];
      const isWithin = (start: number, index: number, extent: number): boolean =>
        Math.abs(start + ((index + 0.5) * square.side) / COUNTS_SIDE) < extent / 2;
      return [...(await this.#server.counts(address, reach, signal))].filter(
        (_, i) =>
          isWithin(square.x, i % COUNTS_SIDE, screen.width) &&
          isWithin(square.y, Math.floor(i / COUNTS_SIDE), screen.height),
      );
    };
    return (await Promise.all(grid.cover().map(countsOnScreen))).flat();
  }
}
