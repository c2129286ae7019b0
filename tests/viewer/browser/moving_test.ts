import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  DESKTOP,
  fragmentOf,
  page,
  pretendDepth,
  relay,
  START,
  server,
  setStage,
  viewer,
} from "../rig/stage.ts";

describe("Moving about the viewer", () => {
  setStage();

  it("opens on the whole set, filling a screen wider than the tiles' square", async () => {
    await viewer.open("", { width: 600 });
    const link = await viewer.link();
    assert.deepEqual([link.re, link.im, link.radius, link.auto], ["-0.75", "0", "1.4", "1"]);
    assert.ok((await viewer.differenceFrom(link)) < 3);
    assert.deepEqual(page.errors, []);
  });

  it("gives each pixel of a HiDPI screen its own sample", async () => {
    await viewer.open(fragmentOf(START), { deviceScaleFactor: 2 });
    assert.equal(await page.$eval("#map", (canvas) => canvas.width), 768);
    await viewer.shows(START);
  });

  it("follows a drag, and Back undoes it", async () => {
    await viewer.open(fragmentOf(START));
    await page.mouse.move(100, 100);
    await page.mouse.down();
    await page.mouse.move(164, 132);
    await page.mouse.up();
    await viewer.shows({ ...START, re: "-1", im: "0.125" });
    await viewer.back();
    await viewer.shows(START);
  });

  it("zooms about the pointer for a double click", async () => {
    await viewer.open(fragmentOf(START));
    await page.mouse.click(256, 96, { count: 2 });
    await viewer.shows({ re: "-0.625", im: "0.0625", radius: "0.25" });
  });

  it("zooms about the pointer for the wheel", async () => {
    await viewer.open(fragmentOf(START));
    await page.mouse.move(256, 96);
    await page.mouse.wheel({ deltaY: -200 });
    await viewer.shows({ re: "-0.625", im: "0.0625", radius: "0.25" });
  });

  it("follows a pinch", async () => {
    await viewer.open(fragmentOf(START), { hasTouch: true });
    const still = await page.touchscreen.touchStart(128, 96);
    const moving = await page.touchscreen.touchStart(192, 96);
    await moving.move(256, 96);
    await viewer.shows({ re: "-0.875", im: "0.0625", radius: "0.25" });
    await moving.end();
    await still.end();
  });

  it("works from the keyboard alone", async () => {
    await viewer.open(fragmentOf(START));
    for (const key of ["ArrowRight", "ArrowUp", "="]) await page.keyboard.press(key);
    await viewer.shows({ re: "-0.375", im: "0.375", radius: "0.25" });
    // To the Style button and into its panel, where the arrows choose a palette and move nothing.
    for (const key of ["Tab", "Tab", "Tab", "Tab", "Enter", "Tab", "ArrowRight", "Escape"]) {
      await page.keyboard.press(key);
    }
    const { palettes } = await (await fetch(`${server.url}info.json`)).json();
    await viewer.shows({ re: "-0.375", palette: palettes[1] });
    assert.equal(await page.$("#controls .panel:not([hidden])"), null);
  });

  it("goes to typed coordinates, and keeps faulty ones to be mended", async () => {
    await viewer.open(fragmentOf(START), DESKTOP);
    await viewer.openPanel("position");
    const text = () => page.$eval("#coordinates", (field) => field.value);
    assert.equal(await text(), "re = -0.75\nim = 0\nradius = 0.5");
    await viewer.enter("#coordinates", "-0,75");
    await viewer.says("comma");
    assert.equal(await text(), "-0,75");
    await viewer.enter("#coordinates", "-1.25 + 0.25i");
    await viewer.shows({ ...START, re: "-1.25", im: "0.25" });
  });

  it("copies a position, and goes there when it is pasted on the map", async () => {
    await viewer.open(fragmentOf(START), DESKTOP);
    await viewer.openPanel("position");
    await page.click("#copy-position");
    await viewer.says("Position copied");
    await viewer.open(fragmentOf({ ...START, re: "0", radius: "1" }));
    await page.focus("#map");
    await viewer.pressPaste();
    await viewer.shows(START);
  });

  it("asks for exact tiles at level 32,768, and says that it goes no deeper", async () => {
    pretendDepth(32_776);
    const urls = [];
    relay.on("request", (url) => urls.push(url));
    await viewer.open("#re=0&im=1&radius=1e-20000&iterations=10");
    await viewer.says("as deep as it goes");
    const [x, y] = [11n << 32_764n, 1n << 32_766n];
    const paths = urls
      .filter((url) => url.startsWith("/tiles/32768/"))
      .map((url) => url.split(".")[0]);
    const around = [x - 1n, x].flatMap((x) => [y - 1n, y].map((y) => `/tiles/32768/${x}/${y}`));
    assert.deepEqual(new Set(paths), new Set(around));
  });

  it("shows a faulty link's text as text, and the rest of its view", async () => {
    await viewer.visit(fragmentOf({ ...START, palette: "<b>bold</b>" }));
    assert.match(await viewer.says("palette must be"), /<b>bold<\/b>/);
    assert.equal(await page.$("b"), null);
    await viewer.settled();
    assert.equal(await viewer.differenceFrom(START), 0);
  });
});
