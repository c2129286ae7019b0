// From the reader's reply to the view that shows it.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { toCoordinates } from "../../viewer/geometry/coordinates.ts";
import { endsOf } from "../../viewer/network/reading.ts";
import { linkFor } from "../../viewer/view/from_reading.ts";
import { type Link, parseLink } from "../../viewer/view/link.ts";
import { DEEP_INFO } from "./rig/server_info.ts";

const SCREEN = { width: 800, height: 400 };
const NOW = parseLink(
  "#re=0.25&im=0&radius=0.125&rotate=30&formula=celtic&palette=ember&shading=relief&period=9",
  SCREEN,
  DEEP_INFO,
).view;
const CENTRE = { re: "-1", im: "0.5", radius: "0.5" };
const REGION = { x: 100, y: 10, width: 40, height: 20 };

/** By default, of a picture of 200 by 100 pixels. */
function open(fields: object, reply: object = {}): Link {
  const frame = { width: 200, height: 100, flip: false, ...fields };
  const flags = { sized: true, typed: false, auto_limit: false, auto_curve: false };
  const reading = { frame, centre: CENTRE, warnings: [], ...flags, ...reply };
  return linkFor(reading, frame, NOW, SCREEN, DEEP_INFO);
}

/** The centre, the radius, and any transform and turn. */
function placeOf(fields: object, reply?: object): string {
  return Object.values(toCoordinates(open(fields, reply).view.camera, SCREEN.height)).join(" ");
}

describe("A picture", () => {
  it("opens on its centre, with every digit", () => {
    const centre = { re: `-1.${"7".repeat(9800)}`, im: "+.25", radius: "1.5E-9800" };
    assert.equal(placeOf({}, { centre }), `${centre.re} 0.25 1.5e-9800`);
  });

  it("fits the screen whole, whether it is wide or tall", () => {
    const bounds = { left: "-2", right: "0", bottom: "0.45", top: "0.55" };
    assert.equal(placeOf({ bounds }, { centre: { ...CENTRE, radius: "0.05" } }), "-1 0.5 0.5");
    assert.equal(placeOf({ width: 800 }), "-1 0.5 2");
    assert.equal(placeOf({ width: 10 }), "-1 0.5 0.5");
  });

  it("opens on the first ring of an exponential map", () => {
    const map = { height: 1000, region: REGION, options: { projection: "exponential" } };
    assert.equal(placeOf(map), "-1 0.5 0.5");
    assert.equal(open(map).view.options.projection, undefined);
  });

  it("opens on its region as its transform, turn and flip lay it", () => {
    // Its middle is 0.2 right of the frame's centre, -1 + 0.5i, and 0.3 above it.
    assert.equal(placeOf({ region: REGION }), "-0.8 0.8 0.1");
    assert.equal(placeOf({ region: REGION, flip: true }), "-0.8 0.2 0.1 1,0,0,-1");
    const options = { transform: "4,0,2,1", rotate: 90 };
    // Turned, that is (-0.3, 0.2). The transform's scale of 2 goes into the radius.
    assert.equal(placeOf({ region: REGION, options }), "-2.2 0.1 0.2 2,0,1,0.5 90");
    // Flipped and turned, it is (0.3, 0.2).
    assert.equal(placeOf({ region: REGION, options, flip: true }), "0.2 1.3 0.2 2,0,1,-0.5 -90");
  });

  it("brings its style and its limit, with Auto off", () => {
    const style = { palette: "001f3f,ff851b", period: 40, offset: -0.5, shading: "banded" };
    const options = { ...style, antialias: 3, iterations: 777 };
    const { view } = open({ options: { ...options, format: "png" } });
    assert.deepEqual([view.options, view.auto, view.autoCurve], [options, false, false]);
  });

  it("names the options that this server lacks, and keeps the rest", () => {
    const { view, problems } = open({ options: { palette: "neon", iterations: 1e9, period: 9 } });
    assert.match(problems.join(" "), /iterations must be .* palette must be .*neon/);
    assert.deepEqual([view.options.period, view.auto], [9, true]);
  });

  it("is refused if it would show another place", () => {
    assert.throws(() => open({ options: { power: 9 } }), /power must be/);
    assert.throws(() => open({ options: { transform: "1,1,1,1" } }), /transform must be/);
    assert.throws(
      () => open({ region: REGION, options: { transform: "99,0,0,99" } }),
      /off the map/,
    );
  });

  it("is sent by its two ends if it is large", async () => {
    const sent = await endsOf(new Blob(["head", new Uint8Array(3 << 20), "tail"])).text();
    assert.deepEqual([sent.length, sent.slice(0, 4), sent.slice(-4)], [1 << 20, "head", "tail"]);
  });
});

describe("A place with no size", () => {
  const bare = { sized: false, centre: { re: "-1", im: "0.5" } };

  it("changes only what it names, if it is free text", () => {
    const typed = { ...bare, typed: true };
    assert.equal(placeOf({}, typed), "-1 0.5 0.125 30");
    assert.deepEqual(open({}, typed).view.options, NOW.options);
    assert.equal(open({ options: { iterations: 50_000 } }, typed).view.auto, false);
  });

  it("otherwise keeps just the radius and the palette", () => {
    assert.equal(placeOf({}, bare), "-1 0.5 0.125");
    const { formula, palette, shading } = open({}, bare).view.options;
    assert.deepEqual([formula, palette, shading], [undefined, "ember", "smooth"]);
  });

  it("leaves to Auto what its link does", () => {
    const link = { ...bare, auto_limit: true, auto_curve: true };
    const { view, pinned } = open({ options: { iterations: 700, period: 9 } }, link);
    assert.deepEqual([pinned, view.auto, view.autoCurve], [true, true, true]);
  });
});
