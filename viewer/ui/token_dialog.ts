import { attempt } from "../input_error.ts";
import { keepToken, parseToken } from "../network/token.ts";
import { element } from "./dom.ts";

/** Shows the dialog until it is given a token. Nothing works without one, so it has no way out. */
export function askForToken(refused: string): Promise<string> {
  const dialog = element("token-dialog", HTMLDialogElement);
  const field = element("token", HTMLInputElement);
  const reason = element("token-reason", HTMLElement);
  reason.textContent = refused
    ? "The server refused the token. Enter another."
    : "This server needs a token.";
  field.value = "";
  dialog.onclose = (): void => dialog.showModal();
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onsubmit = (event: Event): void => {
      event.preventDefault();
      const problems: string[] = [];
      const token = attempt(() => parseToken(field.value), problems);
      if (token === undefined) {
        reason.textContent = problems.join(" ");
        return;
      }
      keepToken(token);
      dialog.onclose = null;
      dialog.close();
      resolve(token);
    };
  });
}
