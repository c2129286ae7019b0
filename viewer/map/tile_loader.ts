import { type Address, keyOf } from "../geometry/grid.ts";
import { RequestError, retryDelayMs } from "../network/request_error.ts";
import { haveSamePixels, type Options } from "../view/options.ts";
import type { TileCache } from "./tile_cache.ts";

/** A browser has six connections to an HTTP/1.1 server. One stays free for what the user asks next. */
const MAX_IN_FLIGHT = 5;

type FetchTile = (
  address: Address,
  size: number,
  options: Options,
  signal: AbortSignal,
) => Promise<ImageBitmap>;

interface Job {
  readonly address: Address;
  readonly size: number;
  readonly options: Options;
  flight?: AbortController | undefined;
  /** Why it is no use to try again. */
  refusal?: RequestError;
}

/**
 * Fills the cache with the tiles that are wanted, in order. A failure that may pass pauses all new
 * requests for a while, since it says more about the server than about the tile.
 */
export class TileLoader {
  readonly #fetchTile: FetchTile;
  readonly #cache: TileCache;
  readonly #onChange: () => void;
  /** What is wanted and has not arrived, the most urgent first. */
  #jobs = new Map<bigint, Job>();
  /** The last failure that may pass, until some tile arrives. */
  #trouble: RequestError | undefined;
  #paused = false;
  #pausesInARow = 0;

  /** `onChange` is called when a tile arrives or fails. */
  constructor(fetchTile: FetchTile, cache: TileCache, onChange: () => void) {
    this.#fetchTile = fetchTile;
    this.#cache = cache;
    this.#onChange = onChange;
  }

  /** Replaces the list of wanted tiles, and aborts requests for any others. */
  want(addresses: readonly Address[], size: number, options: Options): void {
    const wanted = new Map(addresses.map((address) => [keyOf(address), address]));
    const jobs = new Map<bigint, Job>();
    for (const [key, address] of wanted) {
      const tile = this.#cache.get(key);
      if (tile?.bitmap.width === size && haveSamePixels(tile.options, options)) continue;
      const job = this.#jobs.get(key);
      const isSame = job?.size === size && haveSamePixels(job.options, options);
      jobs.set(key, isSame ? job : { address, size, options });
    }
    for (const [key, job] of this.#jobs) {
      if (jobs.get(key) !== job) job.flight?.abort();
    }
    this.#jobs = jobs;
    this.#cache.use(wanted.keys());
    this.#startMore();
  }

  isWaitingFor(key: bigint): boolean {
    return this.#jobs.has(key);
  }

  /** What keeps the wanted tiles from arriving, if anything does. */
  get error(): RequestError | undefined {
    const errors = [...this.#jobs.values()].map(({ refusal }) => refusal ?? this.#trouble);
    return errors.find((error) => error);
  }

  #startMore(): void {
    if (this.#paused) return;
    const jobs = [...this.#jobs.values()];
    const room = MAX_IN_FLIGHT - jobs.filter((job) => job.flight).length;
    for (const job of jobs.filter((job) => !job.flight && !job.refusal).slice(0, room)) {
      void this.#run(job);
    }
  }

  async #run(job: Job): Promise<void> {
    job.flight = new AbortController();
    const { signal } = job.flight;
    try {
      const bitmap = await this.#fetchTile(job.address, job.size, job.options, signal);
      if (signal.aborted) return bitmap.close();
      this.#jobs.delete(keyOf(job.address));
      this.#cache.add(job.address, job.options, bitmap);
      this.#trouble = undefined;
      this.#pausesInARow = 0;
    } catch (cause) {
      if (signal.aborted) return;
      job.flight = undefined;
      const error = RequestError.from(cause);
      if (error.retryAfterMs === undefined) job.refusal = error;
      else this.#pause(error);
    }
    this.#startMore();
    this.#onChange();
  }

  #pause(error: RequestError): void {
    this.#trouble = error;
    if (this.#paused) return;
    this.#paused = true;
    const resume = (): void => {
      this.#paused = false;
      this.#startMore();
    };
    setTimeout(resume, retryDelayMs(error, ++this.#pausesInARow));
  }
}
