import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { startServer } from "../rig/server_process.ts";
import {
  DESKTOP,
  fragmentOf,
  page,
  relay,
  START,
  server,
  setStage,
  viewer,
  whileServerIsDead,
} from "../rig/stage.ts";

const messageEnds = (): Promise<void> => page.waitForSelector("#message:empty");

/** From 0 to 255. */
function brightnessOf(selector: string): Promise<number> {
  return page.$eval(selector, async (picture) => {
    await picture.decode?.();
    const context = new OffscreenCanvas(64, 40).getContext("2d");
    context.drawImage(picture, 0, 0, 64, 40);
    const { data } = context.getImageData(0, 0, 64, 40);
    return data.reduce((sum, value, i) => sum + (i % 4 === 1 ? value : 0), 0) / (64 * 40);
  });
}

describe("Waiting and failure in the viewer", () => {
  setStage();

  it("says all the time that the server is offline, and recovers when it restarts", async () => {
    await viewer.open(fragmentOf(START));
    await whileServerIsDead(async () => {
      await page.keyboard.press("=");
      await viewer.says("offline");
      for (const key of "===----=") {
        await page.keyboard.press(key);
        await page.evaluate(() => new Promise(requestAnimationFrame));
        assert.match(await viewer.message(), /offline/);
      }
    });
    await viewer.shows({ ...START, radius: "0.25" });
    await messageEnds();
  });

  it("says that a frozen server is not answering, until it does", async () => {
    await viewer.open(fragmentOf(START));
    server.signal("SIGSTOP");
    try {
      await page.keyboard.press("=");
      await viewer.says("not answering");
    } finally {
      server.signal("SIGCONT");
    }
    await viewer.shows({ ...START, radius: "0.25" });
    await messageEnds();
  });

  it("shows that slow tiles are being drawn, and still reaches the server past them", async () => {
    const tile = relay.hold(/^\/(tiles|frame)/);
    await viewer.visit(fragmentOf(START), { width: 1024, height: 768 });
    await tile;
    await viewer.paste("-1.25 + 0.25i");
    await page.waitForFunction(() => location.hash.startsWith("#re=-1.25&"));
    // A preview takes the last of the browser's connections.
    const preview = relay.isAskedFor(/size=320x200/);
    await viewer.openPanel("places");
    await preview;
    await relay.isAskedFor(/^\/info.json/);
    await page.waitForSelector("#activity::-p-text(Drawing… 0%)", { visible: true });
  });

  it("finishes a survey that the server died in", async () => {
    const survey = relay.hold(/^\/survey/);
    await viewer.visit("#re=-0.75&im=0.0003&radius=4e-9", { width: 128, height: 128 });
    const response = await survey;
    await page.waitForSelector("#activity::-p-text(Choosing the limit)");
    relay.reset();
    await whileServerIsDead(async () => {
      response.destroy();
      await viewer.says("offline");
    });
    await viewer.arrivesAt({ iterations: "16384" });
    await messageEnds();
  });

  it("says why a survey failed for good, and stops waiting", async () => {
    const survey = relay.hold(/^\/survey/);
    await viewer.visit(fragmentOf(START));
    (await survey).writeHead(504).end();
    assert.match(await viewer.says("Auto could not"), /takes too long/);
    await viewer.settled();
  });

  it("says that the server's limit leaves a place black", async (test) => {
    const limited = await startServer("--max-iterations=3000");
    test.after(() => limited.stop());
    relay.upstream = limited.url;
    await viewer.open(fragmentOf(START), DESKTOP);
    await viewer.openPanel("places");
    await page.click(".place::-p-text(Triple spiral)");
    await viewer.says("needs 8,000 iterations, and the server allows 3,000");
    await viewer.open("#re=-0.75&im=0.0003&radius=4e-9");
    await viewer.says("3,000 iterations, the most that this server allows");
  });

  it("says that a fixed limit leaves a view black", async () => {
    await viewer.open("#re=-0.75&im=0.0003&radius=4e-9&iterations=500");
    await viewer.says("The limit of 500 iterations");
  });

  it("shows Gray as dark as it is, and has grays that fit the view", async () => {
    await viewer.open("#re=-0.7453&im=0.1127&radius=0.0012", { width: 720, height: 400 });
    await viewer.openPanel("style");
    await page.click("[name=palette][value=gray]");
    await viewer.arrivesAt({ palette: "gray" });
    await page.waitForSelector("[value=gray] + * img[src]");
    const swatch = await brightnessOf("[value=gray] + * img");
    assert.ok(Math.abs(swatch - (await brightnessOf("#map"))) < 8);
    await page.waitForSelector("#ramp-hint", { visible: true });
    await page.click("#palettes label:last-child input");
    await viewer.arrivesAt({ palette: "101010,f4f4f4" });
    assert.ok((await brightnessOf("#map")) > 40);
  });
});
