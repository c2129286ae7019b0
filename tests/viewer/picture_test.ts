// Opening a PNG: finding its record, and the view that the record describes.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { toCoordinates } from "../../viewer/geometry/coordinates.ts";
import { InputError } from "../../viewer/input_error.ts";
import { type OpenedPicture, openPicture } from "../../viewer/picture/open_picture.ts";
import { HEAD_BYTES } from "../../viewer/picture/png.ts";
import { chunk, png, pngOf, recordOf } from "./rig/png.ts";
import { DEEP_INFO } from "./rig/server_info.ts";

const SCREEN = { width: 800, height: 400 };
const TILE = { z: 3, x: "5", y: "2", size: 256 };
const BOUNDS = { left: "-2", right: "0", bottom: "0", top: "1" };
const FRAME = { bounds: BOUNDS, width: 200, height: 100, flip: false };

const open = (bytes: Buffer | string): Promise<OpenedPicture> =>
  openPicture(new File([bytes], "a.png"), SCREEN, DEEP_INFO);

/** The centre, the radius, and any transform and turn that a file opens at. */
async function placeOf(bytes: Buffer): Promise<string> {
  const { camera } = (await open(bytes)).link.view;
  return Object.values(toCoordinates(camera, SCREEN.height)).join(" ");
}

function assertRefused(opening: Promise<unknown>, reason: RegExp): Promise<void> {
  return assert.rejects(opening, (error: Error): boolean => {
    assert.ok(error instanceof InputError && error.message.length < 200, String(error));
    assert.match(error.message, /^“a.png” /);
    assert.match(error.message, reason);
    return true;
  });
}

describe("A picture", () => {
  it("opens on its tile, at any depth", async () => {
    assert.equal(await placeOf(pngOf({ tile: TILE })), "0 0.75 0.25");
    const deepest = { z: 32_768, x: String(11n << 32_764n), y: String(1n << 32_766n) };
    const { camera } = (await open(pngOf({ tile: deepest }))).link.view;
    // Its corner is c = i, and its side is 2^66 fixed-point units.
    assert.deepEqual([camera.re, (1n << 32_832n) - camera.im], [1n << 65n, 1n << 65n]);
    assert.ok(Math.abs(camera.zoom - 32_768 - Math.log2(400 / 256)) < 1e-6);
  });

  it("is refused if its record has a key that is unknown", async () => {
    await assertRefused(open(pngOf({ tile: TILE, options: { texture: "silk" } })), /“texture”/);
    await assertRefused(open(pngOf({ tile: { ...TILE, turn: 3 } })), /newer Mandel.*“turn”/);
    await assertRefused(open(pngOf({ tile: TILE, layers: [] })), /“layers”/);
  });

  it("opens on its centre, with every digit", async () => {
    const centre = { re: `-1.${"7".repeat(9800)}`, im: "+.25", radius: "1.5E-9800" };
    const frame = { centre, width: 64, height: 48, flip: false };
    assert.equal(await placeOf(pngOf({ frame })), `${centre.re} 0.25 1.5e-9800`);
  });

  it("fits the screen whole, whether it is wide or tall", async () => {
    const within = (bounds: object): Promise<string> =>
      placeOf(pngOf({ frame: { ...FRAME, bounds: { ...BOUNDS, ...bounds } } }));
    assert.equal(await within({ bottom: "0.9" }), "-1 0.95 0.5");
    assert.equal(await within({ bottom: "-1" }), "-1 0 1");
  });

  it("opens on the first ring of an exponential map", async () => {
    const centre = { re: "0", im: "1", radius: "0.5" };
    const region = { x: 1, y: 900, width: 4, height: 2 };
    const frame = { centre, width: 20, height: 1000, flip: false, region };
    const file = pngOf({ frame, options: { projection: "exponential" } });
    const projection = { name: "projection", type: "enum", choices: ["flat", "exponential"] };
    const info = { ...DEEP_INFO, options: [...DEEP_INFO.options, projection] };
    const { view } = (await openPicture(new File([file], "a.png"), SCREEN, info)).link;
    assert.equal(Object.values(toCoordinates(view.camera, SCREEN.height)).join(" "), "0 1 0.5");
    assert.equal(view.options.projection, undefined);
  });

  it("opens on its region alone", async () => {
    const region = { x: 100, y: 10, width: 40, height: 20 };
    assert.equal(await placeOf(pngOf({ frame: { ...FRAME, region } })), "-0.8 0.8 0.1");
  });

  it("that is flipped opens mirrored", async () => {
    const region = { x: 100, y: 10, width: 40, height: 20 };
    const file = pngOf({ frame: { ...FRAME, region, flip: true } });
    assert.equal(await placeOf(file), "-0.8 0.2 0.1 1,0,0,-1");
  });

  it("opens on its region as its transform, turn and flip lay it", async () => {
    // Its middle is 0.2 right of the frame's centre, -1 + 0.5i, and 0.3 above it.
    const frame = { ...FRAME, region: { x: 100, y: 10, width: 40, height: 20 } };
    const options = { transform: "4,0,2,1", rotate: 90 };
    // Turned, that is (-0.3, 0.2). The transform's scale of 2 goes into the radius.
    assert.equal(await placeOf(pngOf({ frame, options })), "-2.2 0.1 0.2 2,0,1,0.5 90");
    // Flipped and turned, it is (0.3, 0.2).
    const flipped = pngOf({ frame: { ...frame, flip: true }, options });
    assert.equal(await placeOf(flipped), "0.2 1.3 0.2 2,0,1,-0.5 -90");
  });

  it("of another fractal opens on that fractal's tile", async () => {
    for (const options of [{ formula: "celtic" }, { power: 3 }, { julia: "0,1" }]) {
      const file = pngOf({ version: 2, tile: TILE, options });
      assert.equal(await placeOf(file), "0.75 0.75 0.25");
      assert.partialDeepStrictEqual((await open(file)).link.view.options, options);
    }
  });

  it("brings its style and its limit", async () => {
    const style = { palette: "001f3f,ff851b", period: 40, offset: -0.5, shading: "relief" };
    const options = { ...style, antialias: 3, iterations: 777 };
    const { link, remark } = await open(
      pngOf({ tile: TILE, options: { ...options, format: "png" } }),
    );
    assert.deepEqual([link.view.options, link.pinned, remark], [options, true, "Opened “a.png”."]);
  });

  it("names the options that this server lacks, and keeps the rest", async () => {
    const options = { palette: "neon", iterations: 1e9, period: 9 };
    const { link, remark } = await open(pngOf({ tile: TILE, options }));
    assert.match(remark, /iterations must be .* palette must be .*neon/);
    assert.deepEqual([link.view.options.period, link.pinned], [9, false]);
  });

  it("may have other chunks first", async () => {
    const others = [chunk("tEXt", "mandelbrot\0{}"), chunk("iCCP", "x".repeat(100_000))];
    assert.equal(await placeOf(png(...others, recordOf({ tile: TILE }))), "0 0.75 0.25");
  });

  it("is read no further than its head", async () => {
    const file = new File([pngOf({ tile: TILE }), new Uint8Array(4 * HEAD_BYTES)], "a.png");
    const ends: number[] = [];
    const slice = (start: number, end: number): Blob => {
      ends.push(end);
      return file.slice(start, end);
    };
    await openPicture({ name: file.name, slice } as File, SCREEN, DEEP_INFO);
    assert.deepEqual(ends, [HEAD_BYTES]);
  });
});

describe("A faulty file", () => {
  it("is refused with the cause", async () => {
    const withFrame = (fields: object): Buffer => pngOf({ frame: { ...FRAME, ...fields } });
    const faults: [Buffer | string, RegExp][] = [
      ["", /is empty/],
      ["GIF89a", /is not a PNG/],
      [png(), /holds no Mandel view/],
      [png(chunk("iCCP", "x".repeat(HEAD_BYTES)), recordOf({ tile: TILE })), /no Mandel view/],
      [pngOf({ version: 3, tile: TILE }), /newer Mandel.*version 3/],
      [pngOf({ version: "1", tile: TILE }), /no known version/],
      [png(chunk("tEXt", "mandel\0{")), /not JSON/],
      [png(chunk("tEXt", "mandel\0null")), /no known version/],
      [pngOf({}), /neither a tile nor a frame/],
      [pngOf({ tile: { ...TILE, z: 1e15 } }), /damaged record: z must be/],
      [pngOf({ tile: { ...TILE, x: "8" } }), /damaged record: x must be/],
      [pngOf({ tile: TILE, options: { formula: "newton" } }), /cannot be shown: its formula must/],
      [pngOf({ frame: FRAME, options: { transform: "1,1,1,1" } }), /shown: its transform must/],
      [withFrame({ height: 0 }), /damaged record: height must be/],
      [withFrame({ region: { x: 190, y: 0, width: 11, height: 1 } }), /width must be/],
      [withFrame({ bounds: { ...BOUNDS, top: "1,5".repeat(9999) } }), /top must be/],
      [withFrame({ bounds: { ...BOUNDS, top: "0" } }), /no area/],
      [withFrame({ bounds: { ...BOUNDS, right: "9" } }), /off the map/],
    ];
    for (const [bytes, reason] of faults) await assertRefused(open(bytes), reason);
  });

  it("that ends anywhere before the record's end is cut short", async () => {
    const whole = pngOf({ tile: TILE });
    const recordEnd = whole.lastIndexOf("}}") + 2;
    for (let size = 1; size < recordEnd; size++) {
      await assertRefused(open(whole.subarray(0, size)), /is cut short/);
    }
    assert.equal(await placeOf(whole.subarray(0, recordEnd)), "0 0.75 0.25");
  });

  it("with any one byte changed opens, or is refused with a message", async () => {
    const whole = pngOf({ frame: { ...FRAME, region: { x: 1, y: 1, width: 9, height: 9 } } });
    let refusals = 0;
    for (const at of whole.keys()) {
      for (const byte of Buffer.from('09-e"[\0\xff', "latin1")) {
        const opening = open(Buffer.from(whole).fill(byte, at, at + 1));
        const opened = await opening.catch(() => assertRefused(opening, /./));
        if (opened) assert.ok(Number.isFinite(opened.link.view.camera.zoom));
        else refusals++;
      }
    }
    assert.ok(refusals > whole.length);
  });
});
