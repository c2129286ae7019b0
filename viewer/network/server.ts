// Every request that the viewer makes. URLs are relative, so that it works on any sub-path.

import type { Size } from "../geometry/camera.ts";
import { type Coordinates, toCoordinates } from "../geometry/coordinates.ts";
import { type Address, cameraOn, isInWorld, TILE_SIDE } from "../geometry/grid.ts";
import type { Connection } from "./connection.ts";
import { errorFrom } from "./request_error.ts";
import type { Options, ServerInfo } from "./server_info.ts";

/** Options that suit a view, and the shares of it that stay black. */
export interface Survey {
  readonly iterations: number;
  readonly curve: string;
  readonly inside: number;
  readonly undecided: number;
  readonly reach: number;
}

/** A copy of the set, and the view that shows it. */
export interface Minibrot extends Coordinates {
  readonly period: number;
  readonly iterations: number;
  readonly bulb: boolean;
}

/** How far a frame or a search has got. It is empty until the server has anything to say. */
export interface Progress {
  readonly reference_steps?: number;
  readonly progress?: number;
  readonly period?: number;
  readonly refined?: number;
}

const pathOf = ({ z, x, y }: Address, suffix: string): string => `tiles/${z}/${x}/${y}${suffix}`;

function frameQuery(coordinates: Coordinates, { width, height }: Size, options: Options): object {
  return { ...coordinates, size: `${width}x${height}`, ...options };
}

async function accepted(reply: Promise<Response>): Promise<Response> {
  const response = await reply;
  if (!response.ok) throw await errorFrom(response);
  return response;
}

/** Tiles and `info.json` fail at once if the server is busy, since their callers pace the retries. */
export class Server {
  readonly info: ServerInfo;
  readonly #connection: Connection;

  static async connect(connection: Connection): Promise<Server> {
    return new Server(connection, await (await accepted(connection.get("info.json", {}))).json());
  }

  constructor(connection: Connection, info: ServerInfo) {
    this.#connection = connection;
    this.info = info;
  }

  /** A PNG whose body is still streaming. */
  frame(
    coordinates: Coordinates,
    size: Size,
    options: Options,
    signal?: AbortSignal,
    watch?: string,
  ): Promise<Response> {
    const query = frameQuery(coordinates, size, options);
    return accepted(this.#connection.getWhenFree("frame.png", query, signal, watch));
  }

  /** Beyond the world's edge there are no tiles, so a frame of the same square stands in. */
  async tile(
    address: Address,
    size: number,
    options: Options,
    signal: AbortSignal,
  ): Promise<ImageBitmap> {
    const [path, query] = isInWorld(address)
      ? [pathOf(address, size > TILE_SIDE ? "@2x.png" : ".png"), this.#versioned(options)]
      : [
          "frame.png",
          frameQuery(
            toCoordinates(cameraOn(address), TILE_SIDE),
            { width: size, height: size },
            options,
          ),
        ];
    const response = await accepted(this.#connection.get(path, query, signal));
    return createImageBitmap(await response.blob());
  }

  async survey(area: Coordinates, { width, height }: Size, signal: AbortSignal): Promise<Survey> {
    const query = { ...area, size: `${Math.ceil(width)}x${Math.ceil(height)}` };
    return (await accepted(this.#connection.getWhenFree("survey.json", query, signal))).json();
  }

  /** Undefined if no copy of the set has its centre there. */
  async minibrot(
    area: Coordinates,
    signal: AbortSignal,
    watch?: string,
  ): Promise<Minibrot | undefined> {
    const response = await this.#connection.getWhenFree("minibrot.json", area, signal, watch);
    if (response.status === 404) return undefined;
    if (!response.ok) throw await errorFrom(response);
    return response.json();
  }

  /** Of the frame or search that was given this `watch`. */
  async progress(watch: string, signal: AbortSignal): Promise<Progress> {
    return (await accepted(this.#connection.get("progress.json", { watch }, signal))).json();
  }

  /** Lets caches keep a tile until its pixels change. */
  #versioned(query: object): object {
    return { ...query, v: this.info.pixel_version };
  }
}
