import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { afterEach, describe, it } from "node:test";
import { DESKTOP, fragmentOf, page, START, setStage, viewer } from "../rig/stage.ts";

const KEY = "mandel-places";
/** What the first release with saved places wrote. It must always open. */
const VERSION_1 = readFileSync(new URL("../stored_places_v1.json", import.meta.url), "utf8");

const stored = (): Promise<string> => page.evaluate((key) => localStorage.getItem(key), KEY);
const names = (): Promise<string[]> =>
  page.$$eval("#own-places strong", (all) => all.map((name) => name.textContent));

async function openPlacesWith(text: string): Promise<void> {
  await viewer.open(fragmentOf(START), DESKTOP);
  await page.evaluate((key, text) => localStorage.setItem(key, text), KEY, text);
  await viewer.openPanel("places");
}

describe("The user's own places", () => {
  setStage();
  afterEach(async () => {
    await viewer.open(fragmentOf(START));
    await page.evaluate(() => localStorage.clear());
  });

  it("outlast the page, and come back with their style", async () => {
    const place = { ...START, re: "-1.25", palette: "ember", period: "40" };
    await viewer.open(fragmentOf(place), DESKTOP);
    await viewer.openPanel("places");
    await viewer.enter("#keep-name", "Mine");
    await page.click("#keep button");
    await viewer.open(fragmentOf(START), DESKTOP);
    await viewer.openPanel("places");
    assert.deepEqual(await names(), ["Mandelbrot at −1.25 + 0i", "Mine"]);
    await page.click("#own-places .place");
    await viewer.shows(place);
  });

  it("open from version 1, with their names as text", async () => {
    await openPlacesWith(VERSION_1);
    assert.deepEqual(await names(), ["The <b>neck</b> & “its” spirals", "A ship"]);
    await page.click("#own-places .place");
    await viewer.shows({ re: "-1.25", im: "0.25", palette: "ember", iterations: "300" });
  });

  it("can be removed, and brought back", async () => {
    await openPlacesWith(VERSION_1);
    await page.click("#own-places .remove");
    assert.deepEqual(await names(), ["A ship"]);
    await page.click("#offer");
    assert.deepEqual(JSON.parse(await stored()), JSON.parse(VERSION_1));
  });

  it("keep what another tab has saved meanwhile", async () => {
    await openPlacesWith('{"version":1,"places":[]}');
    await page.evaluate((key, text) => localStorage.setItem(key, text), KEY, VERSION_1);
    await viewer.enter("#keep-name", "Mine");
    assert.equal((await names()).length, 3);
  });

  it("are left as they are if they are newer or damaged", async () => {
    for (const [text, reason] of [
      ['{"version":2,"folders":[]}', /newer Mandel/],
      ['{"version":1,"places":[null]}', /damaged/],
      [VERSION_1.slice(0, 50), /damaged/],
    ]) {
      await openPlacesWith(text);
      await viewer.enter("#keep-name", "Mine");
      assert.match(await viewer.message(), reason);
      assert.equal(await stored(), text);
    }
  });

  it("say so if storage is full or blocked", async () => {
    await viewer.open(fragmentOf(START), DESKTOP);
    await viewer.openPanel("places");
    await page.evaluate(() => {
      for (let size = 1 << 23; size >= 1; size >>= 1) {
        try {
          localStorage.setItem(`filler ${size}`, "x".repeat(size));
        } catch {}
      }
    });
    await viewer.enter("#keep-name", "Mine");
    assert.match(await viewer.message(), /storage is full/);
    await page.evaluate(() => {
      Object.defineProperty(window, "localStorage", {
        get: () => {
          throw new DOMException("Blocked", "SecurityError");
        },
      });
    });
    await viewer.enter("#keep-name", "Mine");
    assert.match(await viewer.message(), /store nothing/);
  });
});
