import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { after, afterEach, before, describe, it } from "node:test";
import { startServer } from "../rig/server_process.ts";
import {
  DESKTOP,
  fragmentOf,
  page,
  relay,
  rendered,
  START,
  saved,
  server,
  setStage,
  viewer,
} from "../rig/stage.ts";

describe("The viewer and its server", () => {
  setStage();

  it("shows parents while tiles load, and aborts tiles that leave the screen", async () => {
    await viewer.open(fragmentOf(START));
    const held = relay.hold(/^\/tiles\/3\//);
    await page.keyboard.press("=");
    const response = await held;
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
