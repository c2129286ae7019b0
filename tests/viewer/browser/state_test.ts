import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  DESKTOP,
  fragmentOf,
  page,
  relay,
  rendered,
  START,
  setStage,
  viewer,
} from "../rig/stage.ts";

const DEEP = { re: "-0.743643887037158704752191506114", im: "0.131825904205311970493132056385" };

const entries = (): Promise<number> => page.evaluate(() => history.length);

describe("What the viewer shows, holds as text and links", () => {
  setStage();

  it("keeps pasted digits until a radius needs them", async () => {
    await viewer.open(fragmentOf(START), DESKTOP);
    await viewer.paste(`${DEEP.re}, ${DEEP.im}`);
    await viewer.arrivesAt(DEEP);
    await viewer.openPanel("position");
    relay.intercept = (url) => url.replace(/^\/survey.*/, "/none");
    await page.focus("#coordinates");
    await page.$eval("#coordinates", (box) => box.setSelectionRange(box.value.length - 3, 999));
    await page.keyboard.type("1e-20\n");
    await viewer.arrivesAt({ ...DEEP, radius: "1e-20" });
  });

  it("goes to coordinates that are pasted below the box's own", async () => {
    for (const text of ["\nre = -1.25\nim = 0.25", "-1.25 + 0.25i"]) {
      await viewer.open(fragmentOf(START), DESKTOP);
      await viewer.openPanel("position");
      await page.focus("#coordinates");
      await page.$eval("#coordinates", (box) => box.setSelectionRange(999, 999));
      await viewer.paste(text);
      await page.keyboard.press("Enter");
      await viewer.shows({ ...START, re: "-1.25", im: "0.25" });
      assert.equal(await viewer.textOf("#coordinates"), "re = -1.25\nim = 0.25\nradius = 0.5");
    }
  });

  it("takes a line or digits that are added to the box's own text along with it", async () => {
    await viewer.open(fragmentOf(START), DESKTOP);
    await viewer.openPanel("position");
    await page.focus("#coordinates");
    await page.$eval("#coordinates", (box) => box.setSelectionRange(999, 999));
    await viewer.paste("\nrotate = 90");
    await page.keyboard.press("Enter");
    await viewer.arrivesAt({ ...START, rotate: "90" });
    await page.$eval("#coordinates", (box) => box.setSelectionRange(999, 999));
    await viewer.paste("e-1");
    await page.keyboard.press("Enter");
    await viewer.arrivesAt({ ...START, rotate: "9" });
  });

  it("keeps a link's centre if its radius is faulty", async () => {
    await viewer.open(fragmentOf({ ...START, re: "-1.25", im: "0.25", radius: "wide" }));
    assert.match(await viewer.message(), /radius must be/);
    assert.match(
      await page.$eval("#readout-centre", (line) => line.textContent),
      /^−1.25 \+ 0.25i/,
    );
  });

  it("follows a resize in the address, the command and the size of this screen", async () => {
    await viewer.open(fragmentOf(START), DESKTOP);
    await viewer.openPanel("save");
    const before = await entries();
    await page.setViewport({ width: 768, height: 256 });
    await viewer.shows({ ...START, radius: "0.25" });
    assert.equal(await viewer.textOf("#save-width"), "768");
    assert.match(await viewer.textOf("#command"), /--radius 0.25 .*--size 768x256/);
    assert.equal(await entries(), before);
  });

  it("makes one history entry of a drag with pauses", async () => {
    await viewer.open(fragmentOf(START));
    await page.mouse.move(100, 100);
    await page.mouse.down();
    for (const step of [1, 2, 3]) {
      await page.mouse.move(100 + 64 * step, 100);
      // The address catches up only in a pause.
      await viewer.arrivesAt({ re: String(-0.75 - step / 4) });
    }
    await page.mouse.up();
    await viewer.back();
    await viewer.shows(START);
  });

  it("goes back just one place straight after a move", async () => {
    await viewer.open(fragmentOf({ ...START, re: "0" }));
    await page.evaluate((fragment) => location.assign(fragment), fragmentOf(START));
    await viewer.shows(START);
    await page.evaluate(() => {
      dispatchEvent(new KeyboardEvent("keydown", { key: "+" }));
      history.back();
    });
    await viewer.shows(START);
    await page.evaluate(() => history.forward());
    await viewer.shows({ ...START, radius: "0.25" });
  });

  it("never calls the old picture finished under a new address", async () => {
    await viewer.open(fragmentOf(START));
    const isBusy = await page.evaluate(
      (fragment) => {
        location.assign(fragment);
        return document.querySelector("#map").ariaBusy;
      },
      fragmentOf({ ...START, re: "0" }),
    );
    assert.equal(isBusy, "true");
  });

  it("lets Auto finish a view that was left before it had", async () => {
    // Points near -0.75 + εi escape after π/ε iterations, here 10,472.
    const neck = "#re=-0.75&im=0.0003&radius=8e-9&iterations=100&period=64&auto=1";
    await viewer.open(neck, { width: 128, height: 128 });
    const survey = relay.hold(/^\/survey/);
    await page.keyboard.press("=");
    await survey;
    await viewer.paste("0, 0, 1");
    await page.waitForFunction(() => location.hash.startsWith("#re=0&"));
    relay.reset();
    await viewer.back();
    await viewer.arrivesAt({ radius: "4e-9", iterations: "16384" });
  });

  it("replaces a faulty field's text and its error when the slider moves", async () => {
    await viewer.open(fragmentOf({ ...START, period: "64" }), DESKTOP);
    await viewer.openPanel("style");
    await viewer.enter("#period", "abc");
    assert.match(await viewer.message(), /period must be/);
    await page.focus("#period-slider");
    await page.keyboard.press("Home");
    assert.deepEqual([await viewer.textOf("#period"), await viewer.message()], ["4", ""]);
  });

  it("takes an error away once it is corrected", async () => {
    await viewer.open(fragmentOf(START), DESKTOP);
    await viewer.openPanel("style");
    await viewer.enter("#offset", "abc");
    assert.match(await viewer.message(), /offset must be/);
    await viewer.enter("#offset", "0");
    assert.equal(await viewer.message(), "");
  });

  it("keeps typing that the user has not finished through a resize", async () => {
    await viewer.open(fragmentOf(START), DESKTOP);
    await viewer.openPanel("position");
    await page.type("#coordinates", "half done");
    await page.setViewport({ ...DESKTOP, height: 256 });
    await viewer.arrivesAt({ radius: "0.25" });
    assert.match(await viewer.textOf("#coordinates"), /half done/);
  });

  it("reopens a picture with its limit fixed", async () => {
    await viewer.open("#re=0&im=1&radius=1");
    await viewer.drop("fixed.png", await rendered("frame.png", { ...START, size: "384x256" }));
    await viewer.shows(START);
    await page.keyboard.press("=");
    await viewer.arrivesAt({ radius: "0.25", iterations: "200", auto: null });
  });

  it("shows no token from a link's fragment, wherever the link is put", async () => {
    const isClean = async (): Promise<void> => {
      const texts = await page.evaluate(() => [location.href, ...said]);
      assert.doesNotMatch(texts.join(" "), /s3cret|must be/);
    };
    for (const separator of "&?") {
      await viewer.open(`${fragmentOf(START)}${separator}token=s3cret`, DESKTOP);
      await isClean();
    }
    await page.evaluate(() => location.assign("#token=s3cret&re=0&im=1&radius=1"));
    await viewer.arrivesAt({ im: "1", token: null });
    await viewer.openPanel("position");
    await page.focus("#coordinates");
    await page.$eval("#coordinates", (box) => box.select());
    await viewer.paste("http://example.test/?token=s3cret#re=0&im=0.5&radius=1?token=s3cret");
    assert.equal(await viewer.textOf("#coordinates"), "http://example.test/#re=0&im=0.5&radius=1");
    await page.keyboard.press("Enter");
    await viewer.arrivesAt({ im: "0.5" });
    await isClean();
    await page.evaluate(() => sessionStorage.clear());
  });
});
