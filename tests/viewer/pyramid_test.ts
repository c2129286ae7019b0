// What `mandel tiles` writes, in a browser, from a static host and with the server stopped.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { extname } from "node:path";
import { after, before, describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { launchBrowser, openTab } from "./rig/browser.ts";
import { listen } from "./rig/relay.ts";
import { assertScreenBecomes } from "./rig/screen.ts";
import { startServer } from "./rig/server_process.ts";

const SCRATCH = process.env.TEST_TMPDIR;
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
};
// The tile of level 200 whose top left corner is c = i.
const [X, Y] = [11n << 196n, 1n << 198n];
const LOOK = { iterations: "2000", period: "8" };

function serveFile(request, response) {
  const path = SCRATCH + request.url.split("?")[0];
  if (!existsSync(path))
    return response.writeHead(request.url === "/favicon.ico" ? 200 : 404).end();
  const bytes = readFileSync(path);
  response.setHeader("Content-Type", TYPES[extname(path)] ?? "application/octet-stream");
  response.setHeader("Cache-Control", "no-store");
  const range = /^bytes=(\d+)-(\d+)$/.exec(request.headers.range);
  if (!range) return response.end(bytes);
  const [first, last] = [Number(range[1]), Math.min(Number(range[2]), bytes.length - 1)];
  response.writeHead(206, { "Content-Range": `bytes ${first}-${last}/${bytes.length}` });
  response.end(bytes.subarray(first, last + 1));
}

describe("A pyramid rooted at level 200", () => {
  let site, browser, page;

  before(async () => {
    const server = await startServer();
    try {
      const flags = Object.entries(LOOK).map(([name, value]) => `--${name}=${value}`);
      flags.push(`--server=${server.grpc}`, `--root=200/${X}/${Y}`, "--zoom=0-2", "--format=webp");
      for (const output of ["place.pmtiles", "map/"]) {
        await promisify(execFile)("client/mandel", ["tiles", ...flags, `-o${SCRATCH}/${output}`]);
      }
      const views = {
        root: [`200/${X}/${Y}`, 512],
        large: [`200/${X}/${Y}`, 1024],
        corner: [`201/${2n * X}/${2n * Y}`, 512],
      };
      for (const [name, [address, size]] of Object.entries(views)) {
        const query = new URLSearchParams({ ...LOOK, size });
        const reply = await fetch(`${server.url}tiles/${address}.png?${query}`);
        writeFileSync(`${SCRATCH}/${name}.png`, await reply.bytes());
      }
    } finally {
      await server.stop();
    }
    const modules = fileURLToPath(new URL("../../viewer/node_modules", import.meta.url));
    symlinkSync(modules, `${SCRATCH}/node_modules`);
    site = await listen(serveFile);
    browser = await launchBrowser();
    page = await openTab(browser);
  });

  after(async () => {
    await browser?.close();
    site?.stop();
  });

  async function open(path, side) {
    await page.setViewport({ width: side, height: side });
    await page.goto(site.url + path);
  }

  async function shows(name) {
    await assertScreenBecomes(page, `${site.url}${name}.png`);
    assert.deepEqual(page.errors.splice(0), []);
  }

  it("shows in MapLibre, by the docs' snippet", async () => {
    const section = readFileSync("docs/map-clients.md", "utf8").split("# PMTiles in MapLibre\n")[1];
    writeFileSync(`${SCRATCH}/maplibre.html`, section.split("```html\n")[1].split("```")[0]);
    await open("maplibre.html", 1024);
    await shows("large");
  });

  it("shows in its folder's page, which zooms and pans", async () => {
    await open("map/index.html", 512);
    await shows("root");
    await page.click("#in");
    await page.mouse.move(200, 100);
    await page.mouse.down();
    await page.mouse.move(200, 356);
    await page.mouse.up();
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("ArrowLeft");
    await shows("corner");
  });

  it("says so in that page if a tile is missing", async () => {
    rmSync(`${SCRATCH}/map/1/1/1.webp`);
    await open("map/index.html", 512);
    await page.waitForSelector("canvas[aria-busy=false]");
    assert.equal(await page.$eval("[role=alert]", (alert) => alert.hidden), false);
  });
});
