import { CENTRE } from "../geometry/camera.ts";
import type { Explorer } from "./explorer.ts";

const STEP_PIXELS = 96;
const FINE_STEP_PIXELS = 8;
const TURN_DEGREES = 15;
const FINE_TURN_DEGREES = 1;
/** A held key repeats about thirty times a second, so each repeat does less. */
const REPEAT_SHARE = 0.2;

/** Whether the event's target takes any text, and so every key and the clipboard too. */
export function isForText({ target }: Event): boolean {
  const notText = "[type=radio], [type=checkbox], [type=range], [readonly]";
  return target instanceof Element && target.matches(`:is(input, textarea):not(${notText})`);
}

/** Other controls leave the map the keys that they have no use for. */
function isForControl(event: KeyboardEvent): boolean {
  const users = /^(Arrow|Home)/.test(event.key) ? "select, input, textarea" : "select";
  return isForText(event) || (event.target instanceof Element && event.target.matches(users));
}

/** Returns whether the key means anything. */
function steer(explorer: Explorer, toggleJulia: () => void, event: KeyboardEvent): boolean {
  const { key, shiftKey, repeat } = event;
  const letter = key.toLowerCase();
  const share = repeat ? REPEAT_SHARE : 1;
  const step = share * (shiftKey ? FINE_STEP_PIXELS : STEP_PIXELS);
  const turn = shiftKey ? FINE_TURN_DEGREES : share * TURN_DEGREES;
  if (key === "ArrowLeft") explorer.panBy({ x: -step, y: 0 });
  else if (key === "ArrowRight") explorer.panBy({ x: step, y: 0 });
  else if (key === "ArrowUp") explorer.panBy({ x: 0, y: -step });
  else if (key === "ArrowDown") explorer.panBy({ x: 0, y: step });
  else if (key === "+" || key === "=") explorer.zoomBy(share, CENTRE);
  else if (key === "-" || key === "_") explorer.zoomBy(-share, CENTRE);
  else if (key === "Home" || key === "0") explorer.goHome();
  else if (letter === "q") explorer.turnBy(-turn, CENTRE);
  else if (letter === "e") explorer.turnBy(turn, CENTRE);
  else if (letter === "u" && !repeat) explorer.straighten();
  else if (letter === "j" && !repeat) toggleJulia();
  else return false;
  return true;
}

export function listenForKeys(explorer: Explorer, toggleJulia: () => void): void {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || isForControl(event)) return;
    if (steer(explorer, toggleJulia, event)) event.preventDefault();
  });
}
