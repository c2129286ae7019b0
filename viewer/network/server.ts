// Every request that the viewer makes. URLs are relative, so that it works on any sub-path.

import type { Size } from "../geometry/camera.ts";
import { type Coordinates, toCoordinates } from "../geometry/coordinates.ts";
import { type Fractal, fractalOf, isPlain, PLAIN } from "../geometry/fractal.ts";
import { type Address, TILE_SIDE } from "../geometry/grid.ts";
import type { Tiling } from "../geometry/tiling.ts";
import type { Connection, HttpRequest } from "./connection.ts";
import { checkEcho, checkPicture } from "./echo.ts";
import type { Reading } from "./reading.ts";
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

/** How far a frame, a survey or a search has got. It is empty until the server has anything to say. */
export interface Progress {
  readonly reference_steps?: number;
  readonly progress?: number;
  readonly reach?: number;
  readonly period?: number;
  readonly refined?: number;
}

function frameQuery(coordinates: Coordinates, { width, height }: Size, options: Options): object {
  return { ...coordinates, size: `${width}x${height}`, ...options };
}

async function accepted(response: Response): Promise<Response> {
  if (!response.ok) throw await errorFrom(response);
  return response;
}

const jsonOf = async <T>(response: Response): Promise<T> => (await accepted(response)).json();

async function pictureOf(response: Response, onBytes?: (received: number) => void): Promise<Blob> {
  const reader = (await accepted(response)).body?.getReader();
  const parts: Blob[] = [];
  let bytes = 0;
  for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
    // A browser may keep blobs on disk, which matters for a poster.
    parts.push(new Blob([read.value]));
    bytes += read.value.length;
    onBytes?.(bytes);
  }
  return new Blob(parts, { type: "image/png" });
}

export class Server {
  readonly info: ServerInfo;
  readonly #connection: Connection;

  static async connect(connection: Connection): Promise<Server> {
    return new Server(
      connection,
      await connection.send({ path: "info.json", impatient: true }, jsonOf<ServerInfo>),
    );
  }

  constructor(connection: Connection, info: ServerInfo) {
    this.#connection = connection;
    this.info = info;
  }

  /** A whole PNG. */
  frame(
    coordinates: Coordinates,
    size: Size,
    options: Options,
    signal?: AbortSignal,
    watch?: string,
    onBytes?: (received: number) => void,
  ): Promise<Blob> {
    const query = frameQuery(coordinates, size, options);
    return this.#picture({ path: "frame.png", query, signal, watch }, onBytes);
  }

  /** A square of the tiling: the server's tile if it has one, and otherwise a frame. */
  async tile(
    tiling: Tiling,
    address: Address,
    size: number,
    options: Options,
    signal: AbortSignal,
  ): Promise<ImageBitmap> {
    const [path, query] = tiling.isServed(address)
      ? this.#tileRequest(address, size, options)
      : [
          "frame.png",
          frameQuery(
            toCoordinates(tiling.cameraOn(address), TILE_SIDE),
            { width: size, height: size },
            options,
          ),
        ];
    const picture = await this.#picture({ path, query, signal, impatient: true });
    return createImageBitmap(picture);
  }

  survey(
    area: Coordinates,
    { width, height }: Size,
    fractal: Fractal,
    signal: AbortSignal,
    watch: string,
  ): Promise<Survey> {
    const size = `${Math.ceil(width)}x${Math.ceil(height)}`;
    const query = { ...area, size, ...fractalOf(fractal) };
    const request = { path: "survey.json", query, signal, watch, impatient: true };
    return this.#connection.send(request, jsonOf<Survey>);
  }

  /** Undefined if no copy of the set has its centre there. */
  minibrot(
    area: Coordinates,
    fractal: Fractal,
    signal: AbortSignal,
    watch?: string,
  ): Promise<Minibrot | undefined> {
    const query = { ...area, ...fractalOf(fractal) };
    return this.#connection.send(
      { path: "minibrot.json", query, signal, watch },
      async (response) => {
        if (response.status === 404) return undefined;
        const json = await (await accepted(response)).text();
        checkEcho(Object.keys(fractalOf(fractal)), json);
        return JSON.parse(json);
      },
    );
  }

  /** Of the request that was given this `watch`. */
  progress(watch: string, signal: AbortSignal): Promise<Progress> {
    const request = { path: "progress.json", query: { watch }, signal, impatient: true };
    return this.#connection.send(request, jsonOf<Progress>);
  }

  /** The place or the palette in some text, or in the file of this name. */
  read(body: Blob, name: string | undefined, signal: AbortSignal): Promise<Reading> {
    const request = { path: "location.json", query: { ...(name && { name }) }, body, signal };
    return this.#connection.send(request, jsonOf<Reading>);
  }

  /** The view as a location file of Kalles Fraktaler. */
  kfr(coordinates: Coordinates, size: Size, options: Options): Promise<Blob> {
    const request = { path: "location.kfr", query: frameQuery(coordinates, size, options) };
    return this.#connection.send(request, async (response) => (await accepted(response)).blob());
  }

  async #picture(request: HttpRequest, onBytes?: (received: number) => void): Promise<Blob> {
    const picture = await this.#connection.send(request, (response) =>
      pictureOf(response, onBytes),
    );
    await checkPicture(picture, request.query ?? {});
    return picture;
  }

  #tileRequest({ z, x, y }: Address, size: number, options: Options): [string, object] {
    const { formula = PLAIN.formula, ...rest } = options;
    // A server that knows only the plain set has no such folder, so it cannot send the wrong picture.
    const folder = isPlain(options) ? "tiles" : `tiles/${formula}`;
    const path = `${folder}/${z}/${x}/${y}${size > TILE_SIDE ? "@2x" : ""}.png`;
    // The version lets caches keep a tile until its pixels change.
    return [path, { ...rest, v: this.info.pixel_version }];
  }
}
