// The line that says where the view is.

import type { Camera, Size } from "../geometry/camera.ts";
import { placesAt } from "../geometry/coordinates.ts";
import { formatFixed, formatPowerOfTwo } from "../geometry/decimal.ts";
import { homeCamera } from "../view/view.ts";
import { create, element } from "./dom.ts";

const MAX_PLACES = 10;

/** How much larger things look than in the whole set's view: `350×` or `1.2 × 10³⁰`. */
export function magnification(zoom: number, screen: Size): (Node | string)[] {
  const [mantissa, exponent] = formatPowerOfTwo(zoom - homeCamera(screen).zoom, 2).split("e");
  if (exponent === undefined) return [`${Number(mantissa).toLocaleString("en")}×`];
  return [`${mantissa} × 10`, create("sup", {}, exponent)];
}

export function showReadout({ re, im, zoom }: Camera, screen: Size): void {
  const places = Math.min(placesAt(zoom), MAX_PLACES);
  const sum = `${formatFixed(re, places)} + ${formatFixed(im, places)}i`;
  const centre = sum.replace("+ -", "- ").replaceAll("-", "−");
  element("readout-centre", HTMLElement).textContent = centre;
  element("readout-depth", HTMLElement).replaceChildren(...magnification(zoom, screen));
}
