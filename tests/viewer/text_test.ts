// Links, typed coordinates, and the words for progress.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { toCamera, toCoordinates } from "../../viewer/geometry/coordinates.ts";
import { InputError } from "../../viewer/input_error.ts";
import { Narrator } from "../../viewer/network/watch.ts";
import { formatLink, parseLink } from "../../viewer/view/link.ts";
import { readLocation } from "../../viewer/view/typed_location.ts";
import { WORLD } from "./rig/depths.ts";
import { DEEP_INFO } from "./rig/server_info.ts";

const SCREEN = { width: 800, height: 600 };

/** Where some text leads from a view of radius 1. */
function destination(text) {
  const camera = toCamera({ radius: "1", ...readLocation(text) }, 600, WORLD);
  return Object.values(toCoordinates(camera, 600)).join(" ");
}

describe("Typed coordinates", () => {
  it("are read in the forms that people use", () => {
    const forms = {
      "-0.75 0.1 1": [
        "-0.75, 0.1",
        "-0.75,0.1",
        " (−0.75; +.1)\n",
        "-7.5E-1\t1.0e-01",
        "-0.75 + 0.1i",
        "c = -0.75+0.1j",
        "-0.75 + i*0.1",
        "-0.75 0.1i",
        "x=-0.75, y=0.1",
      ],
      "-0.75 -0.1 0.002": [
        "-0.75 -0.1 0.002",
        "−0.75 − 0.1 i, radius 2×10^-3",
        "-0.75-0.1i @ 2e-3",
        "re = -0.75\nim = -0.1\nradius = 0.002",
        "Re: -0.75\r\nIm: -0.1\r\nZoom: 1E3\r\nIterations: 500",
        "mandel frame --re -0.75 --im -0.1 --radius 2e-3 -o a.png",
        '{"re": "-0.75", "im": "-0.1", "radius": "2e-3"}',
        "/frame.png?re=-0.75&im=-0.1&radius=0.002&size=64x64",
      ],
      "0 1 1 1,0.5,0,-1 -30": [
        "re = 0\nim = 1\ntransform = 1,0.5,0,-1\nrotate = -30",
        "mandel frame --re 0 --im 1 --rotate 330 --transform=1,.5,0,-1",
      ],
      "0 1 2": ["Re: 0\nIm: 1\nZoom: 1\nRotate: 0.5"],
      "0 1 1": ["i", "0,1", "0 + 1i"],
      "0 -0.5 1": ["-0.5i"],
      "-2 0 1": ["-2"],
    };
    for (const [expected, texts] of Object.entries(forms)) {
      for (const text of texts) assert.equal(destination(text), expected, text);
    }
  });

  it("keep every digit of a deep place", () => {
    const re = `-1.${"7".repeat(9800)}`;
    assert.equal(destination(`${re} + 0i, 1.5e-9800`), `${re} 0 1.5e-9800`);
  });

  it("are refused with the reason", () => {
    const reasons = {
      "": /like -0.75 \+ 0.1i/,
      "seahorse valley": /like -0.75 \+ 0.1i/,
      "0x10 1": /like -0.75 \+ 0.1i/,
      "-0,75": /decimal points/,
      "-0,75 0,1": /decimal points/,
      "re = -0,75 im = 0": /^re must be a decimal number/,
      "re=nan im=0": /^re must be a decimal number/,
      "0 2.5": /^im must be from -2 to 2/,
      "re=0 im=0 rotate=left": /^rotate must be a number of degrees/,
      "re=0 im=0 transform=1,0,0": /^transform must be four numbers/,
      "re=0 im=0 transform=1,0,0,1e999": /^transform must be four numbers/,
      "re=0 im=0 transform=0,0,0,0": /^transform must be a matrix that stretches at most/,
      "re=0 im=0 transform=1,2,2,4": /^transform must be a matrix that stretches at most/,
      "re=0 im=0 transform=2e9,0,0,1": /^transform must be a matrix that stretches at most/,
      "0 0 0": /^radius must be greater than 0/,
      "0 0 1e-999999999": /^radius must be written with an exponent within/,
    };
    for (const [text, reason] of Object.entries(reasons)) {
      const isReason = (error) => error instanceof InputError && reason.test(error.message);
      assert.throws(() => destination(text), isReason, text.slice(0, 40));
    }
  });
});

describe("A link", () => {
  const read = (fragment) => parseLink(fragment, SCREEN, DEEP_INFO);

  it("holds the whole view under the server's names", () => {
    const style =
      "palette=001f3f,ff851b&period=40&offset=-0.5&shading=relief&antialias=3&iterations=777";
    for (const auto of ["", "&auto=1"]) {
      const fragment = `#re=-1.${"3".repeat(500)}&im=0.25&radius=2.5e-500&${style}${auto}`;
      const { view, pinned, problems } = read(fragment);
      assert.deepEqual([formatLink(view, SCREEN), pinned, problems], [fragment, true, []]);
    }
  });

  it("holds the fractal, the transform and the turn", () => {
    const view = "#re=1.75&im=0&radius=0.5&transform=0.5,-3,0,2&rotate=-12.5";
    const fragment = `${view}&formula=celtic&power=3&julia=-0.8,0.${"1".repeat(400)}&palette=`;
    const link = read(`${fragment}dusk`);
    assert.deepEqual(link.problems, []);
    assert.equal(formatLink(link.view, SCREEN).slice(0, fragment.length), fragment);
  });

  it("drops the options that change nothing", () => {
    const plain = "#re=0&im=1&radius=1";
    const defaults = "formula=mandelbrot&power=2&julia=off&transform=1,0,0,1&rotate=360";
    assert.deepEqual(read(`${plain}&${defaults}`), read(plain));
  });

  it("opens the Burning Ship with its masts up, unless it names a place", () => {
    const transformOf = (fragment) => read(fragment).view.camera.transform.join();
    assert.equal(transformOf("#formula=burning-ship"), "1,0,0,-1");
    assert.equal(transformOf("#formula=burning-ship&re=-1.75&im=-0.03"), "1,0,0,1");
  });

  it("is refused a fractal that there is not, with the reason", () => {
    for (const [fragment, reason] of [
      ["#formula=newton", /^formula must be one of mandelbrot, burning-ship,/],
      ["#power=9", /^power must be one of 2, 3, 4, 5, 6, 7, 8,/],
      ["#julia=0.3", /^julia must be two numbers/],
      ["#julia=0,1,2", /^julia must be two numbers/],
      ["#julia=a,b", /^julia must be a decimal number/],
      ["#julia=1.2,1.60000000000000000000001", /^julia must be a point within 2/],
      ["#re=1.5&im=0", /^re must be from -2.75 to 1.25/],
      ["#re=-2.5&im=0&power=3", /^re must be from -2 to 2/],
    ]) {
      assert.match(read(fragment).problems.join(), reason);
    }
    assert.deepEqual(read("#julia=1.2,1.6").problems, []);
  });

  it("takes a plus as a sign, and ignores unknown keys", () => {
    const { view, problems } = read("#re=+.25&im=0&radius=1.50e+00&from=elsewhere");
    assert.match(formatLink(view, SCREEN), /^#re=0.25&im=0&radius=1.5&palette=dusk&.*&auto=1$/);
    assert.deepEqual(problems, []);
  });

  it("names each faulty field, and keeps the sound ones", () => {
    const { view, problems } = read(
      "#re=%zz&palette=ember&period=0&offset=&shading=flat&antialias=5&iterations=1e9",
    );
    const fields = problems.map((problem) => problem.split(" ")[0]);
    assert.deepEqual(fields, ["iterations", "period", "offset", "shading", "antialias", "re"]);
    assert.equal(view.options.palette, "ember");
  });
});

describe("Long work", () => {
  it("is told by its phase, with the time left at its recent pace", () => {
    const narrator = new Narrator(1_000_000);
    for (const [seconds, progress, words] of [
      [0, {}, undefined],
      [1, { reference_steps: 1000, progress: 0 }, "Reference orbit: step 1,000"],
      [2, { reference_steps: 5000 }, "Reference orbit: step 5,000, at most 4 min 9 s left"],
      [3, { reference_steps: 6000, progress: 0.25 }, "Pixels: 25%"],
      [4, { progress: 0.5 }, "Pixels: 50%, 2 s left"],
      [3604, { progress: 0.625 }, "Pixels: 62%, 3 h 0 min left"],
      [3605, { period: 1200, refined: 0 }, "Period 1,200…"],
      [3606, { period: 1200, refined: 0.5 }, "Period 1,200: 50%"],
    ]) {
      assert.equal(narrator.describe(progress, seconds * 1000), words);
    }
  });
});
