// Follows a long request, and puts its phase and the time left into words.

import type { Progress, Server } from "./server.ts";

const POLL_MS = 500;
/** The pace is that of the last quarter of a phase, or of this long if that is more. */
const LEAST_MEMORY_MS = 5000;

/** Such as "7 s", "3 min 20 s" or "2 h 5 min". */
function roughDuration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds} s`;
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export class Narrator {
  readonly #limit: number;
  #phase = "";
  #marks: { share: number; ms: number }[] = [];

  /** `limit` is a frame's iteration limit, at which its reference orbit ends if not before. */
  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Undefined if there is nothing to say. */
  describe(
    { reference_steps, progress, reach, period, refined }: Progress,
    ms: number,
  ): string | undefined {
    const percent = (share: number): string => `${Math.floor(100 * share)}%`;
    if (progress) return `Pixels: ${percent(progress)}${this.#left("pixels", progress, ms)}`;
    if (reference_steps) {
      const left = this.#left("orbit", reference_steps / this.#limit, ms, "at most ");
      return `Reference orbit: step ${reference_steps.toLocaleString("en")}${left}`;
    }
    if (reach) return `Trying ${reach.toLocaleString("en")} iterations`;
    if (!period) return undefined;
    const phase = `Period ${period.toLocaleString("en")}`;
    return refined ? `${phase}: ${percent(refined)}${this.#left(phase, refined, ms)}` : `${phase}…`;
  }

  #left(phase: string, share: number, ms: number, caveat = ""): string {
    if (phase !== this.#phase) this.#marks = [];
    this.#phase = phase;
    const first = this.#marks[0] ?? { share, ms };
    if (share !== this.#marks.at(-1)?.share) this.#marks.push({ share, ms });
    const horizon = ms - Math.max(LEAST_MEMORY_MS, (ms - first.ms) / 4);
    const since =
      this.#marks.filter((mark) => mark.ms <= horizon && mark.share < share).at(-1) ?? first;
    if (share <= since.share) return "";
    const left = ((ms - since.ms) * Math.max(1 - share, 0)) / (share - since.share);
    return `, ${caveat}${roughDuration(left)} left`;
  }
}

/** Runs `work` with a name for its request, and meanwhile shows how far that has got. */
export async function watched<T>(
  server: Pick<Server, "progress">,
  narrator: Narrator,
  show: (text: string) => void,
  work: (watch: string) => Promise<T>,
): Promise<T> {
  const watch = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const ended = new AbortController();
  const poll = async (): Promise<void> => {
    // The request itself reports any trouble.
    const progress = await server.progress(watch, ended.signal).catch(() => ({}));
    if (ended.signal.aborted) return;
    const text = narrator.describe(progress, performance.now());
    if (text) show(text);
    timer = setTimeout(poll, POLL_MS);
  };
  let timer = setTimeout(poll, POLL_MS);
  try {
    return await work(watch);
  } finally {
    clearTimeout(timer);
    ended.abort();
    show("");
  }
}
