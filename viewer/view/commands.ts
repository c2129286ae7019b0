// A view as a `mandel` command, for a POSIX shell.

import type { Size } from "../geometry/camera.ts";
import { toCoordinates } from "../geometry/coordinates.ts";
import type { View } from "./view.ts";

type Flags = Readonly<Record<string, string | number | undefined>>;

/** Two halvings of the radius a second, with a gentle start and stop. */
const FILM = { size: "1920x1080", speed: 2, ease: "2s" };

function quoted(word: string): string {
  return /^[\w.,:+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function command(verb: string, flags: Flags, output: string): string {
  // A curve takes the period's place.
  const words = Object.entries({ ...flags, ...(flags.curve && { period: undefined }) }).flatMap(
    ([name, value]) => (value === undefined ? [] : [`--${name}`, String(value)]),
  );
  return ["mandel", verb, ...words, "-o", output].map(quoted).join(" ");
}

/** It gives the pixels that Save does. */
export function posterCommand(
  { camera, options }: View,
  screen: Size,
  size: Size,
  format: string,
): string {
  const output = { size: `${size.width}x${size.height}`, format, dpi: 300 };
  return command(
    "frame",
    { ...toCoordinates(camera, screen.height), ...options, ...output },
    "poster.png",
  );
}

/** Colours that Auto fitted to the view would not suit the way there, so the film fits its own. */
export function filmCommand({ camera, options, autoCurve }: View, screen: Size): string {
  const look = { ...options, ...(autoCurve && { curve: "auto" }) };
  return command("zoom", { ...toCoordinates(camera, screen.height), ...look, ...FILM }, "film.mp4");
}
