import { create } from "./dom.ts";
import type { Messages } from "./messages.ts";

/** Pages on plain HTTP have no `navigator.clipboard`, but may copy what is selected. */
function copyBySelecting(text: string): boolean {
  const focused = document.activeElement;
  const sheet = create("textarea", { value: text, readOnly: true, className: "unseen" });
  document.body.append(sheet);
  sheet.select();
  const isCopied = document.execCommand("copy");
  sheet.remove();
  if (focused instanceof HTMLElement) focused.focus();
  return isCopied;
}

/** `what` names the text for the user. */
export async function copy(what: string, text: string, messages: Messages): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    if (!copyBySelecting(text)) return void prompt("The browser lets only you copy this:", text);
  }
  messages.say(`${what} copied.`);
}
