import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { DESKTOP, fragmentOf, page, relay, START, setStage, viewer } from "../rig/stage.ts";

describe("The viewer's fractals", () => {
  setStage();

  it("changes formula, power and c in the panel, and Back undoes each", async () => {
    const looksRight = async (fields) => {
      await viewer.arrivesAt(fields);
      assert.ok((await viewer.differenceFrom(await viewer.link())) < 5);
    };
    await viewer.open(fragmentOf(START), DESKTOP);
    await viewer.openPanel("formula");
    await page.click("[name=formula][value=burning-ship]");
    await looksRight({ formula: "burning-ship", transform: "1,0,0,-1" });
    await page.click("[name=power][value='3']");
    await looksRight({ formula: "burning-ship", power: "3" });
    await viewer.enter("#julia-c", "2 + i");
    await viewer.says("within 2 of the origin");
    await viewer.enter("#julia-c", "−0.5 + 0.25i");
    await looksRight({ formula: "burning-ship", power: "3", julia: "-0.5,0.25" });
    for (let step = 0; step < 3; step++) await viewer.back();
    await viewer.shows(START);
    assert.ok(await page.$("[value=mandelbrot]:checked"));
  });

  it("mirrors another formula's tiles pixel for pixel, and keeps their light", async () => {
    for (const shading of ["smooth", "relief"]) {
      const ship = { ...START, im: "-0.75", formula: "burning-ship", period: "64", shading };
      await viewer.open(fragmentOf(ship), DESKTOP);
      await viewer.openPanel("formula");
      await page.click("#mirror");
      await viewer.shows({ ...ship, transform: "1,0,0,-1" });
    }
  });

  it("previews the Julia set under the mouse, enters it at a click, and comes back", async () => {
    await viewer.open(fragmentOf(START), DESKTOP);
    await page.click("#julia-toggle");
    const preview = relay.isAskedFor(/^\/frame.png.*julia=-0.625,-0.25&/);
    await page.mouse.move(416, 384);
    await preview;
    await page.waitForSelector("#julia-preview img[src]");
    await page.mouse.click(416, 384, { count: 2 });
    await viewer.arrivesAt({ julia: "-0.625,-0.25", re: "0", im: "0", radius: "1.7" });
    assert.ok((await viewer.differenceFrom(await viewer.link())) < 3);
    await page.click("#julia-toggle");
    await viewer.arrivesAt({ julia: null });
    await viewer.shows(START);
  });

  it("enters a Julia set at a tap, where there is nothing to find", async () => {
    await viewer.open(fragmentOf(START), { hasTouch: true, height: 512 });
    await page.tap("#julia-toggle");
    await page.touchscreen.tap(256, 128);
    await viewer.arrivesAt({ julia: "-0.625,0.25" });
    await viewer.openPanel("places");
    await page.click("#find");
    await viewer.says("A Julia set has no minibrots");
  });

  it("comes back from a linked Julia set to its c", async () => {
    await viewer.open("#formula=tricorn&julia=-1.25,0.125");
    await page.keyboard.press("j");
    await viewer.arrivesAt({ formula: "tricorn", julia: null, re: "-1.25", im: "0.125" });
  });

  it("goes to the fractal that pasted flags name", async () => {
    await viewer.open(fragmentOf(START), DESKTOP);
    await viewer.openPanel("position");
    await viewer.enter("#coordinates", "--formula celtic --re 1.5 --im 0");
    await viewer.shows({ formula: "celtic", re: "1.5" });
  });

  it("finds a skewed Burning Ship, and sets it upright with its masts up", async () => {
    const area = { formula: "burning-ship", re: "-1.775", im: "-0.05", radius: "0.001" };
    const found = await (
      await fetch(`${relay.url}minibrot.json?${fragmentOf(area).slice(1)}`)
    ).json();
    const [a, b, c, d] = found.transform.split(",").map(Number);
    await viewer.open(fragmentOf({ ...area, transform: "1,0,0,-1", iterations: "100" }));
    // The survey is slow where orbits stay chaotic, and plays no part here.
    relay.intercept = (url) => url.replace(/^\/survey.*/, "/none");
    await viewer.openPanel("places");
    await page.click("#find");
    await viewer.arrivesAt({ formula: "burning-ship", transform: [a, -b, c, -d].join() });
  });
});
