import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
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

describe("The viewer's files", () => {
  setStage();

  it("saves the view at a chosen size, waiting for a busy server", async () => {
    await viewer.open(fragmentOf(START), DESKTOP);
    relay.intercept = (url, response) => {
      if (!url.includes("size=300x200")) return url;
      relay.reset();
      response.writeHead(503, { "Retry-After": "0" }).end();
      return null;
    };
    const expected = await rendered("frame.png", { ...START, size: "300x200" });
    assert.deepEqual(await saved(300, 200), expected);
  });

  it("opens a dropped picture with the same pixels, even a flipped one", async () => {
    const style = { palette: "ember", period: "40", shading: "banded", iterations: "321" };
    const frame = {
      ...style,
      bounds: "-2,1,-0.75,1.25",
      size: "768x512",
      region: "128,32,384,256",
    };
    await viewer.open(fragmentOf(START));
    for (const [flip, im] of [
      ["false", "0.625"],
      ["true", "-0.125"],
    ]) {
      await viewer.drop("picture.png", await rendered("frame.png", { ...frame, flip }));
      await viewer.arrivesAt({ ...style, re: "-0.75", im, radius: "0.5" });
      assert.equal(await viewer.differenceFrom({ ...frame, flip }), 0);
    }
    assert.equal(await page.$("#drop-hint:not([hidden])"), null);
  });

  it("opens a tile through the file picker, and Back undoes it", async () => {
    const file = `${process.env.TEST_TMPDIR}/tile.png`;
    writeFileSync(file, await rendered("tiles/3/5/2.png", { format: "png8", palette: "gray" }));
    await viewer.open(fragmentOf(START), DESKTOP);
    await viewer.openPanel("places");
    // In the place of the system's dialog.
    const picker = await page.$("#open-file");
    await picker.evaluate((input) => {
      input.onclick = () => {
        input.dataset.asked = "true";
        return false;
      };
    });
    await page.focus("#open");
    await page.keyboard.press("Enter");
    await page.waitForSelector("#open-file[data-asked]");
    await picker.uploadFile(file);
    await viewer.shows({ re: "0", im: "0.75", radius: "0.25", palette: "gray" });
    await viewer.back();
    await viewer.shows(START);
  });

  it("stays where it is for a faulty file, whose name is shown as text", async () => {
    await viewer.open(fragmentOf(START));
    await viewer.drop("<b>a.png", (await rendered("tiles/0/0/0.png", {})).subarray(0, 80));
    assert.match(await viewer.says("a.png"), /^“<b>a.png”: .*is cut short/);
    assert.equal(await page.$("b"), null);
    await viewer.shows(START);
  });

  it("saves nothing when a frame breaks off", async () => {
    await viewer.open(fragmentOf(START), DESKTOP);
    relay.intercept = (_, response) => {
      response.write("\x89PNG", () => response.destroy());
      return null;
    };
    await viewer.openPanel("save");
    await page.click("#save-start");
    assert.match(await viewer.says("saved"), /^Nothing was saved/);
  });
});
