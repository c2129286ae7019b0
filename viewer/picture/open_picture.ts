// From a PNG that Mandel made to the view that shows it.

import {
  type Camera,
  type Edges,
  keepInWorld,
  log2PixelSize,
  type Size,
} from "../geometry/camera.ts";
import { snapZoom } from "../geometry/coordinates.ts";
import { type Fixed, FRACTION_BITS, log2Of } from "../geometry/decimal.ts";
import { InputError, quote } from "../input_error.ts";
import type { ServerInfo } from "../network/server_info.ts";
import type { Link } from "../view/link.ts";
import { defaultOptions, readOptions } from "../view/options.ts";
import { findRecord, HEAD_BYTES } from "./png.ts";
import { type PictureRecord, readRecord } from "./record.ts";

export interface OpenedPicture {
  readonly link: Link;
  /** Tells the user where the view differs from the file. */
  readonly remark: string;
}

/** The closest camera that shows the whole rectangle. */
function cameraAround({ left, right, bottom, top }: Edges, screen: Size): Camera {
  const zoomToFit = (span: Fixed, pixels: number): number =>
    Math.log2(pixels) + log2PixelSize(0) - log2Of({ digits: span, exponent: 0 }) + FRACTION_BITS;
  const zoom = Math.min(
    zoomToFit(right - left, screen.width),
    zoomToFit(top - bottom, screen.height),
  );
  return { re: (left + right) / 2n, im: (bottom + top) / 2n, zoom: snapZoom(zoom) };
}

/** The viewer's imaginary axis points up. The set is symmetric, so a flipped picture is there too. */
function cameraFor({ edges, flip }: PictureRecord, screen: Size): Camera {
  const camera = cameraAround(edges, screen);
  const { re, im } = keepInWorld(camera);
  if (re !== camera.re || im !== camera.im) throw new InputError("has its centre off the map.");
  return flip ? { ...camera, im: -im } : camera;
}

async function readHead(file: File): Promise<ArrayBuffer> {
  try {
    return await file.slice(0, HEAD_BYTES).arrayBuffer();
  } catch {
    throw new InputError("could not be read.");
  }
}

/** Throws an InputError that names the file, unless it holds a view. */
export async function openPicture(
  file: File,
  screen: Size,
  info: ServerInfo,
): Promise<OpenedPicture> {
  try {
    const names = info.options.map(({ name }) => name);
    const record = readRecord(findRecord(await readHead(file)), names);
    const problems: string[] = [];
    const given = readOptions(record.options, info, problems);
    const options = { ...defaultOptions(info), ...given };
    const view = {
      camera: cameraFor(record, screen),
      options,
      auto: true,
      autoCurve: "curve" in options,
    };
    const remarks = [`Opened ${quote(file.name)}.`, ...problems.map((problem) => `Its ${problem}`)];
    if (record.flip) remarks.push("It is flipped, so im has the opposite sign here.");
    return {
      link: { view, pinned: "iterations" in given, problems: [] },
      remark: remarks.join(" "),
    };
  } catch (error) {
    throw error instanceof InputError
      ? new InputError(`${quote(file.name)} ${error.message}`)
      : error;
  }
}
