import type { Size } from "../geometry/camera.ts";
import { toCoordinates } from "../geometry/coordinates.ts";
import { RequestError, retryDelayMs, Unavailable } from "../network/request_error.ts";
import type { Server, Survey } from "../network/server.ts";
import { delay } from "../network/waiting.ts";
import { Narrator, watched } from "../network/watch.ts";
import type { View } from "../view/view.ts";

/** Gets the survey of one view for Auto, and waits out a server that is away or busy. */
export class Review {
  readonly #server: Server;
  readonly #onChange: () => void;
  readonly #stop = new AbortController();
  /** How far the survey has got, in words. */
  phase = "";
  /** Why it is waiting to try again, if it is. */
  error: RequestError | undefined;

  /** `onChange` is called when there is something new to report. */
  constructor(server: Server, onChange: () => void) {
    this.#server = server;
    this.#onChange = onChange;
  }

  /** The survey, or why there is none. Undefined once it is cancelled. */
  async run(view: View, screen: Size): Promise<Survey | RequestError | undefined> {
    const { signal } = this.#stop;
    for (let failures = 1; !signal.aborted; failures++) {
      const outcome = await this.#survey(view, screen).catch(RequestError.from);
      if (signal.aborted) break;
      if (!(outcome instanceof Unavailable)) return outcome;
      this.#report("", outcome);
      await delay(retryDelayMs(outcome, failures));
    }
    return undefined;
  }

  cancel(): void {
    this.#stop.abort();
  }

  #survey({ camera, options }: View, screen: Size): Promise<Survey> {
    const area = toCoordinates(camera, screen.height);
    return watched(
      this.#server,
      new Narrator(this.#server.info.limits.max_iterations),
      (phase) => this.#report(phase, undefined),
      (watch) => this.#server.survey(area, screen, options, this.#stop.signal, watch),
    );
  }

  #report(phase: string, error: RequestError | undefined): void {
    this.phase = phase;
    this.error = error;
    this.#onChange();
  }
}
