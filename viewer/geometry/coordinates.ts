// Cameras to and from the text that links, people and the server use.

import { InputError } from "../input_error.ts";
import { type Attitude, type Camera, type Edges, log2PixelSize, wrapDegrees } from "./camera.ts";
import {
  type Fixed,
  formatFixed,
  formatPowerOfTwo,
  log2Of,
  MAX_PLACES,
  parseDecimal,
  parseDouble,
  toFixed,
} from "./decimal.ts";
import { areEqual, IDENTITY, parseTransform, singularValues } from "./matrix.ts";

export interface Coordinates {
  readonly re: string;
  readonly im: string;
  /** Half the view's height. */
  readonly radius: string;
  readonly transform?: string;
  readonly rotate?: string;
}

/** The decimal places that tell neighbouring pixels apart, in the direction where they are closest. */
export function placesAt({ zoom, transform }: Camera): number {
  const log2Spacing = log2PixelSize(zoom) + Math.log2(singularValues(transform).least);
  return Math.max(1, Math.ceil(-log2Spacing * Math.log10(2)));
}

/** Describes a view `height` pixels high, to within a thousandth of a pixel or as it was given. */
export function toCoordinates(camera: Camera, height: number): Coordinates {
  const { re, im, zoom, transform, rotate, givenPlaces = 0 } = camera;
  const places = Math.max(placesAt(camera) + 3, givenPlaces);
  return {
    re: formatFixed(re, places),
    im: formatFixed(im, places),
    radius: formatPowerOfTwo(Math.log2(height / 2) + log2PixelSize(zoom), 8),
    ...(!areEqual(transform, IDENTITY) && { transform: transform.join(",") }),
    ...(rotate !== 0 && { rotate: String(rotate) }),
  };
}

function parseWithin(field: string, text: string, low: Fixed, high: Fixed): Fixed {
  const value = toFixed(parseDecimal(field, text));
  if (value >= low && value <= high) return value;
  throw InputError.about(field, `from ${formatFixed(low, 2)} to ${formatFixed(high, 2)}`, text);
}

/** The base-2 logarithm of a positive number. */
function parseScale(field: string, text: string): number {
  const scale = parseDecimal(field, text);
  if (scale.digits <= 0n) throw InputError.about(field, "greater than 0", text);
  return log2Of(scale);
}

/** Undoes rounding errors about a whole zoom, where tiles are sharpest. */
export function snapZoom(zoom: number): number {
  return Math.abs(zoom - Math.round(zoom)) < 1e-6 ? Math.round(zoom) : zoom;
}

/** The transform's own scale comes apart from it, as the `levels` by which it zooms out. */
function parseAttitude({ transform, rotate = "0" }: Partial<Coordinates>): {
  attitude: Attitude;
  levels: number;
} {
  const { matrix, exponent } = parseTransform(transform || IDENTITY.join(","));
  const degrees = parseDouble(rotate);
  if (!Number.isFinite(degrees)) throw InputError.about("rotate", "a number of degrees", rotate);
  return { attitude: { transform: matrix, rotate: wrapDegrees(degrees) }, levels: exponent };
}

/** The camera that shows these coordinates on a screen `height` pixels high. */
export function toCamera(coordinates: Coordinates, height: number, world: Edges): Camera {
  const { re, im, radius } = coordinates;
  const { attitude, levels } = parseAttitude(coordinates);
  const zoom = Math.log2(height / 2) + log2PixelSize(0) - parseScale("radius", radius) - levels;
  const places = Math.max(0, -parseDecimal("re", re).exponent, -parseDecimal("im", im).exponent);
  return {
    re: parseWithin("re", re, world.left, world.right),
    im: parseWithin("im", im, world.bottom, world.top),
    zoom: snapZoom(zoom),
    givenPlaces: Math.min(places, MAX_PLACES),
    ...attitude,
  };
}
