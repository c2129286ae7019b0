// Reads the JSON that formats/record.cc writes. An InputError's message follows the file's name.

import type { Edges } from "../geometry/camera.ts";
import { type Fixed, type Point, parseDecimal, toFixed } from "../geometry/decimal.ts";
import { type Fractal, worldOf } from "../geometry/fractal.ts";
import { DEEPEST_LEVEL, sideBits } from "../geometry/grid.ts";
import { attempt, InputError, quote } from "../input_error.ts";

/** The newest. They differ only in the options that they may hold. */
const VERSION = 2;
const KEYS = {
  "": "version pixel_version tile frame options",
  tile: "z x y size",
  frame: "centre bounds width height flip region",
  centre: "re im radius",
  bounds: "left right bottom top",
  region: "x y width height",
};

export interface PictureRecord {
  /** What the file's pixels cover before any transform: for a region, not the whole frame. */
  readonly edges: Edges;
  /** The point that a transform leaves in place. */
  readonly pivot: Point;
  /** Whether its imaginary axis points down. */
  readonly flip: boolean;
  /** Not checked yet. */
  readonly options: URLSearchParams;
}

/** The value as the fields of an object. Anything else has none. */
function fieldsOf(value: unknown): Readonly<Record<string, unknown>> {
  return typeof value === "object" ? { ...value } : {};
}

const textOf = (value: unknown): string =>
  typeof value === "string" || typeof value === "number" ? String(value) : "";

function whole(object: unknown, name: string, least: bigint, most: bigint): bigint {
  const text = textOf(fieldsOf(object)[name]);
  const value = /^\d{1,16384}$/.test(text) ? BigInt(text) : -1n;
  if (value >= least && value <= most) return value;
  throw InputError.about(name, "a whole number within the picture’s limits", text);
}

function decimal(object: unknown, name: string): Fixed {
  return toFixed(parseDecimal(name, textOf(fieldsOf(object)[name])));
}

export function centreOf({ left, right, bottom, top }: Edges): Point {
  return { re: (left + right) / 2n, im: (bottom + top) / 2n };
}

function tileEdges(tile: unknown, world: Edges): Edges {
  const z = whole(tile, "z", 0n, BigInt(DEEPEST_LEVEL));
  const last = (1n << z) - 1n;
  const side = 1n << sideBits(Number(z));
  const left = world.left + side * whole(tile, "x", 0n, last);
  const top = world.top - side * whole(tile, "y", 0n, last);
  return { left, right: left + side, bottom: top - side, top };
}

function sizeOf(frame: unknown): [width: bigint, height: bigint] {
  return [whole(frame, "width", 1n, 1n << 32n), whole(frame, "height", 1n, 1n << 32n)];
}

function frameEdges(frame: unknown): Edges {
  const [width, height] = sizeOf(frame);
  const { centre, bounds } = fieldsOf(frame);
  if (bounds) {
    const edge = (name: keyof Edges): Fixed => decimal(bounds, name);
    return { left: edge("left"), right: edge("right"), bottom: edge("bottom"), top: edge("top") };
  }
  const re = decimal(centre, "re");
  const im = decimal(centre, "im");
  const radius = decimal(centre, "radius");
  const halfWidth = (radius * width) / height;
  return { left: re - halfWidth, right: re + halfWidth, bottom: im - radius, top: im + radius };
}

function regionEdges(frame: unknown, outer: Edges, flip: boolean): Edges {
  const { region } = fieldsOf(frame);
  if (!region) return outer;
  const [width, height] = sizeOf(frame);
  const x = whole(region, "x", 0n, width - 1n);
  const y = whole(region, "y", 0n, height - 1n);
  const columns = whole(region, "width", 1n, width - x);
  const rows = whole(region, "height", 1n, height - y);
  const rowsAbove = flip ? height - y - rows : y;
  const re = (column: bigint): Fixed => outer.left + ((outer.right - outer.left) * column) / width;
  const im = (row: bigint): Fixed => outer.top - ((outer.top - outer.bottom) * row) / height;
  return { left: re(x), right: re(x + columns), bottom: im(rowsAbove + rows), top: im(rowsAbove) };
}

function readFields({ tile, frame, options }: Readonly<Record<string, unknown>>): PictureRecord {
  if (!tile && !frame) throw new InputError("it has neither a tile nor a frame.");
  const flip = fieldsOf(frame).flip === true;
  // An exponential map opens as the square around its first ring.
  const isMap = fieldsOf(options).projection === "exponential";
  const flat = isMap ? { centre: fieldsOf(frame).centre, width: 1, height: 1 } : frame;
  const outer = tile ? tileEdges(tile, worldOf(fieldsOf(options) as Fractal)) : frameEdges(flat);
  const edges = regionEdges(flat, outer, flip);
  if (edges.left >= edges.right || edges.bottom >= edges.top) {
    throw new InputError("its view has no area.");
  }
  const texts = Object.entries(fieldsOf(options)).map(([name, value]) => [name, textOf(value)]);
  return { edges, pivot: centreOf(outer), flip, options: new URLSearchParams(texts) };
}

const damaged = (reason: string): InputError => new InputError(`has a damaged record: ${reason}`);

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw damaged("it is not JSON.");
  }
}

/** To pass over a key would be to show another picture. */
function checkKeys(object: unknown, name: string, known: Readonly<Record<string, string>>): void {
  for (const [key, value] of Object.entries(fieldsOf(object))) {
    if (!known[name]?.split(" ").includes(key)) {
      throw new InputError(
        `is from a newer Mandel: its record has ${quote(key)}, which is unknown here.`,
      );
    }
    if (key in known) checkKeys(value, key, known);
  }
}

export function readRecord(text: string, optionNames: readonly string[]): PictureRecord {
  const record = fieldsOf(parseJson(text));
  const { version } = record;
  if (typeof version === "number" && version > VERSION) {
    throw new InputError(
      `is from a newer Mandel: its record has version ${version}, and this viewer reads up to ${VERSION}.`,
    );
  }
  if (version !== 1 && version !== VERSION) throw damaged("it has no known version.");
  const problems: string[] = [];
  const picture = attempt(() => readFields(record), problems);
  if (!picture) throw damaged(problems.join(" "));
  checkKeys(record, "", { ...KEYS, options: optionNames.join(" ") });
  return picture;
}
