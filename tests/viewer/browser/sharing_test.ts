import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { describe, it } from "node:test";
import { promisify } from "node:util";
import { PLAIN_HOST } from "../rig/browser.ts";
import {
  DESKTOP,
  downloaded,
  fragmentOf,
  page,
  relay,
  rendered,
  START,
  server,
  setStage,
  viewer,
} from "../rig/stage.ts";

const SHIP = {
  ...START,
  formula: "burning-ship",
  re: "-1.75",
  im: "-0.03",
  transform: "1,0,0,-1",
  rotate: "-30",
};

/** Runs the panel's command in a shell, with more flags after it. */
async function runCommand(more = ""): Promise<void> {
  const env = { PATH: `${resolve("client")}:${process.env.PATH}`, MANDEL_SERVER: server.grpc };
  const line = `${await viewer.textOf("#command")} ${more}`;
  await promisify(execFile)("sh", ["-c", line], { cwd: process.env.TEST_TMPDIR, env });
}

/** A PNG from its first pixels on. */
const pixelsOf = (png: Buffer): Buffer => png.subarray(png.indexOf("IDAT"));

describe("Taking a view out of the viewer", () => {
  setStage();

  it("gives a command for a poster with the view's pixels", async () => {
    for (const view of [
      { ...SHIP, palette: "001f3f,ff851b", period: "40", offset: "-0.25" },
      { ...START, julia: "-0.8,0.156", curve: "1:-0.5,200:2", shading: "slope" },
    ]) {
      await viewer.open(fragmentOf(view), DESKTOP);
      await viewer.openPanel("save");
      await runCommand();
      assert.deepEqual(
        pixelsOf(readFileSync(`${process.env.TEST_TMPDIR}/poster.png`)),
        pixelsOf(await rendered("frame.png", { ...view, size: "704x512" })),
      );
    }
  });

  it("gives a command for a film that ends on the view", async () => {
    await viewer.open(fragmentOf({ ...START, im: "0.125" }), DESKTOP);
    await viewer.openPanel("save");
    await page.click("#command-film");
    await runCommand("--size 48x32 --fps 1 -o frames/");
    const folder = `${process.env.TEST_TMPDIR}/frames`;
    await viewer.open("");
    await viewer.drop("last.png", readFileSync(`${folder}/${readdirSync(folder).sort().at(-1)}`));
    await viewer.arrivesAt({ ...START, im: "0.125" });
  });

  it("saves a .kfr that leads back to the view", async () => {
    await viewer.open(fragmentOf(SHIP), DESKTOP);
    await viewer.openPanel("save");
    const file = await downloaded("mandel.kfr", () => page.click("#save-kfr"));
    await viewer.open(fragmentOf(START));
    await viewer.drop("mandel.kfr", file);
    await viewer.arrivesAt(SHIP);
  });

  it("says why a Julia set has no .kfr", async () => {
    await viewer.open(fragmentOf({ ...START, julia: "-0.8,0.156" }), DESKTOP);
    await viewer.openPanel("save");
    await page.click("#save-kfr");
    assert.match(await viewer.says("Nothing was saved"), /cannot hold/);
  });

  it("copies on a plain-HTTP host that is not localhost", async () => {
    const url = relay.url.replace("127.0.0.1", PLAIN_HOST);
    await viewer.open(fragmentOf(START), DESKTOP);
    await page.goto(url + fragmentOf(START));
    await viewer.settled();
    assert.equal(await page.evaluate(() => isSecureContext), false);
    for (const [panel, what, start] of [
      ["position", "Link", `${url}#re=-0.75&im=0&radius=0.5&`],
      ["position", "Position", "re = -0.75 im = 0 radius = 0.5"],
      ["save", "Command", "mandel frame --re -0.75 --im 0 --radius 0.5 "],
    ]) {
      await viewer.openPanel(panel);
      await page.click(`#copy-${what.toLowerCase()}`);
      await viewer.says(`${what} copied`);
      await page.keyboard.press("Escape");
      await viewer.openPanel("position");
      await page.focus("#coordinates");
      await page.$eval("#coordinates", (box) => box.select());
      await viewer.pressPaste();
      const pasted = (await viewer.textOf("#coordinates")).replaceAll("\n", " ");
      assert.equal(pasted.slice(0, start.length), start);
      await page.keyboard.press("Escape");
    }
  });
});
