import type { Camera, Size } from "../geometry/camera.ts";
import { toCamera } from "../geometry/coordinates.ts";
import type { Options } from "./options.ts";
import { HOME, type Place } from "./places.ts";

/** All that a link holds. */
export interface View {
  readonly camera: Camera;
  readonly options: Options;
  /** Whether the iteration limit follows the picture's needs. */
  readonly auto: boolean;
  /** Whether the colours do. */
  readonly autoCurve: boolean;
}

/** Fits a place to the screen's shorter side, so that an upright phone shows all of it. */
export function cameraFor(place: Place, { width, height }: Size): Camera {
  return toCamera(place, Math.min(width, height));
}

export const homeCamera = (screen: Size): Camera => cameraFor(HOME, screen);
