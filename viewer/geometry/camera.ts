// Where the viewer looks. Positions are exact; only distances on the screen are doubles.

import { type Fixed, FRACTION_BITS } from "./decimal.ts";

export interface Camera {
  readonly re: Fixed;
  readonly im: Fixed;
  /** At zoom z, a tile of level z is 256 CSS pixels wide. It need not be whole. */
  readonly zoom: number;
}

/** CSS pixels rightwards and downwards, from the screen's centre if it names a point. */
export interface Offset {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** A rectangle of the plane. */
export interface Edges {
  readonly left: Fixed;
  readonly right: Fixed;
  readonly bottom: Fixed;
  readonly top: Fixed;
}

export const CENTRE: Offset = { x: 0, y: 0 };

const QUARTER: Fixed = 1n << BigInt(FRACTION_BITS - 2);

/** The square of tile 0/0/0. */
export const WORLD: Edges = {
  left: -11n * QUARTER,
  right: 5n * QUARTER,
  bottom: -8n * QUARTER,
  top: 8n * QUARTER,
};

/** At zoom 0 a pixel is 4/256 wide. */
export const log2PixelSize = (zoom: number): number => -6 - zoom;

const SUBPIXEL_BITS = 32;

/** A pixel's width as scale × 2^shift fixed-point units, with a scale near 2^SUBPIXEL_BITS. */
function pixelSize(zoom: number): { scale: number; shift: bigint } {
  const whole = Math.floor(zoom);
  return {
    scale: 2 ** (SUBPIXEL_BITS + whole - zoom),
    shift: BigInt(FRACTION_BITS + log2PixelSize(whole) - SUBPIXEL_BITS),
  };
}

/** Moves the centre to the point now at `offset`. */
export function pan({ re, im, zoom }: Camera, offset: Offset): Camera {
  const { scale, shift } = pixelSize(zoom);
  const distance = (pixels: number): Fixed => BigInt(Math.round(pixels * scale)) << shift;
  return { re: re + distance(offset.x), im: im - distance(offset.y), zoom };
}

/** Where a point appears. Infinite if it is too far away for a double. */
export function project(camera: Camera, re: Fixed, im: Fixed): Offset {
  const { scale, shift } = pixelSize(camera.zoom);
  return {
    x: Number((re - camera.re) >> shift) / scale,
    y: Number((camera.im - im) >> shift) / scale,
  };
}

/** Changes the zoom while the point at `anchor` stays where it is. */
export function zoomAbout(camera: Camera, anchor: Offset, zoom: number): Camera {
  return pan({ ...pan(camera, anchor), zoom }, { x: -anchor.x, y: -anchor.y });
}

/**
 * The camera with the share `remaining` of the way from `from` to `to` still to go. The zoom changes
 * evenly, and a point that has one place on the screen at both ends keeps it throughout.
 */
export function approach(from: Camera, to: Camera, remaining: number): Camera {
  const levels = to.zoom - from.zoom;
  const share =
    Math.abs(levels) < 1e-6 ? remaining : (2 ** (levels * remaining) - 1) / (2 ** levels - 1);
  const start = project(to, from.re, from.im);
  const centre = pan(to, { x: start.x * share, y: start.y * share });
  return { ...centre, zoom: to.zoom - levels * remaining };
}

/** The nearest camera whose centre is on the map. */
export function keepInWorld({ re, im, zoom }: Camera): Camera {
  const clamp = (value: Fixed, low: Fixed, high: Fixed): Fixed => {
    if (value < low) return low;
    return value > high ? high : value;
  };
  return { re: clamp(re, WORLD.left, WORLD.right), im: clamp(im, WORLD.bottom, WORLD.top), zoom };
}
