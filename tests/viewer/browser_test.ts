// The viewer in a real browser, against the real server.

import assert from "node:assert/strict";
import { on, once } from "node:events";
import { existsSync, readFileSync, statSync, watch, writeFileSync } from "node:fs";
import { after, afterEach, before, describe, it } from "node:test";
import { DOWNLOADS, launchBrowser, openTab } from "./rig/browser.ts";
import { Relay } from "./rig/relay.ts";
import { DEEP_INFO } from "./rig/server_info.ts";
import { startServer } from "./rig/server_process.ts";
import { ViewerPage } from "./rig/viewer_page.ts";

const START = { re: "-0.75", im: "0", radius: "0.5", iterations: "200" };
const DESKTOP = { width: 704, height: 512 };
const fragmentOf = (fields) => `#${new URLSearchParams(fields)}`;

describe("The viewer", () => {
  let server, relay, browser, page, viewer;

  before(async () => {
    server = await startServer();
    relay = await Relay.start(server.url);
    browser = await launchBrowser();
    page = await openTab(browser);
    viewer = await ViewerPage.create(page, relay.url);
  });

  afterEach(() => {
    relay.reset();
    relay.upstream = server.url;
    // Chromium also logs each failed request, and some tests make them fail.
    const errors = page.errors.splice(0).filter((text) => !text.startsWith("Failed to load"));
    assert.deepEqual(errors, []);
  });

  after(async () => {
    await browser?.close();
    relay?.stop();
    await server?.stop();
  });

  /** Makes the server seem to go so deep. Every tile is then the same picture. */
  function pretendDepth(max_depth_bits) {
    relay.intercept = (url, response) => {
      if (url !== "/info.json") return url.replace(/^\/tiles\/[\d/]+/, "/tiles/2/0/0");
      response.end(
        JSON.stringify({ ...DEEP_INFO, limits: { ...DEEP_INFO.limits, max_depth_bits } }),
      );
      return null;
    };
  }

  /** The server's own reply. */
  async function rendered(path: string, fields: object): Promise<Buffer> {
    const reply = await fetch(`${server.url}${path}?${new URLSearchParams(fields)}`);
    assert.equal(reply.status, 200);
    return Buffer.from(await reply.bytes());
  }

  /** Saves the view through its panel, and returns the file. */
  async function saved(width: number, height: number): Promise<Buffer> {
    const watcher = watch(DOWNLOADS).unref();
    const changes = on(watcher, "change");
    await viewer.openPanel("save");
    await page.$eval("#save-width", (field) => field.select());
    await page.type("#save-width", String(width));
    await viewer.enter("#save-height", String(height));
    const file = `${DOWNLOADS}/mandel-${width}x${height}.png`;
    while (!existsSync(file) || statSync(file).size === 0) await changes.next();
    watcher.close();
    return readFileSync(file);
  }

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
    for (const key of ["Tab", "Tab", "Tab", "Enter", "Tab", "ArrowRight", "Escape"]) {
      await page.keyboard.press(key);
    }
    const { palettes } = await (await fetch(`${server.url}info.json`)).json();
    await viewer.shows({ re: "-0.375", palette: palettes[1] });
    assert.equal(await page.$("#controls .panel:not([hidden])"), null);
  });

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

  it("goes to typed coordinates, and keeps faulty ones to be mended", async () => {
    await viewer.open(fragmentOf(START), DESKTOP);
    await viewer.openPanel("position");
    const text = () => page.$eval("#coordinates", (field) => field.value);
    assert.equal(await text(), "re = -0.75\nim = 0\nradius = 0.5");
    await viewer.enter("#coordinates", "-0,75");
    await viewer.says("decimal points");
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
    await page.keyboard.down("Control");
    await page.keyboard.press("v");
    await page.keyboard.up("Control");
    await viewer.shows(START);
  });

  it("visits a place from the gallery, which has only those within reach", async () => {
    pretendDepth(44);
    await viewer.open(fragmentOf(START), DESKTOP);
    await viewer.openPanel("places");
    const names = await page.$$eval(".place strong", (all) => all.map((name) => name.textContent));
    assert.ok(names.includes("Whirlpool") && !names.includes("Flake"));
    await page.click(".place:nth-child(2)");
    await viewer.arrivesAt({ re: "-0.1011", im: "0.9563", iterations: "2000" });
  });

  it("finds a minibrot near 1e-200 from c = i, and its link reopens the picture", async () => {
    await viewer.open(fragmentOf({ re: "0", im: "1", radius: "1e-100" }));
    await viewer.openPanel("places");
    await page.click("#find");
    await viewer.says("period 267");
    await viewer.arrivesAt({ iterations: "167000" });
    const link = await viewer.link();
    assert.ok(Number(link.radius) > 1e-200 && Number(link.radius) < 1e-199, link.radius);
    const middle = { re: link.re, im: link.im, radius: link.radius, size: "1x1", format: "counts" };
    const reply = await fetch(`${server.url}frame.png?${new URLSearchParams(middle)}`);
    assert.equal(
      reply.headers.get("Mandel-Iterations"),
      String(new Uint32Array(await reply.arrayBuffer())),
    );
    await viewer.open(fragmentOf(link));
    assert.deepEqual(await viewer.link(), link);
    assert.ok((await viewer.differenceFrom(link)) < 20);
  });

  it("tells the whole set and a bulb from a minibrot", async () => {
    for (const [re, radius, words] of [
      ["-0.75", "1.5", "the whole set"],
      ["-1", "0.1", "a bulb of period 2"],
    ]) {
      await viewer.open(fragmentOf({ re, im: "0", radius }));
      await viewer.openPanel("places");
      await page.click("#find");
      await viewer.says(words);
    }
  });

  it("shows how far a long search has got, until it is stopped", async () => {
    await viewer.open(fragmentOf(START));
    relay.intercept = (url) =>
      url.replace(/^\/minibrot.*/, "/minibrot.json?re=0.25&im=1e-30&radius=1e-9000");
    await viewer.openPanel("places");
    await page.click("#find");
    await page.waitForSelector("#find-progress::-p-text(Period)");
    await page.click("#find");
    await page.waitForSelector("#find-progress:empty");
  });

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
      ["true", "0.125"],
    ]) {
      await viewer.drop("picture.png", await rendered("frame.png", { ...frame, flip }));
      await viewer.arrivesAt({ ...style, re: "-0.75", im, radius: "0.5" });
      assert.equal(await viewer.differenceFrom({ ...frame, flip }), 0);
    }
    await viewer.says("flipped");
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
    assert.equal(await viewer.says("a.png"), "“<b>a.png” is cut short.");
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

  it("shows parents while tiles load, and aborts tiles that leave the screen", async () => {
    await viewer.open(fragmentOf(START));
    const held = Promise.withResolvers();
    relay.intercept = (url, response) => {
      if (!url.startsWith("/tiles/3/")) return url;
      held.resolve(response);
      return null;
    };
    await page.keyboard.press("=");
    const response = await held.promise;
    // The parents, magnified, come close to the new view only once the glide is over.
    while ((await viewer.differenceFrom({ ...START, radius: "0.25" })) > 6) {
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
    assert.equal(await page.$eval("#map", (canvas) => canvas.ariaBusy), "true");
    await Promise.all([once(response, "close"), page.keyboard.press("-")]);
    await viewer.shows(START);
  });

  it("says that the server is busy, and tries again", async () => {
    relay.intercept = (url, response) => {
      if (!url.startsWith("/tiles/")) return url;
      response.writeHead(503, { "Retry-After": "0" }).end();
      return null;
    };
    await viewer.visit(fragmentOf(START));
    await viewer.says("busy");
    relay.reset();
    await viewer.shows(START);
  });

  it("says that the server is offline, and recovers when it restarts", async () => {
    await viewer.open(fragmentOf(START));
    await server.stop();
    await page.keyboard.press("=");
    await viewer.says("offline");
    server = await startServer();
    relay.upstream = server.url;
    await viewer.shows({ ...START, radius: "0.25" });
    assert.equal(await page.$eval("#message", (line) => line.textContent), "");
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

  describe("on a server that needs a token", () => {
    const token = "s3cret+/=0123456789";
    let guarded;

    before(async () => {
      const file = `${process.env.TEST_TMPDIR}/token`;
      writeFileSync(file, `${token}\n`);
      guarded = await startServer(`--token-file=${file}`);
    });
    afterEach(() => page.evaluate(() => sessionStorage.clear()));
    after(() => guarded?.stop());

    it("sends the address's token with every request, and keeps it out of links", async () => {
      relay.upstream = guarded.url;
      const urls = [];
      await viewer.open(`?token=${token}${fragmentOf(START)}`, DESKTOP);
      relay.on("request", (url) => urls.push(url));
      await page.reload();
      await viewer.settled();
      assert.deepEqual(
        await saved(30, 20),
        await rendered("frame.png", { ...START, size: "30x20" }),
      );
      await viewer.openPanel("places");
      await page.click("#find");
      await viewer.says("minibrot");
      await page.waitForSelector(".place img[src]");
      await viewer.openPanel("position");
      await page.evaluate(() => {
        navigator.clipboard.writeText = async (text) => Object.assign(window, { copied: text });
      });
      await page.click("#copy-link");
      const links = await page.evaluate(() => [copied, location.href]);
      assert.ok(links.every((link) => link.startsWith(`${relay.url}#re=`)));
      assert.doesNotMatch([...links, ...urls].join(" "), /s3cret|token/);
    });

    it("asks for a token until it is right", async () => {
      relay.upstream = guarded.url;
      await viewer.visit(fragmentOf(START));
      await viewer.giveToken("needs a token", "two words");
      await viewer.giveToken("no spaces", "wrong");
      await viewer.giveToken("refused the token", token);
      await viewer.settled();
      relay.upstream = server.url;
      await viewer.shows(START);
    });

    it("asks when the server begins to want a token, and then loads what it lacks", async () => {
      await viewer.open(fragmentOf(START));
      relay.upstream = guarded.url;
      await page.keyboard.press("=");
      await page.waitForSelector("dialog[open]");
      await page.keyboard.press("Escape");
      await viewer.giveToken("needs a token", token);
      await viewer.settled();
      relay.upstream = server.url;
      await viewer.shows({ ...START, radius: "0.25" });
    });
  });
});
