// The viewer in a real browser, against the real server.

import assert from "node:assert/strict";
import { on } from "node:events";
import { existsSync, readFileSync, rmSync, statSync, watch } from "node:fs";
import { after, afterEach, before } from "node:test";
import { DOWNLOADS, launchBrowser, openTab } from "./browser.ts";
import { Relay } from "./relay.ts";
import { DEEP_INFO } from "./server_info.ts";
import { startServer } from "./server_process.ts";
import { ViewerPage } from "./viewer_page.ts";

export const START = { re: "-0.75", im: "0", radius: "0.5", iterations: "200" };
export const DESKTOP = { width: 704, height: 512 };
export const fragmentOf = (fields) => `#${new URLSearchParams(fields)}`;

export let server, relay, page, viewer;

/** Gives the suite that calls it a server, a relay and a tab of its own. */
export function setStage(): void {
  let browser;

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
}

/** Kills the server, and starts another once `meanwhile` has ended. */
export async function whileServerIsDead(meanwhile: () => Promise<void>): Promise<void> {
  await server.stop();
  try {
    await meanwhile();
  } finally {
    server = await startServer();
    relay.upstream = server.url;
  }
}

/** Makes the server seem to go so deep. Every tile is then the same picture. */
export function pretendDepth(max_depth_bits: number): void {
  relay.intercept = (url, response) => {
    if (url !== "/info.json") return url.replace(/^\/tiles\/[\d/]+/, "/tiles/2/0/0");
    response.end(JSON.stringify({ ...DEEP_INFO, limits: { ...DEEP_INFO.limits, max_depth_bits } }));
    return null;
  };
}

/** The server's own reply. */
export async function rendered(path: string, fields: object): Promise<Buffer> {
  const reply = await fetch(`${server.url}${path}?${new URLSearchParams(fields)}`);
  assert.equal(reply.status, 200);
  return Buffer.from(await reply.bytes());
}

/** The file of this name that the action makes the browser download. */
export async function downloaded(name: string, action: () => Promise<void>): Promise<Buffer> {
  const file = `${DOWNLOADS}/${name}`;
  rmSync(file, { force: true });
  const watcher = watch(DOWNLOADS).unref();
  const changes = on(watcher, "change");
  await action();
  while (!existsSync(file) || statSync(file).size === 0) await changes.next();
  watcher.close();
  return readFileSync(file);
}

/** Saves the view through its panel, and returns the file. */
export function saved(width: number, height: number): Promise<Buffer> {
  return downloaded(`mandel-${width}x${height}.png`, async () => {
    await viewer.openPanel("save");
    await page.$eval("#save-width", (field) => field.select());
    await page.type("#save-width", String(width));
    await viewer.enter("#save-height", String(height));
  });
}
