// Drag, fling, pinch, twist, tap, double tap and wheel.

import { CENTRE, type Offset, wrapDegrees } from "../geometry/camera.ts";
import type { Explorer } from "./explorer.ts";

const TAP_PIXELS = 8;
const DOUBLE_TAP_PIXELS = 32;
const DOUBLE_TAP_MS = 350;
/** A fling's speed is the mean over this last stretch of the drag. */
const FLING_WINDOW_MS = 80;
const FLING_EASE_MS = 220;
const MIN_FLING_PIXELS_PER_MS = 0.3;
const MAX_FLING_PIXELS_PER_MS = 5;
/** For a wheel that reports pixels, lines or pages. A notch is about half a level. */
const LEVELS_PER_WHEEL_UNIT = [1 / 200, 1 / 6, 1];
/** Browsers report a pinch on a touchpad as a slow wheel with Ctrl held. */
const TOUCHPAD_PINCH_GAIN = 3;
/** No pinch is quite straight, so two fingers must twist this far before the picture turns. */
const TWIST_DEGREES = 12;
/** The longest double click that systems allow by default. */
const DOUBLE_CLICK_MS = 500;

/** What else follows the pointer. */
export interface Picker {
  /** Where the mouse is over the map, if it is. */
  hover(at: Offset | undefined): void;
  /** Returns whether it took the click or tap. */
  pick(at: Offset): boolean;
}

interface Sample extends Offset {
  readonly timeMs: number;
}

const minus = (a: Offset, b: Offset): Offset => ({ x: a.x - b.x, y: a.y - b.y });
const midpoint = (a: Offset, b: Offset): Offset => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
const distance = (a: Offset, b: Offset): number => Math.hypot(a.x - b.x, a.y - b.y);

/** The degrees clockwise from one point to another, as seen from the pivot. */
function sweep(pivot: Offset, from: Offset, to: Offset): number {
  const bearing = ({ x, y }: Offset): number => Math.atan2(y - pivot.y, x - pivot.x);
  return wrapDegrees(((bearing(to) - bearing(from)) * 180) / Math.PI);
}

export class Gestures {
  readonly #surface: HTMLElement;
  readonly #explorer: Explorer;
  readonly #picker: Picker;
  /** Where each pointer that is down was last seen. */
  readonly #pointers = new Map<number, Sample>();
  /** The recent path of a lone pointer. */
  #trail: Sample[] = [];
  /** Where the gesture began, for as long as it could be a tap. */
  #tapStart: Sample | undefined;
  #lastTap: Sample | undefined;
  #pickedMs = -Infinity;
  #byTouch = false;
  /** Whether the last gesture sent the map gliding. */
  #wasFling = false;
  /** The degrees of twist that have been held back, or undefined once the picture turns. */
  #slack: number | undefined;

  constructor(surface: HTMLElement, explorer: Explorer, picker: Picker) {
    this.#surface = surface;
    this.#explorer = explorer;
    this.#picker = picker;
  }

  listen(): void {
    const surface = this.#surface;
    surface.addEventListener("pointerdown", (event) => this.#press(event));
    surface.addEventListener("pointermove", (event) => this.#move(event));
    surface.addEventListener("pointerup", (event) => this.#release(event));
    surface.addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    surface.addEventListener("pointerleave", () => this.#picker.hover(undefined));
    surface.addEventListener("wheel", (event) => this.#turnWheel(event), { passive: false });
    surface.addEventListener("dblclick", (event) => {
      // Only some browsers send this for a double tap, so #tap finds those itself.
      if (this.#byTouch || event.timeStamp - this.#pickedMs < DOUBLE_CLICK_MS) return;
      this.#explorer.zoomBy(event.shiftKey ? -1 : 1, this.#sample(event));
    });
  }

  #sample({ clientX, clientY, timeStamp }: MouseEvent): Sample {
    const { left, top, width, height } = this.#surface.getBoundingClientRect();
    return { x: clientX - left - width / 2, y: clientY - top - height / 2, timeMs: timeStamp };
  }

  #press(event: PointerEvent): void {
    if (event.button !== 0) return;
    if (this.#wasFling) this.#explorer.halt();
    this.#wasFling = false;
    const sample = this.#sample(event);
    this.#surface.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, sample);
    this.#byTouch = event.pointerType === "touch";
    this.#tapStart = this.#pointers.size === 1 ? sample : undefined;
    this.#trail = [];
    this.#slack = 0;
  }

  #move(event: PointerEvent): void {
    const from = this.#pointers.get(event.pointerId);
    const to = this.#sample(event);
    if (event.pointerType !== "touch") this.#picker.hover(to);
    if (!from || distance(from, to) === 0) return;
    if (this.#tapStart && distance(this.#tapStart, to) < (this.#byTouch ? TAP_PIXELS : 2)) return;
    this.#tapStart = undefined;
    this.#pointers.set(event.pointerId, to);
    this.#explorer.halt();
    const other = [...this.#pointers.values()].find((pointer) => pointer !== to);
    if (other) {
      this.#pinch(other, from, to);
    } else if (event.shiftKey) {
      this.#explorer.turnBy(sweep(CENTRE, from, to), CENTRE, 0);
    } else {
      this.#explorer.panBy(minus(from, to), 0);
      this.#trail = [...this.#trailBefore(to), to];
    }
  }

  #pinch(still: Offset, from: Offset, to: Offset): void {
    const spread = (finger: Offset): number => Math.max(distance(still, finger), TAP_PIXELS);
    const centre = midpoint(still, to);
    this.#explorer.panBy(minus(midpoint(still, from), centre), 0);
    this.#explorer.zoomBy(Math.log2(spread(to) / spread(from)), centre, 0);
    const twist = sweep(still, from, to) + (this.#slack ?? 0);
    const isHeldBack = this.#slack !== undefined && Math.abs(twist) < TWIST_DEGREES;
    this.#slack = isHeldBack ? twist : undefined;
    if (!isHeldBack) this.#explorer.turnBy(twist, centre, 0);
  }

  #release(event: PointerEvent): void {
    if (!this.#pointers.delete(event.pointerId) || this.#pointers.size > 0) return;
    const sample = this.#sample(event);
    if (!this.#tapStart) this.#fling(sample);
    else if (this.#picker.pick(sample)) this.#pickedMs = sample.timeMs;
    else if (this.#byTouch) this.#tap(sample);
  }

  #trailBefore({ timeMs }: Sample): Sample[] {
    return this.#trail.filter((sample) => timeMs - sample.timeMs < FLING_WINDOW_MS);
  }

  #fling(end: Sample): void {
    const [start] = this.#trailBefore(end);
    if (!start) return;
    const length = distance(start, end);
    const speed = Math.min(
      length / Math.max(end.timeMs - start.timeMs, 1),
      MAX_FLING_PIXELS_PER_MS,
    );
    if (speed < MIN_FLING_PIXELS_PER_MS) return;
    // An exponential glide over this distance sets off at the pointer's own speed.
    const scale = (speed * FLING_EASE_MS) / length;
    const { x, y } = minus(start, end);
    this.#explorer.panBy({ x: x * scale, y: y * scale }, FLING_EASE_MS);
    this.#wasFling = true;
  }

  #tap(tap: Sample): void {
    const last = this.#lastTap;
    const isDouble =
      last && tap.timeMs - last.timeMs < DOUBLE_TAP_MS && distance(last, tap) < DOUBLE_TAP_PIXELS;
    this.#lastTap = isDouble ? undefined : tap;
    if (isDouble) this.#explorer.zoomBy(1, tap);
  }

  #turnWheel(event: WheelEvent): void {
    event.preventDefault();
    const gain = event.ctrlKey ? TOUCHPAD_PINCH_GAIN : 1;
    const levels = -event.deltaY * (LEVELS_PER_WHEEL_UNIT[event.deltaMode] ?? 0) * gain;
    if (levels !== 0) this.#explorer.zoomBy(Math.min(Math.max(levels, -2), 2), this.#sample(event));
  }
}
