// Typed access to the page. Text is only ever set as text, never as markup.

export function element<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no ${type.name} #${id}.`);
  return found;
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

/** A radio button in its label. Text is the caption, and may follow a picture. */
export function choice(
  name: string,
  value: string,
  caption: string,
  ...picture: Node[]
): HTMLElement {
  const input = create("input", { type: "radio", name, value });
  return create("label", {}, input, ...picture, create("span", {}, caption));
}

/** Makes a double click one press, for controls that the first click changes or moves. */
export function ignoreSecondClicks(within: HTMLElement): void {
  const ignore = (event: MouseEvent): void => {
    if (event.detail < 2 || !(event.target instanceof Element && event.target.closest("button")))
      return;
    event.preventDefault();
    event.stopPropagation();
  };
  within.addEventListener("click", ignore, { capture: true });
}

export function onClick(id: string, action: () => void): void {
  element(id, HTMLButtonElement).addEventListener("click", action);
}
