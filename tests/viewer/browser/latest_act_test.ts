import assert from "node:assert/strict";
import { once } from "node:events";
import { describe, it } from "node:test";
import { DESKTOP, fragmentOf, page, relay, START, setStage, viewer } from "../rig/stage.ts";

describe("The user's latest act", () => {
  setStage();

  it("stops a slow search, if it is the choice of a place", async () => {
    await viewer.open(fragmentOf(START), DESKTOP);
    const search = relay.hold(/^\/minibrot/);
    await viewer.openPanel("places");
    await page.click("#find");
    const cancelled = once(await search, "close");
    await page.click(".place::-p-text(Three-way fork)");
    await cancelled;
    await viewer.says("search was stopped");
    await viewer.arrivesAt({ re: "-0.1011", im: "0.9563" });
  });

  it("stops a slow reading, if it is a move", async () => {
    await viewer.open(fragmentOf(START));
    const reading = relay.hold(/^\/location.json/);
    await viewer.paste("0 + i");
    const cancelled = once(await reading, "close");
    await viewer.says("Reading…");
    await page.keyboard.press("=");
    await cancelled;
    await viewer.shows({ ...START, radius: "0.25" });
    assert.equal(await viewer.message(), "");
  });

  it("is one press if it is a double click on Save or Find", async () => {
    await viewer.open(fragmentOf(START), DESKTOP);
    relay.hold(/^\/minibrot|size=704x512/);
    await viewer.openPanel("save");
    for (const x of [8, 200]) {
      await page.click("#save-start", { count: 2, offset: { x, y: 8 } });
      assert.match(await page.$eval("#save-start", (button) => button.textContent), /Rendering/);
      await page.click("#save-cancel");
      await page.waitForSelector("#save-cancel:disabled");
    }
    await viewer.openPanel("places");
    await page.click("#find", { count: 2 });
    await viewer.says("Looking for a minibrot");
    assert.equal(await page.$eval("#find", (button) => button.textContent), "Stop looking");
  });

  it("stops a fling, if it is a finger on the map", async () => {
    await viewer.open(fragmentOf(START), { hasTouch: true });
    // A real finger gives the pointer its identity. Its path is replayed in one go, since on a busy
    // machine no real one is quick enough to fling, or to catch the map.
    await page.$eval("#map", (map) => {
      map.onpointerdown = ({ pointerId }) => {
        map.onpointerdown = null;
        const at = (type, clientX) =>
          map.dispatchEvent(
            new PointerEvent(type, { pointerId, pointerType: "touch", clientX, clientY: 100 }),
          );
        for (const x of [116, 164]) at("pointermove", x);
        at("pointerup", 164);
        at("pointerdown", 164);
      };
    });
    const finger = await page.touchscreen.touchStart(100, 100);
    await viewer.shows({ ...START, re: "-1" });
    await finger.end();
  });

  it("counts while a swatch has the focus, if it is a paste or a key", async () => {
    await viewer.open(fragmentOf(START), DESKTOP);
    await viewer.openPanel("style");
    await page.click("[name=palette][value=ember]");
    await viewer.paste("-1.25 + 0.25i");
    await viewer.arrivesAt({ re: "-1.25", im: "0.25", palette: "ember" });
    await page.keyboard.press("=");
    await viewer.arrivesAt({ radius: "0.25" });
  });

  it("has its minibrot in plain view", async () => {
    await viewer.open("#re=-1.76&im=0&radius=0.02&iterations=100", DESKTOP);
    await viewer.openPanel("places");
    await page.click("#find");
    await viewer.says("period 3");
    assert.equal(await page.$("#controls .panel:not([hidden])"), null);
  });
});
