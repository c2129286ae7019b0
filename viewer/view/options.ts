// The render options. The server says which there are, and what values they take.

import { parseDouble } from "../geometry/decimal.ts";
import { fractalOf, PLAIN, parseJulia } from "../geometry/fractal.ts";
import { attempt, InputError } from "../input_error.ts";
import type { OptionInfo, Options, ServerInfo } from "../network/server_info.ts";
import { parseCurve } from "./curve.ts";

export type { Options };

/** Those that the viewer has no use for, and those that belong to the camera. */
const LEFT_OUT = ["format", "quality", "channels", "transform", "rotate", "projection"];

/** The viewer shows only the default format. */
export function defaultOptions({ defaults }: ServerInfo): Options {
  const { format: _, iterations, ...look } = defaults;
  return { ...look, iterations };
}

/** An option's values, if they are few enough to list. */
function listOf({ type, choices, least = 0, most = Infinity }: OptionInfo): readonly string[] {
  if (type !== "uint32" || most - least >= 8) return choices;
  return Array.from({ length: most - least + 1 }, (_, i) => `${least + i}`);
}

export function choicesOf(name: string, { options }: ServerInfo): string[] {
  return options.filter((option) => option.name === name).flatMap(listOf);
}

/** A period replaces the curve. The fractal's options come first, without those at their defaults. */
export function changed(options: Options, changes: Partial<Options>): Options {
  const { curve: _, ...withoutCurve } = options;
  const all: Options = { ...(changes.period === undefined ? options : withoutCurve), ...changes };
  const { formula: _formula, power: _power, julia: _julia, ...style } = all;
  return { ...fractalOf(all), ...style };
}

/** Whether the picture is lit from its top left. */
export const isLit = (shading: string): boolean => shading === "relief" || shading === "slope";

/** Whether `period`, `curve` and `offset` apply. */
export const isGradient = (palette: string): boolean => palette !== "cosine" && palette !== "gray";

/** Whether two sets of options differ at most in their iteration limits. */
export function haveSameColours(a: Options, b: Options): boolean {
  return haveSamePixels({ ...a, iterations: b.iterations }, b);
}

export function haveSamePixels(a: Options, b: Options): boolean {
  return Object.keys({ ...a, ...b }).every((name) => a[name] === b[name]);
}

function parseNumber(option: OptionInfo, text: string): number {
  const { name, type, least = -Number.MAX_VALUE, most = Number.MAX_VALUE } = option;
  const whole = type !== "double";
  const value = parseDouble(whole ? text.replace(/[,_\s](?=\d{3}(\D|$))/g, "") : text);
  if (value >= least && value <= most && (!whole || Number.isInteger(value))) return value;
  const choices = listOf(option);
  let rule = `a number from ${least} to ${most < 1e6 ? most : most.toExponential().replace("+", "")}`;
  if (option.most === undefined) rule = whole ? "a whole number" : "a number such as 0.25";
  else if (choices.length > 0) rule = `one of ${choices.join(", ")}`;
  else if (whole) rule = `a whole number from ${least} to ${most.toLocaleString("en")}`;
  throw InputError.about(name, rule, text);
}

function parseValue(option: OptionInfo, text: string, { palettes }: ServerInfo): string | number {
  const { name, type, choices } = option;
  if (name === "palette") {
    const palette = text
      .toLowerCase()
      .trim()
      .replace(/\s*,\s*/g, ",")
      .replaceAll("#", "");
    if (palettes.includes(palette) || /^[\da-f]{6}(,[\da-f]{6}){1,1023}$/.test(palette)) {
      return palette;
    }
    throw InputError.about(name, "a name, or 2 to 1,024 colours such as 001f3f,ff851b", text);
  }
  if (name === "curve") {
    const knots = parseCurve(text)?.map(({ count, turns }) => `${count}:${turns}`);
    if (knots) return knots.join(",");
    throw InputError.about(name, "2 to 256 rising knots such as 100:0,900:1.5", text);
  }
  if (type === "double" || type === "uint32") return parseNumber(option, text);
  const word = text.trim().toLowerCase();
  if (name === "julia" && word !== PLAIN.julia) {
    parseJulia(text);
    return word.replace(/\s/g, "").replaceAll("−", "-");
  }
  if (choices.length === 0 || choices.includes(word)) return word;
  throw InputError.about(name, `one of ${choices.join(", ")}`, text);
}

/** Reads one option, or throws an InputError. */
export function parseOption(name: string, text: string, info: ServerInfo): Partial<Options> {
  const option = info.options.find((known) => known.name === name);
  const isAuto = (name === "iterations" || name === "curve") && /^\s*auto\s*$/i.test(text);
  return option && !LEFT_OUT.includes(name) && !isAuto
    ? { [name]: parseValue(option, text, info) }
    : {};
}

/** Whether the text is a value of the option, as a link would have it. */
export function isOption(name: string, text: string, info: ServerInfo): boolean {
  return attempt(() => parseOption(name, text, info), []) !== undefined;
}

/** The options among these fields. A faulty one is left out, and its reason joins `problems`. */
export function readOptions(
  fields: URLSearchParams,
  info: ServerInfo,
  problems: string[],
): Partial<Options> {
  const given = {};
  for (const { name } of info.options) {
    const text = fields.get(name);
    if (text === null) continue;
    const option = attempt(() => parseOption(name, text, info), problems);
    Object.assign(given, option);
  }
  return given;
}
