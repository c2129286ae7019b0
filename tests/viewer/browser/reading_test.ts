import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { beforeEach, describe, it } from "node:test";
import { parseDecimal, toFixed } from "../../../viewer/geometry/decimal.ts";
import {
  determinant,
  IDENTITY,
  MIRROR,
  product,
  rotation,
  scaled,
} from "../../../viewer/geometry/matrix.ts";
import { dropFiles } from "../rig/drop.ts";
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

const INPUTS = resolve("tests/formats/inputs");
const jsonIn = (name: string) => JSON.parse(readFileSync(`${INPUTS}/${name}`, "utf8"));

/** No input leads here. */
const ELSEWHERE = { re: "0.125", im: "0.125", radius: "0.5", iterations: "20", palette: "ink" };

/** It makes each way back there a change of address. */
let visits = 0;

/** Does something that the reader answers, and waits until the page has acted on the answer. */
async function bring(action: () => Promise<void>): Promise<void> {
  const start = fragmentOf({ ...ELSEWHERE, visit: ++visits });
  await page.evaluate((fragment: string) => location.replace(fragment), start);
  await action();
  const hasActed = (fragment: string): boolean =>
    location.hash !== fragment || !document.querySelector("#dismiss").hidden;
  await page.waitForFunction(hasActed, {}, start);
}

/** The entries are as tests/formats/inputs describes them. What one leaves out stays as it was. */
async function assertGives(entry, label: string): Promise<void> {
  const [link, message] = [await viewer.link(), await viewer.message()];
  const words = entry.refused ?? entry.warning ?? "";
  assert.ok(message.includes(words), `${label}: ${message}`);
  const expected = { ...ELSEWHERE, formula: undefined, power: undefined, ...entry };
  const names = ["palette", "formula", "power", ...(entry.iterations ? ["iterations"] : [])];
  for (const name of names)
    assert.equal(link[name], expected[name]?.toString(), `${label}: ${name}`);
  for (const name of ["re", "im"]) {
    const exactly = (text: string): bigint => toFixed(parseDecimal(name, text));
    assert.ok(
      exactly(link[name]) === exactly(expected[name]),
      `${label}: ${name} is ${link[name]}`,
    );
  }
  const transform = link.transform?.split(",").map(Number) ?? IDENTITY;
  const shown = scaled(
    product(transform, rotation(Number(link.rotate ?? 0))),
    link.radius / expected.radius,
  );
  // Pasted entries do not say which way up they are.
  const isFlipped = entry.flip ?? determinant(shown) < 0;
  const wanted = product(entry.transform ?? IDENTITY, isFlipped ? MIRROR : IDENTITY);
  assert.ok(
    shown.every((value, i) => Math.abs(value - wanted[i]) < 1e-6),
    `${label}: ${shown} is not ${wanted}`,
  );
}

describe("What people bring to the viewer", () => {
  setStage();

  describe("gives its value", () => {
    beforeEach(async () => {
      await viewer.open(fragmentOf(START), DESKTOP);
      // The pictures play no part here.
      relay.hold(/^\/(tiles|frame|survey)/);
    });

    it("if it is a dropped file", async () => {
      for (const [name, entry] of Object.entries(jsonIn("expected.json"))) {
        await bring(() => dropFiles(page, [`${INPUTS}/${name}`]));
        await assertGives(entry, name);
      }
    });

    it("if it is pasted text", async () => {
      for (const entry of jsonIn("pasted.json")) {
        await bring(() => viewer.paste(entry.text));
        await assertGives(entry, entry.text);
      }
    });
  });

  it("comes with an offer of its colours, if it is a .kfr that has some", async () => {
    await viewer.open(fragmentOf(START), DESKTOP);
    await viewer.drop(
      "sea.kfr",
      "Re: -1.25\r\nIm: 0\r\nZoom: 4\r\nIterations: 99\r\nColors: 63,31,0,27,133,255,\r\n",
    );
    await viewer.arrivesAt({ re: "-1.25", palette: "dusk" });
    await page.click("#offer");
    await viewer.shows({ re: "-1.25", palette: "001f3f,ff851b" });
  });

  it("may be a place and a palette at once", async () => {
    await viewer.open(fragmentOf(START));
    await dropFiles(page, [`${INPUTS}/gimp.gpl`, `${INPUTS}/kf-burning-ship.kfr`]);
    const palette = jsonIn("expected.json")["gimp.gpl"].palette.join();
    await page.waitForFunction(
      (palette) => location.hash.includes(`burning-ship&palette=${palette}`),
      {},
      palette,
    );
  });

  it("may be a picture of several MiB", async () => {
    const place = { ...START, re: "-0.7453", im: "0.1127", radius: "0.005", period: "1" };
    const poster = await rendered("frame.png", { ...place, size: "1500x1000", format: "png16" });
    assert.ok(poster.length > 2 << 20);
    await viewer.open(fragmentOf(START));
    await viewer.drop("poster.png", poster);
    await viewer.arrivesAt(place);
  });

  it("may be colours in the Style panel, in any form and up to 1,024", async () => {
    await viewer.open(fragmentOf(START), DESKTOP);
    await viewer.openPanel("style");
    const many = Array.from({ length: 1024 }, (_, i) => (0x100000 + 9973 * i).toString(16));
    for (const [text, palette] of [
      ["#ff0000 #00ff00", "ff0000,00ff00"],
      ["#f00,#00f", "ff0000,0000ff"],
      [`#${many.join(" #")}`, many.join()],
    ]) {
      await page.focus("#own-palette");
      await page.$eval("#own-palette", (field) => field.select());
      await viewer.paste(text);
      await page.keyboard.press("Enter");
      await viewer.shows({ palette });
      assert.equal(await viewer.textOf("#own-palette"), palette);
    }
  });

  it("gets a message if the server cannot be reached", async () => {
    await viewer.open(fragmentOf(START));
    relay.intercept = (_, response) => {
      response.destroy();
      return null;
    };
    await viewer.paste("0 + i");
    await viewer.says("nothing was read");
  });
});
