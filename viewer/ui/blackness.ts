// Why a view is black, in words.

import type { Survey } from "../network/server.ts";
import type { ServerInfo } from "../network/server_info.ts";
import { parseCurve } from "../view/curve.ts";

const MUCH_UNDECIDED = 0.05;

const count = (iterations: number): string => iterations.toLocaleString("en");

/** Of a view that is drawn with this limit. Empty if there is nothing to explain. */
export function explainBlack(
  { inside, undecided, reach, curve }: Survey,
  limit: number,
  { limits }: ServerInfo,
): string {
  if (inside === 1) return "This view lies inside the set, so it is black.";
  if (undecided >= MUCH_UNDECIDED) {
    const cause = reach >= limits.max_iterations ? ", the most that this server allows" : "";
    return `${Math.round(100 * undecided)}% of this view is undecided after ${count(reach)} iterations${cause}, and stays black.`;
  }
  const knots = parseCurve(curve) ?? [];
  const middleCount = knots[Math.floor((knots.length - 1) / 2)]?.count ?? 0;
  if (middleCount <= limit) return "";
  return `The limit of ${count(limit)} iterations leaves much of this view black. Auto, under Style, would raise it.`;
}

/** Undefined if the server can give a place the iterations that it needs. */
export function explainShortfall(needed: number, { limits }: ServerInfo): string | undefined {
  if (needed <= limits.max_iterations) return undefined;
  return `This place needs ${count(needed)} iterations, and the server allows ${count(limits.max_iterations)}. Some or all of it stays black.`;
}
