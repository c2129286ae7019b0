// Loading, keeping and arranging tiles, against a server that the test answers for.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { setImmediate as afterPromises } from "node:timers/promises";
import { Display } from "../../viewer/geometry/display.ts";
import { keyOf } from "../../viewer/geometry/grid.ts";
import { arrange } from "../../viewer/map/layers.ts";
import { TileCache } from "../../viewer/map/tile_cache.ts";
import { TileLoader } from "../../viewer/map/tile_loader.ts";
import { RequestError } from "../../viewer/network/request_error.ts";
import { defaultOptions } from "../../viewer/view/options.ts";
import { cameraOn, TILES } from "./rig/depths.ts";
import { DEEP_INFO } from "./rig/server_info.ts";

const OPTIONS = defaultOptions(DEEP_INFO);
const TILE_BYTES = 4 * 256 * 256;

const at = (x, y = 0, z = 9) => ({ z, x: BigInt(x), y: BigInt(y) });
const row = (...columns) => columns.map((x) => at(x));

function image() {
  const bitmap = { width: 256, height: 256, closed: false };
  bitmap.close = () => Object.assign(bitmap, { closed: true });
  return bitmap;
}

function loaderRig() {
  const calls = [];
  const tile = (address, _size, _options, signal) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    const settle = (how) => (value) => afterPromises(how(value));
    calls.push({ x: Number(address.x), signal, answer: settle(resolve), fail: settle(reject) });
    return promise;
  };
  const loader = new TileLoader(tile, new TileCache(0), () => {});
  const want = (addresses, options = OPTIONS) => loader.want(addresses, 256, options);
  return { loader, want, calls, asked: () => calls.map((call) => call.x) };
}

describe("The loader", () => {
  it("asks in order, five at a time", async () => {
    const { want, calls, asked } = loaderRig();
    want(row(7, 6, 5, 4, 3, 2, 1, 0));
    assert.deepEqual(asked(), [7, 6, 5, 4, 3]);
    await calls[3].answer(image());
    assert.deepEqual(asked(), [7, 6, 5, 4, 3, 2]);
  });

  it("aborts only what is no longer wanted, and frees a tile that comes too late", async () => {
    const { want, calls } = loaderRig();
    want(row(0, 1));
    want(row(1, 2));
    const aborted = calls.map((call) => call.signal.aborted);
    assert.deepEqual(aborted, [true, false, false]);
    const late = image();
    await calls[0].answer(late);
    assert.ok(late.closed);
  });

  it("asks for a tile again only when its options change", async () => {
    const { want, calls } = loaderRig();
    want(row(0));
    await calls[0].answer(image());
    want(row(0), { ...OPTIONS });
    assert.equal(calls.length, 1);
    want(row(0), { ...OPTIONS, offset: 0.5 });
    assert.equal(calls.length, 2);
  });

  it("retries after the wait that a busy server asks for", async (test) => {
    test.mock.timers.enable({ apis: ["setTimeout"] });
    const { loader, want, calls, asked } = loaderRig();
    want(row(0));
    await calls[0].fail(new RequestError("busy", 8000));
    test.mock.timers.tick(7999);
    assert.deepEqual([asked(), loader.error.message], [[0], "busy"]);
    test.mock.timers.tick(2001);
    await calls[1].answer(image());
    assert.deepEqual([asked(), loader.error], [[0, 0], undefined]);
  });

  it("reports a passing failure until a tile arrives, whichever are wanted", async (test) => {
    test.mock.timers.enable({ apis: ["setTimeout"] });
    const { loader, want, calls } = loaderRig();
    want(row(0));
    await calls[0].fail(new RequestError("busy", 0));
    want(row(1, 2));
    assert.equal(loader.error.message, "busy");
    test.mock.timers.runAll();
    await calls[1].answer(image());
    assert.equal(loader.error, undefined);
  });

  it("does not retry a refusal", async (test) => {
    test.mock.timers.enable({ apis: ["setTimeout"] });
    const { loader, want, calls, asked } = loaderRig();
    want(row(0));
    await calls[0].fail(new RequestError("refused"));
    test.mock.timers.runAll();
    want(row(0, 1));
    assert.deepEqual([asked(), loader.error.message], [[0, 1], "refused"]);
  });
});

describe("The cache", () => {
  it("frees the least recently used beyond its budget, but nothing in use", () => {
    const cache = new TileCache(2 * TILE_BYTES);
    const images = Array.from({ length: 6 }, image);
    cache.use(row(0, 1, 2, 3, 4, 5).map(keyOf));
    for (const [x, picture] of images.entries()) cache.add(at(x), OPTIONS, picture);
    cache.use(row(1).map(keyOf));
    cache.use(row(4).map(keyOf));
    const kept = [0, 1, 2, 3, 4, 5].filter((x) => cache.get(keyOf(at(x))));
    assert.deepEqual(kept, [1, 4, 5]);
    assert.deepEqual(
      [0, 1, 2, 3, 4, 5].filter((x) => !images[x].closed),
      kept,
    );
  });
});

describe("The layers", () => {
  const display = new Display({ width: 256, height: 256 }, 1, 44);
  const [parent, own, child, stranger] = [at(2, 2, 8), at(4, 4), at(8, 8, 10), at(50, 50)];
  const drawn = (addresses, nowMs = 1000) => {
    const tiles = addresses.map((address) => ({ address, shownSinceMs: 0 }));
    const { sprites, opaque } = arrange(tiles, TILES.toGrid(cameraOn(own)), display, nowMs);
    return [sprites.map((sprite) => sprite.tile.address), opaque];
  };

  it("put children over parents where a tile is missing", () => {
    assert.deepEqual(drawn([child, stranger, parent]), [[parent, child], true]);
    assert.deepEqual(drawn([child]), [[child], false]);
  });

  it("keep stand-ins only until the tile has faded in", () => {
    assert.deepEqual(drawn([own, parent, child], 10)[0], [parent, child, own]);
    assert.deepEqual(drawn([own, parent, child]), [[own], true]);
  });
});
