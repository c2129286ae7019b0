// The snippets of docs/map-clients.md, run as they are printed but for the server's port.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { extname } from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import { promisify } from "node:util";
import { launchBrowser, openTab } from "./rig/browser.ts";
import { listen, Relay } from "./rig/relay.ts";
import { assertScreenBecomes } from "./rig/screen.ts";
import { startProcess, startServer } from "./rig/server_process.ts";
import { SCREEN, ViewerPage } from "./rig/viewer_page.ts";

const DOCS = readFileSync("docs/map-clients.md", "utf8");
const SCRATCH = process.env.TEST_TMPDIR;
const OPENING_VIEW = "re=-0.75&im=0&radius=0.5&iterations=1500";
const TYPES = { ".css": "text/css", ".js": "text/javascript", ".mjs": "text/javascript" };

/** How to take each library's `map` to a level at c = i, and call `done` when it has drawn. */
const DIVES = {
  Leaflet: (map, level, done) => {
    map.eachLayer((layer) => layer.once("load", done));
    map.setView([1, 0], level, { animate: false });
  },
  OpenLayers: (map, level, done) => {
    map.getView().setCenter([0, 1]);
    map.getView().setZoom(level);
    map.once("rendercomplete", done);
  },
  MapLibre: (map, level, done) => {
    const latitude = (Math.atan(Math.sinh(Math.PI / 2)) * 180) / Math.PI;
    map.jumpTo({ center: [67.5, latitude], zoom: level - 1 }).once("idle", done);
  },
};

function snippet(heading, language, serverUrl) {
  const section = DOCS.split(`\n## ${heading}\n`)[1];
  const code = section.split(`\`\`\`${language}\n`)[1].split("```")[0];
  return code.replaceAll("http://127.0.0.1:8080/", serverUrl);
}

const deepestLevel = (client) => Number(new RegExp(`\\| ${client} \\| (\\d+) `).exec(DOCS)[1]);

const shell = (command) => promisify(execFile)("bash", ["-ec", command], { cwd: SCRATCH });

describe("The docs' snippets", () => {
  let server, relay, site, browser, page;

  before(async () => {
    server = await startServer();
    relay = await Relay.start(server.url);
    site = await listen((request, response) => {
      const [url] = request.url.split("?");
      if (url === "/favicon.ico") return response.end();
      response.setHeader("Content-Type", TYPES[extname(url)] ?? "text/html");
      if (url.startsWith("/node_modules/")) {
        return response.end(readFileSync(new URL(`../../viewer${url}`, import.meta.url)));
      }
      const html = snippet(url.slice(1), "html", relay.url);
      response.end(html.replace(/<\/script>\n$/, "window.shownMap = map;$&"));
    });
    browser = await launchBrowser();
    page = await openTab(browser);
  });

  afterEach(() => {
    relay.reset();
    assert.deepEqual(page.errors.splice(0), []);
  });

  after(async () => {
    await browser?.close();
    site?.stop();
    relay?.stop();
    await server?.stop();
  });

  function assertComesToShow(coordinates, density) {
    const size = `${SCREEN.width * density}x${SCREEN.height * density}`;
    return assertScreenBecomes(page, `${server.url}frame.png?${coordinates}&size=${size}`, density);
  }

  async function openSnippet(library, density) {
    await page.goto("about:blank");
    await page.setViewport({ ...SCREEN, deviceScaleFactor: density });
    await page.goto(site.url + library);
  }

  for (const [library, dive] of Object.entries(DIVES)) {
    for (const density of [1, 2]) {
      it(`show sharp tiles in ${library} from another origin, at density ${density}`, async () => {
        await openSnippet(library, density);
        await assertComesToShow(OPENING_VIEW, density);
      });
    }

    it(`take ${library} to its deepest level`, async () => {
      const z = BigInt(deepestLevel(library));
      // Only the library is on trial: the four tiles round c = i get the pictures of the four round
      // -0.75, which line up again only if it computes their addresses and places exactly.
      const swapped = new Set();
      const swap = (path, x, y) => {
        swapped.add(path);
        return `/tiles/2/${BigInt(x) - (11n << (z - 4n)) + 2n}/${BigInt(y) - (1n << (z - 2n)) + 2n}`;
      };
      relay.intercept = (url) => url.replace(new RegExp(`^/tiles/${z}/(\\d+)/(\\d+)`), swap);
      await openSnippet(library, 1);
      await assertComesToShow(OPENING_VIEW, 1);
      await page.evaluate(`new Promise((done) => (${dive})(shownMap, ${z}, () => done()))`);
      await assertComesToShow(OPENING_VIEW, 1);
      assert.equal(swapped.size, 4);
    });
  }

  /** Checks that mosaic.png has exactly the pixels of a frame. */
  async function assertMosaicIs(path) {
    writeFileSync(`${SCRATCH}/frame.png`, await (await fetch(new URL(path, server.url))).bytes());
    await shell(`
      for name in mosaic frame; do gdal_translate -of ENVI -co INTERLEAVE=BSQ $name.png $name.raw; done
      cmp mosaic.raw frame.raw`);
  }

  it("make a GDAL mosaic that equals the frame over the same square", async () => {
    writeFileSync(`${SCRATCH}/mandel.xml`, snippet("GDAL", "xml", server.url));
    await shell(snippet("GDAL", "sh", server.url));
    await assertMosaicIs(/pixels of `(.*)`/.exec(DOCS)[1]);
  });

  it("take GDAL to its deepest level", async () => {
    writeFileSync(`${SCRATCH}/mandel.xml`, snippet("GDAL", "xml", server.url));
    const side = 256 * 2 ** deepestLevel("GDAL");
    const corner = `${(side * 11) / 16 - 256} ${side / 4 - 256}`;
    await shell(`gdal_translate -srcwin ${corner} 512 512 mandel.xml mosaic.png`);
    const radius = (1024 / side).toFixed(40);
    await assertMosaicIs(`/frame.png?re=0&im=1&radius=${radius}&size=512x512&iterations=2000`);
  });

  it("serve the viewer and TileJSON behind nginx at /fractal/", async (test) => {
    // nginx cannot pick a port, so it takes one that was free a moment ago.
    const { url: origin, stop } = await listen();
    stop();
    // Its `user` counts only for root, whose default group some systems lack.
    const temporaries = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    writeFileSync(
      `${SCRATCH}/nginx.conf`,
      `daemon off; master_process off; user root; pid nginx.pid; error_log stderr info; events {}
       http {
         access_log off; ${temporaries.map((name) => `${name}_temp_path ${SCRATCH};`).join(" ")}
         server { listen ${new URL(origin).host}; ${snippet("Behind nginx", "nginx", server.url)} }
       }`,
    );
    const args = ["-e", "stderr", "-p", SCRATCH, "-c", "nginx.conf"];
    const nginx = await startProcess("nginx", args, "stderr", /event method/);
    test.after(() => nginx.stop());

    const { tiles } = await (await fetch(`${origin}fractal/tiles.json?palette=gray`)).json();
    assert.ok(tiles[0].startsWith(`${origin}fractal/tiles/{z}/{x}/{y}.png?palette=gray`), tiles[0]);
    const tile = await fetch(tiles[0].replace(/\{.\}/g, "0"));
    assert.equal(tile.headers.get("Content-Type"), "image/png");
    // A URL of the deepest length reaches the server, whose answers alone are plain text.
    const long = await fetch(
      `${origin}fractal/tiles/1/${"9".repeat(9865)}/${"9".repeat(9865)}.png`,
    );
    assert.match(long.headers.get("Content-Type"), /^text\/plain/);

    const viewer = await ViewerPage.create(page, `${origin}fractal`);
    await viewer.open("#re=-0.75&im=0&radius=0.5&iterations=200");
    await page.keyboard.press("=");
    await viewer.shows({ radius: "0.25" });
  });
});
