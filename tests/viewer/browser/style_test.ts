import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  DESKTOP,
  fragmentOf,
  page,
  relay,
  rendered,
  START,
  saved,
  setStage,
  viewer,
} from "../rig/stage.ts";

describe("The viewer's style", () => {
  setStage();

  it("changes style, and its link reopens the same picture", async () => {
    await viewer.open(fragmentOf(START), DESKTOP);
    await viewer.openPanel("style");
    await page.click("[name=palette][value=gray]");
    await viewer.shows({ palette: "gray" });
    await viewer.enter("#own-palette", "#001F3F, #ff851b");
    await viewer.enter("#period", "40");
    await viewer.enter("#offset", "0.25");
    await viewer.enter("#iterations", "1,500");
    await page.click("[name=shading][value=banded]");
    const style = { period: "40", offset: "0.25", iterations: "1500", shading: "banded" };
    const chosen = { ...START, ...style, palette: "001f3f,ff851b" };
    await viewer.shows(chosen);
    await viewer.open(await page.evaluate(() => location.hash), DESKTOP);
    await viewer.shows(chosen);
  });

  it("gives relief and anti-aliasing to its tiles, link, previews and saved pictures", async () => {
    const style = { shading: "relief", antialias: "2" };
    const swatch = Promise.withResolvers();
    relay.on("request", (url) => /size=144x80.*relief&antialias=2/.test(url) && swatch.resolve());
    await viewer.open(fragmentOf(START), DESKTOP);
    await viewer.openPanel("style");
    await page.click("[name=shading][value=relief]");
    await page.click("[name=antialias][value='2']");
    await viewer.shows({ ...START, ...style });
    assert.ok((await viewer.differenceFrom(START)) > 0);
    await swatch.promise;
    const expected = await rendered("frame.png", { ...START, ...style, size: "90x60" });
    assert.deepEqual(await saved(90, 60), expected);
  });

  it("raises the limit under Auto where that uncovers detail", async () => {
    // Points near -0.75 + εi escape after π/ε iterations, here 10,472. The default limit is 8,000.
    await viewer.open("#re=-0.75&im=0.0003&radius=4e-9", { width: 128, height: 128 });
    assert.equal((await viewer.link()).iterations, "16384");
  });

  it("fits the colours to a deep view, and its link shows the same picture again", async () => {
    await viewer.open("#re=0&im=1&radius=1e-20");
    const link = await viewer.link();
    assert.match(link.curve, /^[\d.]+:/);
    await viewer.open(fragmentOf(link));
    assert.deepEqual(await viewer.link(), link);
    await viewer.openPanel("style");
    await viewer.enter("#period", "40");
    await viewer.arrivesAt({ period: "40", curve: null, autocurve: null });
  });

  it("says that a black view lies inside the set", async () => {
    await viewer.open("#re=-1&im=0&radius=1e-20");
    await viewer.says("inside the set");
  });
});
