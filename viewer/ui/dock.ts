import { element, ignoreSecondClicks } from "./dom.ts";

/** Where a panel hides much of the map. The same as in page.css. */
const NARROW_SCREEN = "(max-width: 640px)";

export interface Panel {
  opened?(): void;
  /** Called while it is open, as it opens and at each change of the view. */
  refresh?(byUser: boolean): void;
}

/** The row of buttons that open panels, one at a time. `aria-controls` ties each to its panel. */
export class Dock {
  readonly #panels: Readonly<Record<string, readonly Panel[]>>;
  readonly #buttons = [...document.querySelectorAll<HTMLElement>("#dock [aria-controls]")];
  #open: readonly Panel[] = [];

  /** The parts of each panel, by its id. */
  constructor(panels: Readonly<Record<string, readonly Panel[]>>) {
    this.#panels = panels;
    for (const id of Object.keys(panels)) ignoreSecondClicks(element(id, HTMLElement));
    for (const button of this.#buttons) {
      button.addEventListener("click", () => {
        this.show(button.ariaExpanded === "true" ? null : button.getAttribute("aria-controls"));
      });
    }
    addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      this.#buttons.find((button) => button.ariaExpanded === "true")?.focus();
      this.show(null);
    });
  }

  /** Opens and focuses the panel with this id, and closes the rest. */
  show(id: string | null): void {
    for (const button of this.#buttons) {
      const panel = element(button.getAttribute("aria-controls") ?? "", HTMLElement);
      panel.hidden = panel.id !== id;
      button.ariaExpanded = String(!panel.hidden);
      if (!panel.hidden) panel.focus();
    }
    this.#open = this.#panels[id ?? ""] ?? [];
    this.refresh(true);
    for (const part of this.#open) part.opened?.();
  }

  /** Closes this panel, if it is the open one. */
  close(id: string): void {
    if (!element(id, HTMLElement).hidden) this.show(null);
  }

  /** Closes a panel that would hide a new place. Only the list of places is tall enough on any screen. */
  uncoverMiddle(): void {
    const { right } = element("places", HTMLElement).getBoundingClientRect();
    const subjectLeft = innerWidth / 2 - Math.min(innerWidth, innerHeight) / 4;
    if (matchMedia(NARROW_SCREEN).matches || right > subjectLeft) this.show(null);
  }

  refresh(byUser: boolean): void {
    for (const part of this.#open) part.refresh?.(byUser);
  }
}
