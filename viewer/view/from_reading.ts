// From what the server read in a file or some text to the view that shows it.

import { type Camera, keepWithin, mirrored, pan, type Size } from "../geometry/camera.ts";
import { type Coordinates, snapZoom, toCamera, toCoordinates } from "../geometry/coordinates.ts";
import { type Fixed, log2Of, parseDecimal, toFixed } from "../geometry/decimal.ts";
import { PLAIN, worldOf } from "../geometry/fractal.ts";
import { InputError } from "../input_error.ts";
import type { Frame, Reading } from "../network/reading.ts";
import type { ServerInfo } from "../network/server_info.ts";
import type { Link } from "./link.ts";
import { changed, defaultOptions, type Options, parseOption, readOptions } from "./options.ts";
import type { View } from "./view.ts";

/** The base-2 logarithm of the way between two edges, less a constant. */
function log2Span(low: string, high: string): number {
  const edge = (text: string): Fixed => toFixed(parseDecimal("bounds", text));
  const digits = edge(high) - edge(low);
  if (digits <= 0n) throw new InputError("its view has no area.");
  return log2Of({ digits, exponent: 0 });
}

/** A pixel's width over its height. */
function pixelAspect({ bounds, width, height }: Frame): number {
  if (!bounds) return 1;
  const { left, right, bottom, top } = bounds;
  return (2 ** (log2Span(left, right) - log2Span(bottom, top)) * height) / width;
}

/** The deepest camera that shows all of a picture, given one with a pixel for each of its rows. */
function fitted(camera: Camera, frame: Frame, screen: Size): Camera {
  const { x = 0, y = 0, width, height } = { ...frame, ...frame.region };
  const aspect = pixelAspect(frame);
  const middle = pan(camera, {
    x: aspect * (x + (width - frame.width) / 2),
    y: y + (height - frame.height) / 2,
  });
  const scale = Math.min(screen.width / (aspect * width), screen.height / height);
  return { ...middle, zoom: snapZoom(camera.zoom + Math.log2(scale)) };
}

function cameraFor(
  reading: Reading,
  frame: Frame,
  options: Options,
  now: View,
  screen: Size,
): Camera {
  const present = toCoordinates(now.camera, screen.height);
  const { re, im, radius } = present;
  const { transform, rotate, projection } = frame.options ?? {};
  const coordinates: Coordinates = {
    ...(reading.typed && !frame.flip ? present : { re, im, radius }),
    ...reading.centre,
    ...(transform !== undefined && { transform: String(transform) }),
    ...(rotate !== undefined && { rotate: String(rotate) }),
  };
  // An exponential map opens as the view around its first ring.
  const isPicture = reading.sized && !reading.typed && projection !== "exponential";
  const world = worldOf(options);
  const unflipped = toCamera(coordinates, isPicture ? frame.height : screen.height, world);
  const whole = { ...unflipped, ...(frame.flip && mirrored(unflipped)) };
  const camera = isPicture ? fitted(whole, frame, screen) : whole;
  const kept = keepWithin(camera, world);
  if (kept.re !== camera.re || kept.im !== camera.im)
    throw new InputError("its centre is off the map.");
  return camera;
}

/** A default can stand in for a faulty style, but for a faulty fractal it would be another place. */
function optionsIn(
  { options = {} }: Frame,
  info: ServerInfo,
  problems: string[],
): Partial<Options> {
  const fields = new URLSearchParams(
    Object.entries(options).map(([name, value]) => [name, `${value}`]),
  );
  for (const [name, text] of fields) {
    if (name in PLAIN) parseOption(name, text, info);
  }
  return readOptions(fields, info, problems);
}

/**
 * Where a reading leads from the view `now`, or an InputError. Free text changes only what it names.
 * Anything else describes its whole view, but may leave the palette and the radius as they are.
 */
export function linkFor(
  reading: Reading,
  frame: Frame,
  now: View,
  screen: Size,
  info: ServerInfo,
): Link {
  const problems: string[] = [];
  const given = optionsIn(frame, info, problems);
  const { palette } = now.options;
  const base = reading.typed
    ? now
    : { options: { ...defaultOptions(info), palette }, auto: true, autoCurve: true };
  const options = changed(base.options, given);
  const pinned = "iterations" in given;
  const hasColours = "period" in given || "curve" in given;
  // A picture's curve suits its own view alone.
  const isFitted = reading.pixel_version !== undefined && "curve" in given;
  const view = {
    camera: cameraFor(reading, frame, options, now, screen),
    options,
    auto: reading.auto_limit || (base.auto && !pinned),
    autoCurve: reading.auto_curve || isFitted || (base.autoCurve && !hasColours),
  };
  return { view, pinned, unsettled: !hasColours, problems };
}
