import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { dropFiles } from "./drop.ts";

/** At radius 0.5 a pixel is 1/256 wide, so the tiles of level 2 fit the screen pixel for pixel. */
export const SCREEN = { width: 384, height: 256 };

/** Runs in the page. Remarks pass in seconds, which a slow test could miss. */
function recordMessages() {
  window.said = [];
  new MutationObserver((changes) => {
    const lines = changes.filter(({ target }) => target.id === "message");
    said.push(...lines.flatMap((line) => [...line.addedNodes].map((node) => node.textContent)));
  }).observe(document, { childList: true, subtree: true });
}

/** The viewer in a tab, seen as a user sees it. */
export class ViewerPage {
  static async create(page, url) {
    await page.evaluateOnNewDocument(recordMessages);
    return Object.assign(new ViewerPage(), { page, url });
  }

  /** Loads the page afresh, without waiting for its tiles. */
  async visit(fragment, viewport = {}) {
    await this.page.goto("about:blank");
    await this.page.setViewport({ ...SCREEN, deviceScaleFactor: 1, ...viewport });
    await this.page.goto(this.url + fragment);
  }

  async open(fragment, viewport) {
    await this.visit(fragment, viewport);
    await this.settled();
  }

  settled() {
    return this.page.waitForSelector("#map[aria-busy=false]");
  }

  /** The fields of the address's fragment. */
  async link() {
    const fragment = await this.page.evaluate(() => location.hash);
    return Object.fromEntries(new URLSearchParams(fragment.slice(1)));
  }

  /** Waits until the address has these fields and the picture is finished. */
  async arrivesAt(fields) {
    const hasFields = (fields) => {
      const link = new URLSearchParams(location.hash.slice(1));
      const settled = document.querySelector("#map").ariaBusy === "false";
      return settled && Object.entries(fields).every(([key, value]) => link.get(key) === value);
    };
    await this.page.waitForFunction(hasFields, {}, fields).catch(async (cause) => {
      throw new Error(`The view is ${JSON.stringify(await this.link())}`, { cause });
    });
  }

  /** Waits until the page has shown a message, and returns its whole line. */
  async says(text) {
    const withText = (text) =>
      said.flatMap((message) => message.split("\n")).find((line) => line.includes(text));
    return (await this.page.waitForFunction(withText, {}, text)).jsonValue();
  }

  /** The messages that are on the screen now. */
  message(): Promise<string> {
    return this.page.$eval("#message", (line) => line.textContent);
  }

  textOf(selector: string): Promise<string> {
    return this.page.$eval(selector, (field) => field.value);
  }

  /** Presses Back, and waits until the address has changed. */
  async back(): Promise<void> {
    await this.page.evaluate(
      () =>
        new Promise<void>((resolve) => {
          addEventListener("popstate", () => resolve(), { once: true });
          history.back();
        }),
    );
  }

  openPanel(id) {
    return this.page.click(`#dock [aria-controls=${id}]`);
  }

  /** Replaces a field's text and presses Enter. */
  async enter(selector, text) {
    await this.page.focus(selector);
    await this.page.$eval(selector, (field) => field.select());
    await this.page.keyboard.type(text);
    await this.page.keyboard.press("Enter");
  }

  /** Pastes whatever is on the clipboard. */
  async pressPaste(): Promise<void> {
    await this.page.keyboard.down("Control");
    await this.page.keyboard.press("v");
    await this.page.keyboard.up("Control");
  }

  /** Pastes the text, by way of the real clipboard, wherever the focus is. */
  async paste(text: string): Promise<void> {
    await this.page.evaluate((text: string): void => {
      const fill = (event: ClipboardEvent): void => {
        event.clipboardData.setData("text/plain", text);
        event.preventDefault();
      };
      addEventListener("copy", fill, { once: true });
      if (!document.execCommand("copy")) throw new Error("The browser would not copy.");
    }, text);
    await this.pressPaste();
  }

  /** Writes a file, and drags it onto the page. */
  drop(name: string, bytes: Uint8Array | string): Promise<void> {
    const path = `${process.env.TEST_TMPDIR}/${name}`;
    writeFileSync(path, bytes);
    return dropFiles(this.page, [path]);
  }

  /** Waits until the page asks for a token in these words, and gives one. */
  async giveToken(question: string, token: string): Promise<void> {
    const asks = (question: string): boolean | undefined =>
      document.querySelector("dialog[open]")?.textContent.includes(question);
    await this.page.waitForFunction(asks, {}, question);
    await this.enter("#token", token);
  }

  /** The mean difference, from 0 to 255, between the canvas and the server's frame of a view. */
  differenceFrom(fields) {
    return this.page.evaluate(
      async (query) => {
        const canvas = document.querySelector("#map");
        const { width, height } = canvas;
        const pixelsOf = (image) => {
          const context = new OffscreenCanvas(width, height).getContext("2d");
          context.drawImage(image, 0, 0);
          return context.getImageData(0, 0, width, height).data;
        };
        const frame = await fetch(`frame.png?size=${width}x${height}&${query}`);
        const expected = pixelsOf(await createImageBitmap(await frame.blob()));
        const sum = pixelsOf(canvas).reduce(
          (sum, value, i) => sum + Math.abs(value - expected[i]),
          0,
        );
        return sum / (3 * width * height);
      },
      String(new URLSearchParams(fields)),
    );
  }

  /** Waits for a view, and checks that the canvas has exactly the pixels of its frame. */
  async shows(fields) {
    await this.arrivesAt(fields);
    assert.equal(await this.differenceFrom({ ...(await this.link()), ...fields }), 0);
  }
}
