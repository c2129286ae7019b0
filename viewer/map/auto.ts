// "Auto": takes the iteration limit and the colour curve from the server's survey, but changes
// neither while it still serves, so that tiles and colours hold still as one moves.

import type { Survey } from "../network/server.ts";
import { formatCurve, type Knot, parseCurve, placeOf } from "../view/curve.ts";
import { isGradient, type Options } from "../view/options.ts";
import type { View } from "../view/view.ts";

/** Colours serve while they take between these multiples of the turns that the survey would. */
const FLATTEST = 0.25;
const NOISIEST = 2;

/** The survey's curve if the present colours do not serve, shifted to keep the middle count's. */
function curveFor(options: Options, survey: Survey): string | undefined {
  const knots = parseCurve(survey.curve) ?? [];
  const at = (share: number): Knot | undefined => knots[Math.floor(share * (knots.length - 1))];
  const [low, middle, high] = [at(0.1), at(0.5), at(0.8)];
  if (!low || !middle || !high || knots.length < 3) return options.curve;
  const turns = placeOf(high.count, options) - placeOf(low.count, options);
  const ratio = turns / (high.turns - low.turns);
  if (ratio >= FLATTEST && ratio <= NOISIEST) return options.curve;
  const shift = (placeOf(middle.count, options) - middle.turns) % 1;
  return formatCurve(knots.map(({ count, turns }) => ({ count, turns: turns + shift })));
}

export class Auto {
  readonly #most: number;
  /** What the last survey or link asked for. Nearby views start from it. */
  #floor = 0;

  constructor(maxIterations: number) {
    this.#most = maxIterations;
  }

  startFrom(iterations: number): void {
    this.#floor = iterations;
  }

  /** The limit for a view that has not been surveyed. It is never below the server's default. */
  limitAt(level: number): number {
    return Math.min(Math.max(1000 + 250 * level, this.#floor), this.#most);
  }

  /** The options that a view should have. A surplus of iterations is given up at the next move. */
  review({ options, auto, autoCurve }: View, survey: Survey): Options {
    let { iterations, curve } = options;
    if (auto && survey.iterations > iterations) {
      // Powers of two, so that small moves keep their tiles.
      this.#floor = Math.min(2 ** Math.ceil(Math.log2(survey.iterations)), this.#most);
      iterations = this.#floor;
    } else if (auto && survey.iterations <= this.#floor / 4) {
      this.#floor = survey.iterations;
    }
    if (autoCurve && isGradient(options.palette)) curve = curveFor(options, survey);
    return { ...options, iterations, ...(curve && { curve }) };
  }
}
