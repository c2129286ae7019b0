// Where the viewer looks. Positions are exact; only distances on the screen are doubles.

import { type Fixed, FRACTION_BITS, type Point } from "./decimal.ts";
import {
  determinant,
  IDENTITY,
  inverse,
  type Matrix,
  MIRROR,
  product,
  rotation,
} from "./matrix.ts";

/** The options of these names. An offset on the screen is turned first, and then transformed. */
export interface Attitude {
  /** It changes areas at most twofold, so that the zoom alone tells the depth. */
  readonly transform: Matrix;
  /** The degrees by which the picture is turned clockwise, over -180 and up to 180. */
  readonly rotate: number;
}

export interface Camera extends Point, Attitude {
  /** At zoom z, a tile of level z is 256 CSS pixels wide. It need not be whole. */
  readonly zoom: number;
  /** The decimal places with which the centre was given. They are all kept until it moves. */
  readonly givenPlaces?: number;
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

export const UPRIGHT: Attitude = { transform: IDENTITY, rotate: 0 };

/** The same angle in the range of `rotate`, without the noise of sums. */
export function wrapDegrees(degrees: number): number {
  const rest = Math.round((degrees % 360) * 1e6);
  return (rest - 360e6 * Math.ceil(rest / 360e6 - 0.5)) / 1e6;
}

/** Takes an offset on the screen to the same offset on an upright one. */
export function toPlane({ transform, rotate }: Attitude): Matrix {
  return product(transform, rotation(rotate));
}

/** The signs are there because an offset's y runs downwards. */
export function apply([a, b, c, d]: Matrix, { x, y }: Offset): Offset {
  return { x: a * x - b * y, y: d * y - c * x };
}

export const isMirrored = ({ transform }: Attitude): boolean => determinant(transform) < 0;

/** Swaps the top and bottom of the screen. */
export function mirrored({ transform, rotate }: Attitude): Attitude {
  return { transform: product(transform, MIRROR), rotate: wrapDegrees(-rotate) };
}

/** Keeps only the turn, and a mirror if there is one. */
export function unstretched(attitude: Attitude): Attitude {
  return { transform: isMirrored(attitude) ? MIRROR : IDENTITY, rotate: attitude.rotate };
}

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
export function pan(camera: Camera, offset: Offset): Camera {
  if (offset.x === 0 && offset.y === 0) return camera;
  const { scale, shift } = pixelSize(camera.zoom);
  const distance = (pixels: number): Fixed => BigInt(Math.round(pixels * scale)) << shift;
  const { x, y } = apply(toPlane(camera), offset);
  const { givenPlaces: _, ...rest } = camera;
  return { ...rest, re: camera.re + distance(x), im: camera.im - distance(y) };
}

/** Where a point appears. Not finite if it is too far away for a double. */
export function project(camera: Camera, re: Fixed, im: Fixed): Offset {
  const { scale, shift } = pixelSize(camera.zoom);
  return apply(inverse(toPlane(camera)), {
    x: Number((re - camera.re) >> shift) / scale,
    y: Number((camera.im - im) >> shift) / scale,
  });
}

/** Changes the zoom or the turn while the point at `anchor` stays where it is. */
export function changeAbout(
  camera: Camera,
  anchor: Offset,
  changes: Partial<Pick<Camera, "zoom" | "rotate">>,
): Camera {
  return pan({ ...pan(camera, anchor), ...changes }, { x: -anchor.x, y: -anchor.y });
}

/**
 * The camera with the share `remaining` of the way from `from` to `to` still to go. The zoom and the
 * turn change evenly. Without a turn, a point that has one place on the screen at both ends keeps it.
 */
export function approach(from: Camera, to: Camera, remaining: number): Camera {
  const levels = to.zoom - from.zoom;
  const share =
    Math.abs(levels) < 1e-6 ? remaining : (2 ** (levels * remaining) - 1) / (2 ** levels - 1);
  const start = project(to, from.re, from.im);
  const centre = pan(to, { x: start.x * share, y: start.y * share });
  const rotate = wrapDegrees(to.rotate - wrapDegrees(to.rotate - from.rotate) * remaining);
  return { ...centre, zoom: to.zoom - levels * remaining, rotate };
}

/** The nearest camera whose centre is on the map. */
export function keepWithin(camera: Camera, { left, right, bottom, top }: Edges): Camera {
  const clamp = (value: Fixed, low: Fixed, high: Fixed): Fixed => {
    if (value < low) return low;
    return value > high ? high : value;
  };
  return { ...camera, re: clamp(camera.re, left, right), im: clamp(camera.im, bottom, top) };
}
