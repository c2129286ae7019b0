// The render options, under the names that the server and links use.

import { attempt, InputError } from "../input_error.ts";
import type { ServerInfo } from "../network/server_info.ts";

export interface Options {
  readonly palette: string;
  readonly period: number;
  readonly offset: number;
  readonly shading: string;
  /** Samples along each side of a pixel. */
  readonly antialias: number;
  readonly iterations: number;
}

export const SHADINGS: readonly string[] = ["smooth", "banded", "relief"];
export const ANTIALIAS_LEVELS: readonly number[] = [1, 2, 3, 4];

export function defaultOptions(info: ServerInfo): Options {
  return {
    palette: info.palettes[0],
    period: 512,
    offset: 0,
    shading: "smooth",
    antialias: 1,
    iterations: Math.min(1000, info.limits.max_iterations),
  };
}

/** Whether `period` and `offset` apply. */
export const isGradient = (palette: string): boolean => palette !== "cosine" && palette !== "gray";

/** Whether two sets of options differ at most in their iteration limits. */
export function haveSameColours(a: Options, b: Options): boolean {
  return haveSamePixels({ ...a, iterations: b.iterations }, b);
}

export function haveSamePixels(a: Options, b: Options): boolean {
  return OPTION_NAMES.every((name) => a[name] === b[name]);
}

function toNumber(text: string): number {
  return text.trim() === "" ? Number.NaN : Number(text.replaceAll("−", "-"));
}

type Parsers = { [Name in keyof Options]: (text: string, info: ServerInfo) => Options[Name] };

const PARSERS: Parsers = {
  palette(text: string, { palettes }: ServerInfo): string {
    const palette = text.toLowerCase().replace(/[\s#]/g, "");
    if (palettes.includes(palette) || /^[\da-f]{6}(,[\da-f]{6}){1,255}$/.test(palette)) {
      return palette;
    }
    throw InputError.about("palette", "a name, or 2 to 256 colours such as 001f3f,ff851b", text);
  },
  period(text: string): number {
    const period = toNumber(text);
    if (period >= 0.001 && period <= 1e9) return period;
    throw InputError.about("period", "a number from 0.001 to 1e9", text);
  },
  offset(text: string): number {
    const offset = toNumber(text);
    if (Number.isFinite(offset)) return offset;
    throw InputError.about("offset", "a number such as 0.25", text);
  },
  shading(text: string): string {
    const shading = text.trim().toLowerCase();
    if (SHADINGS.includes(shading)) return shading;
    throw InputError.about("shading", `one of ${SHADINGS.join(", ")}`, text);
  },
  antialias(text: string): number {
    const antialias = toNumber(text);
    if (ANTIALIAS_LEVELS.includes(antialias)) return antialias;
    throw InputError.about("antialias", `one of ${ANTIALIAS_LEVELS.join(", ")}`, text);
  },
  iterations(text: string, { limits }: ServerInfo): number {
    const iterations = toNumber(text.replace(/[,_\s](?=\d{3}(\D|$))/g, ""));
    const most = limits.max_iterations;
    if (Number.isInteger(iterations) && iterations >= 1 && iterations <= most) return iterations;
    const rule = `a whole number from 1 to ${most.toLocaleString("en")}`;
    throw InputError.about("iterations", rule, text);
  },
};

const OPTION_NAMES = Object.keys(PARSERS) as readonly (keyof Options)[];

/** Reads one option, or throws an InputError. */
export function parseOption(name: keyof Options, text: string, info: ServerInfo): Partial<Options> {
  return { [name]: PARSERS[name](text, info) };
}

/** The options among these fields. A faulty one is left out, and its reason joins `problems`. */
export function readOptions(
  fields: URLSearchParams,
  info: ServerInfo,
  problems: string[],
): Partial<Options> {
  const given = {};
  for (const name of OPTION_NAMES) {
    const text = fields.get(name);
    if (text === null) continue;
    const option = attempt(() => parseOption(name, text, info), problems);
    Object.assign(given, option);
  }
  return given;
}
