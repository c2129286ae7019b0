// Links, commands, and the words for progress.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, it } from "node:test";
import { withoutTokens } from "../../viewer/network/token.ts";
import { Narrator } from "../../viewer/network/watch.ts";
import { filmCommand, posterCommand } from "../../viewer/view/commands.ts";
import { formatLink, parseLink } from "../../viewer/view/link.ts";
import { DEEP_INFO } from "./rig/server_info.ts";

const SCREEN = { width: 800, height: 600 };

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

  it("is refused a fractal or a view that there is not, with the reason", () => {
    for (const [fragment, reason] of [
      ["#formula=newton", /^formula must be one of mandelbrot, burning-ship,/],
      ["#power=9", /^power must be one of 2, 3, 4, 5, 6, 7, 8,/],
      ["#julia=0.3", /^julia must be two numbers/],
      ["#julia=0,1,2", /^julia must be two numbers/],
      ["#julia=a,b", /^julia must be a decimal number/],
      ["#julia=1.2,1.60000000000000000000001", /^julia must be a point within 2/],
      ["#rotate=left", /^rotate must be a number of degrees/],
      ["#transform=1,0,0", /^transform must be four numbers/],
      ["#transform=1,0,0,1e999", /^transform must be four numbers/],
      ["#transform=0,0,0,0", /^transform must be a matrix that stretches at most/],
      ["#transform=1,2,2,4", /^transform must be a matrix that stretches at most/],
      ["#transform=2e9,0,0,1", /^transform must be a matrix that stretches at most/],
      ["#radius=0", /^radius must be greater than 0/],
      ["#radius=1e-999999999", /^radius must be written with an exponent within/],
      [`#re=0.${"1".repeat(1e6)}`, /^re must be at most 400,000 characters.{0,60}$/],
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

  it("keeps every digit of its centre, however shallow it is", () => {
    const fragment = `#re=-1.${"7".repeat(9800)}&im=0.1&radius=1&`;
    assert.ok(formatLink(read(fragment).view, SCREEN).startsWith(fragment));
  });

  it("takes 1,024 colours, and no more", () => {
    const problemsOf = (count) => read(`#palette=${Array(count).fill("ff851b")}`).problems.length;
    assert.deepEqual([problemsOf(1024), problemsOf(1025)], [0, 1]);
  });

  it("loses its token, wherever that is", () => {
    for (const [link, clean] of [
      ["/?token=a+b/c=#re=0", "/#re=0"],
      ["/frame.png?token=a&re=0", "/frame.png?&re=0"],
      ["/#re=0&TOKEN=a&token=b&im=1", "/#re=0&im=1"],
      ["/#re=0?token=a&im=1", "/#re=0&im=1"],
      ["/#token=a&re=0", "/#&re=0"],
      ["see /#re=0&amp;token=a and so on", "see /#re=0 and so on"],
    ]) {
      assert.equal(withoutTokens(link), clean);
    }
  });
});

describe("A command", () => {
  const { view } = parseLink(
    "#re=0&im=1&radius=1e-30&curve=1:0,9:1&autocurve=1",
    SCREEN,
    DEEP_INFO,
  );

  it("keeps any text as one word in a shell", () => {
    const texture = `it's $HOME; "\`echo\`" *\n#`;
    const options = { ...view.options, texture };
    const command = posterCommand({ ...view, options }, SCREEN, SCREEN, "png");
    const words = execFileSync("sh", ["-c", `printf '%s|' ${command}`], { encoding: "utf8" });
    assert.ok(words.includes(`|--texture|${texture}|--size|800x600|`));
  });

  it("for a film fits its own colours, unless the user chose them", () => {
    assert.match(
      filmCommand(view, SCREEN),
      /^mandel zoom --re 0 --im 1 (?!.*period).*--curve auto/,
    );
    assert.match(filmCommand({ ...view, autoCurve: false }, SCREEN), /--curve 1:0,9:1 /);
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
      [3605, { reach: 64_000 }, "Trying 64,000 iterations"],
      [3605, { period: 1200, refined: 0 }, "Period 1,200…"],
      [3606, { period: 1200, refined: 0.5 }, "Period 1,200: 50%"],
    ]) {
      assert.equal(narrator.describe(progress, seconds * 1000), words);
    }
  });
});
