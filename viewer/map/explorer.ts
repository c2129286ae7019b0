import {
  type Attitude,
  type Camera,
  changeAbout,
  keepWithin,
  type Offset,
  pan,
  unstretched,
  wrapDegrees,
} from "../geometry/camera.ts";
import { Display } from "../geometry/display.ts";
import { type Fractal, PLAIN, worldOf } from "../geometry/fractal.ts";
import { RequestError } from "../network/request_error.ts";
import type { Server, Survey } from "../network/server.ts";
import { changed, defaultOptions, type Options } from "../view/options.ts";
import { homeCamera, type View } from "../view/view.ts";
import { Auto } from "./auto.ts";
import { Glide } from "./glide.ts";
import { Review } from "./review.ts";
import { TileLayer } from "./tile_layer.ts";

const EASE_MS = 80;

/** Why the view changed. The user opens, moves and styles it, and Auto refines it. */
export type Cause = "opened" | "moved" | "styled" | "resized" | "refined";

export const isByUser = (cause: Cause): boolean => cause !== "resized" && cause !== "refined";

export interface Status {
  /** The share of the view's tiles that have arrived. */
  readonly progress: number;
  /** Whether the picture will change no more. */
  readonly settled: boolean;
  /** How far Auto's survey has got, while there is one. */
  readonly survey?: string | undefined;
  readonly error: RequestError | undefined;
}

export interface ExplorerEvents {
  change(cause: Cause): void;
  status(status: Status): void;
  surveyed(outcome: Survey | RequestError): void;
  /** Something asked to go deeper than the server does. */
  tooDeep(): void;
}

/**
 * Holds the view, and keeps the canvas showing it. The view changes at once and its tiles start to
 * load, while the camera on the screen glides after it.
 */
export class Explorer {
  readonly #canvas: HTMLCanvasElement;
  readonly #server: Server;
  readonly #events: ExplorerEvents;
  readonly #layer: TileLayer;
  readonly #auto: Auto;
  readonly #glide: Glide;
  readonly #reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  #display: Display;
  #view: View;
  #needsFrame = false;
  #needsLoad = false;
  #needsReview = false;
  #review: Review | undefined;

  /** Draws nothing until a view is opened. */
  constructor(canvas: HTMLCanvasElement, server: Server, events: ExplorerEvents) {
    this.#canvas = canvas;
    this.#server = server;
    this.#events = events;
    this.#layer = new TileLayer(canvas, server, () => this.#requestFrame());
    this.#auto = new Auto(server.info.limits.max_iterations);
    this.#display = this.#measure();
    const camera = homeCamera(PLAIN, this.#display);
    this.#view = { camera, options: defaultOptions(server.info), auto: true, autoCurve: true };
    this.#glide = new Glide(camera);
  }

  get view(): View {
    return this.#view;
  }

  get display(): Display {
    return this.#display;
  }

  /** Whether Auto has yet to look at this view. */
  get isUnsettled(): boolean {
    return this.#needsReview && (this.#view.auto || this.#view.autoCurve);
  }

  /** Cuts to a view. One with a `pinned` limit holds until the next move, unless it is `unsettled`. */
  open(view: View, pinned: boolean, unsettled = false): void {
    this.#auto.startFrom(pinned ? view.options.iterations : 0);
    const reachable = { ...view, camera: this.#aim(view.camera, 0, view.options) };
    this.#needsReview = !pinned || unsettled;
    this.#show(pinned ? reachable : this.#withAutoLimit(reachable), "opened");
  }

  moveTo(camera: Camera, easeMs: number = EASE_MS): void {
    this.#needsReview = true;
    this.#show(this.#withAutoLimit({ ...this.#view, camera: this.#aim(camera, easeMs) }), "moved");
  }

  panBy(offset: Offset, easeMs: number = EASE_MS): void {
    this.moveTo(pan(this.#view.camera, offset), easeMs);
  }

  zoomBy(levels: number, anchor: Offset, easeMs: number = EASE_MS): void {
    const { camera } = this.#view;
    const zoom = this.#reachableZoom(camera.zoom + levels);
    this.moveTo(changeAbout(camera, anchor, { zoom }), easeMs);
  }

  /** Turns the picture clockwise. */
  turnBy(degrees: number, anchor: Offset, easeMs: number = EASE_MS): void {
    const { camera } = this.#view;
    const rotate = wrapDegrees(camera.rotate + degrees);
    this.moveTo(changeAbout(camera, anchor, { rotate }), easeMs);
  }

  setAttitude(attitude: Partial<Attitude>): void {
    this.moveTo({ ...this.#view.camera, ...attitude });
  }

  /** Undoes the turn, or the stretch if there is no turn. */
  straighten(): void {
    const { camera } = this.#view;
    this.setAttitude(camera.rotate === 0 ? unstretched(camera) : { rotate: 0 });
  }

  goHome(): void {
    this.#auto.startFrom(0);
    this.moveTo(homeCamera(this.#view.options, this.#display), 2 * EASE_MS);
  }

  /** Ends a glide where it is now. */
  halt(): void {
    if (this.#glide.isMoving) this.moveTo(this.#glide.camera, 0);
  }

  /** Giving an iteration limit or a period turns its Auto off. */
  setOptions(changes: Partial<Options>): void {
    const { camera, options } = this.#view;
    const auto = this.#view.auto && changes.iterations === undefined;
    const autoCurve = this.#view.autoCurve && changes.period === undefined;
    this.#show({ camera, options: changed(options, changes), auto, autoCurve }, "styled");
  }

  setAuto(flags: Partial<Pick<View, "auto" | "autoCurve">>): void {
    this.#needsReview = true;
    this.#show(this.#withAutoLimit({ ...this.#view, ...flags }), "styled");
  }

  /** To be called when the canvas's size or the screen's density has changed. */
  resize(): void {
    this.#display = this.#measure();
    const { camera } = this.#view;
    const fitted = { ...camera, zoom: this.#display.clampZoom(camera.zoom) };
    this.#show({ ...this.#view, camera: this.#aim(fitted, 0) }, "resized");
  }

  #measure(): Display {
    const { max_depth_bits } = this.#server.info.limits;
    return new Display(this.#canvas.getBoundingClientRect(), devicePixelRatio, max_depth_bits);
  }

  #reachableZoom(zoom: number): number {
    if (zoom > this.#display.maxZoom) this.#events.tooDeep();
    return this.#display.clampZoom(zoom);
  }

  /** Sends the screen's camera to the nearest place that it may go, and returns that. */
  #aim(camera: Camera, easeMs: number, fractal: Fractal = this.#view.options): Camera {
    const zoom = this.#reachableZoom(camera.zoom);
    const target = keepWithin({ ...camera, zoom }, worldOf(fractal));
    this.#glide.aim(target, this.#reducedMotion.matches ? 0 : easeMs, performance.now());
    return target;
  }

  #withAutoLimit(view: View): View {
    if (!view.auto) return view;
    const iterations = this.#auto.limitAt(this.#display.levelAt(view.camera));
    return { ...view, options: { ...view.options, iterations } };
  }

  #show(view: View, cause: Cause): void {
    this.#view = view;
    this.#needsLoad = true;
    this.#review?.cancel();
    this.#review = undefined;
    this.#requestFrame();
    this.#events.status({ progress: 0, settled: false, error: this.#layer.error });
    this.#events.change(cause);
  }

  #requestFrame(): void {
    if (!this.#needsFrame) requestAnimationFrame(() => this.#frame(performance.now()));
    this.#needsFrame = true;
  }

  #frame(nowMs: number): void {
    const { camera, options } = this.#view;
    this.#needsFrame = false;
    if (this.#needsLoad) this.#layer.load(camera, this.#display, options);
    this.#needsLoad = false;

    this.#glide.advance(nowMs);
    const isFading = this.#layer.draw(this.#glide.camera, this.#display, nowMs);
    if (isFading || this.#glide.isMoving) this.#requestFrame();

    const { progress } = this.#layer;
    const isDrawn = progress === 1 && !this.#needsFrame;
    if (isDrawn && this.isUnsettled && !this.#review) void this.#survey();
    this.#events.status({
      progress,
      settled: isDrawn && !this.#review,
      survey: this.#review?.phase,
      error: this.#review?.error ?? this.#layer.error,
    });
  }

  async #survey(): Promise<void> {
    const view = this.#view;
    this.#review = new Review(this.#server, () => this.#requestFrame());
    const outcome = await this.#review.run(view, this.#display);
    if (!outcome) return;
    this.#needsReview = false;
    const options =
      outcome instanceof RequestError ? view.options : this.#auto.review(view, outcome);
    this.#show({ ...view, options }, "refined");
    this.#events.surveyed(outcome);
  }
}
