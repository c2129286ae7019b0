// Decimal text to and from fixed-point numbers. No coordinate ever passes through a double.

import { InputError } from "../input_error.ts";

/** A number times 2^FRACTION_BITS. */
export type Fixed = bigint;

/** Enough to place a point within 2⁻⁵⁸ pixel at the deepest level, 32,768. */
export const FRACTION_BITS = 32_832;

/** The decimal places that survive the way to fixed point and back. */
export const MAX_PLACES = Math.floor((FRACTION_BITS - 1) * Math.log10(2));

export const ONE: Fixed = 1n << BigInt(FRACTION_BITS);

export interface Point {
  readonly re: Fixed;
  readonly im: Fixed;
}

/** digits × 10^exponent. */
export interface Decimal {
  readonly digits: bigint;
  readonly exponent: number;
}

// The server's own limits.
const MAX_LENGTH = 400_000;
const MAX_EXPONENT = 400_000;

const POINT = BigInt(FRACTION_BITS);
const LOG2_OF_10 = Math.log2(10);

const abs = (value: bigint): bigint => (value < 0n ? -value : value);

/** Reads the forms that the server does, such as `-0.75`, `+.5` and `1E-30`. */
export function parseDecimal(field: string, text: string): Decimal {
  if (text.length > MAX_LENGTH) throw InputError.about(field, "at most 400,000 characters", text);
  const plain = text.trim().replaceAll("−", "-");
  const [, sign = "", whole = "", fraction = "", exponent = "0"] =
    /^([+-]?)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i.exec(plain) ?? [];
  if (whole + fraction === "") {
    throw InputError.about(field, "a decimal number such as -0.75 or 1e-30", text);
  }
  if (Math.abs(Number(exponent)) > MAX_EXPONENT) {
    throw InputError.about(field, "written with an exponent within ±400,000", text);
  }
  return { digits: BigInt(sign + whole + fraction), exponent: Number(exponent) - fraction.length };
}

/** For numbers that are no coordinates. NaN if the text is none. */
export function parseDouble(text: string): number {
  return text.trim() === "" ? Number.NaN : Number(text.replaceAll("−", "-"));
}

export function toFixed({ digits, exponent }: Decimal): Fixed {
  const power = 10n ** BigInt(Math.abs(exponent));
  return exponent < 0 ? (digits << POINT) / power : (digits << POINT) * power;
}

/** Rounds to a positive number of decimal places, and drops trailing zeros. */
export function formatFixed(value: Fixed, places: number): string {
  const rounded = (abs(value) * 10n ** BigInt(places) + (1n << (POINT - 1n))) >> POINT;
  const digits = rounded.toString().padStart(places + 1, "0");
  const point = digits.length - places;
  let end = digits.length;
  while (end > point && digits[end - 1] === "0") end--;
  const sign = value < 0n && rounded > 0n ? "-" : "";
  return sign + digits.slice(0, point) + (end > point ? `.${digits.slice(point, end)}` : "");
}

/** The base-2 logarithm of a positive number, which may lie far outside the range of doubles. */
export function log2Of({ digits, exponent }: Decimal): number {
  const text = digits.toString();
  return Math.log2(Number(`0.${text.slice(0, 17)}`)) + (text.length + exponent) * LOG2_OF_10;
}

/** Writes 2^log2 to so many significant digits, as `0.015` or `1.5e-300`. */
export function formatPowerOfTwo(log2: number, significant: number): string {
  const log10 = log2 / LOG2_OF_10;
  if (log10 > -4 && log10 < 6) return String(Number((2 ** log2).toPrecision(significant)));
  const exponent = Math.floor(log10);
  const mantissa = Number((10 ** (log10 - exponent)).toPrecision(significant));
  return mantissa === 10 ? `1e${exponent + 1}` : `${mantissa}e${exponent}`;
}
