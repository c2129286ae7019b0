// Cameras to and from the decimal centre and radius that links, people and the server use.

import { InputError } from "../input_error.ts";
import { type Camera, log2PixelSize, WORLD } from "./camera.ts";
import {
  type Fixed,
  formatFixed,
  formatPowerOfTwo,
  log2Of,
  parseDecimal,
  toFixed,
} from "./decimal.ts";

export interface Coordinates {
  readonly re: string;
  readonly im: string;
  /** Half the view's height. */
  readonly radius: string;
}

/** The decimal places that tell neighbouring pixels apart. */
export function placesAt(zoom: number): number {
  return Math.max(1, Math.ceil(-log2PixelSize(zoom) * Math.log10(2)));
}

/** Describes a view `height` pixels high, to within a thousandth of a pixel. */
export function toCoordinates({ re, im, zoom }: Camera, height: number): Coordinates {
  const places = placesAt(zoom) + 3;
  return {
    re: formatFixed(re, places),
    im: formatFixed(im, places),
    radius: formatPowerOfTwo(Math.log2(height / 2) + log2PixelSize(zoom), 8),
  };
}

function parseWithin(field: string, text: string, low: Fixed, high: Fixed): Fixed {
  const value = toFixed(parseDecimal(field, text));
  if (value >= low && value <= high) return value;
  throw InputError.about(field, `from ${formatFixed(low, 2)} to ${formatFixed(high, 2)}`, text);
}

/** The base-2 logarithm of a positive number. */
export function parseScale(field: string, text: string): number {
  const scale = parseDecimal(field, text);
  if (scale.digits <= 0n) throw InputError.about(field, "greater than 0", text);
  return log2Of(scale);
}

/** Undoes rounding errors about a whole zoom, where tiles are sharpest. */
export function snapZoom(zoom: number): number {
  return Math.abs(zoom - Math.round(zoom)) < 1e-6 ? Math.round(zoom) : zoom;
}

/** The camera that shows these coordinates on a screen `height` pixels high. */
export function toCamera({ re, im, radius }: Coordinates, height: number): Camera {
  const zoom = Math.log2(height / 2) + log2PixelSize(0) - parseScale("radius", radius);
  return {
    re: parseWithin("re", re, WORLD.left, WORLD.right),
    im: parseWithin("im", im, WORLD.bottom, WORLD.top),
    zoom: snapZoom(zoom),
  };
}
