import type { Cause, Explorer } from "../map/explorer.ts";
import type { ServerInfo } from "../network/server_info.ts";
import { type Entry, presentEntry, ViewHistory } from "../view/history.ts";
import { formatLink, type Link, parseLink } from "../view/link.ts";
import type { View } from "../view/view.ts";
import { Errand } from "./errand.ts";
import type { Messages } from "./messages.ts";

/** Takes the map from place to place, and keeps the address in step. The latest choice wins. */
export class Pilot {
  readonly #info: ServerInfo;
  readonly #explorer: Explorer;
  readonly #messages: Messages;
  readonly #makeRoom: () => void;
  readonly #history: ViewHistory;
  readonly #journey = new Errand();

  /** `makeRoom` gets a panel out of the way of a new place. */
  constructor(info: ServerInfo, explorer: Explorer, messages: Messages, makeRoom: () => void) {
    this.#info = info;
    this.#explorer = explorer;
    this.#messages = messages;
    this.#makeRoom = makeRoom;
    this.#history = new ViewHistory(
      () => ({ fragment: this.fragment, unsettled: explorer.isUnsettled }),
      (entry) => this.#restore(entry),
    );
  }

  /** Of the link to the present view. */
  get fragment(): string {
    return formatLink(this.#explorer.view, this.#explorer.display);
  }

  /** Shows what the address bar says. */
  start(): void {
    this.#restore(presentEntry());
    if (location.hash === "") this.#history.amend();
  }

  /** For slow work that will lead somewhere. Any later move, or choice of a place, aborts it. */
  setOut(): AbortSignal {
    return this.#journey.start();
  }

  /** Aborts that work. */
  stay(): void {
    this.#journey.cancel();
  }

  /** Opens a view as a step of its own, which Back undoes. */
  switchTo(view: View): void {
    this.#history.step(() => this.#open({ view, pinned: true, problems: [] }));
  }

  /** The same, and gets a panel out of the way. */
  go(link: Link): void {
    this.#history.step(() => this.#open(link));
    this.#makeRoom();
  }

  /** Goes where a link's fragment leads. */
  follow(fragment: string): void {
    this.go(this.#linkOf({ fragment, unsettled: true }));
  }

  viewChanged(cause: Cause): void {
    if (cause === "opened" || cause === "moved") this.stay();
    if (cause === "moved" || cause === "styled") this.#history.record();
    if (cause === "resized") this.#history.amendSoon();
    if (cause === "refined") this.#history.amend();
  }

  #restore(entry: Entry): void {
    this.#open(this.#linkOf(entry));
  }

  #linkOf({ fragment, unsettled }: Entry): Link {
    const link = parseLink(fragment, this.#explorer.display, this.#info);
    const problems = link.problems.map((problem) => `In this link, ${problem}`);
    return { ...link, problems, ...(unsettled && { unsettled }) };
  }

  #open({ view, pinned, unsettled, problems }: Link): void {
    this.#messages.clear();
    this.#explorer.open(view, pinned, unsettled);
    this.#messages.warn(...problems);
  }
}
