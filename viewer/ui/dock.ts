import { element } from "./dom.ts";

/** What a panel does when it opens. */
export interface Panel {
  opened(): void;
}

/** The row of buttons that open panels, one at a time. `aria-controls` ties each to its panel. */
export class Dock {
  readonly #panels: Readonly<Record<string, Panel>>;
  readonly #buttons = [...document.querySelectorAll<HTMLElement>("#dock [aria-controls]")];

  /** The keys are the panels' ids. */
  constructor(panels: Readonly<Record<string, Panel>>) {
    this.#panels = panels;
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
      if (panel.hidden) continue;
      panel.focus();
      this.#panels[panel.id]?.opened();
    }
  }
}
