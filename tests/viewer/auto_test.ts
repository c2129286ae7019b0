import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { Auto } from "../../viewer/map/auto.ts";
import { placeOf } from "../../viewer/view/curve.ts";
import { defaultOptions } from "../../viewer/view/options.ts";
import { DEEP_INFO } from "./rig/server_info.ts";

const viewWith = (options = {}, flags = {}) => ({
  options: { ...defaultOptions(DEEP_INFO), iterations: 2000, ...options },
  auto: true,
  autoCurve: true,
  ...flags,
});

/** Of a view whose counts lie evenly between these two, and which wants two turns. */
function surveyOf(least, most, iterations = 2000) {
  const knots = Array.from(
    { length: 11 },
    (_, i) => `${least + ((most - least) * i) / 10}:${i / 5}`,
  );
  return { iterations, curve: knots.join(","), inside: 0, undecided: 0 };
}

describe("Auto", () => {
  it("raises the limit to a power of two, and starts the next view there", () => {
    const auto = new Auto(1e15);
    assert.equal(auto.review(viewWith(), surveyOf(1, 900, 7e9)).iterations, 2 ** 33);
    assert.equal(auto.limitAt(5), 2 ** 33);
  });

  it("stops at the server's maximum", () => {
    assert.equal(new Auto(5000).review(viewWith(), surveyOf(1, 900, 5000)).iterations, 5000);
  });

  it("gives up a surplus at the next move", () => {
    const auto = new Auto(1e15);
    auto.startFrom(500_000);
    const view = viewWith({ iterations: 500_000 });
    assert.equal(auto.review(view, surveyOf(1, 900, 1500)).iterations, 500_000);
    assert.equal(auto.limitAt(4), 2000);
  });

  it("leaves colours that still serve", () => {
    const view = viewWith();
    assert.deepEqual(new Auto(1e15).review(view, surveyOf(1000, 1600)), view.options);
  });

  it("replaces flat and noisy colours, and keeps that of the middle count", () => {
    for (const [least, most] of [
      [1000, 1020],
      [1000, 901_000],
    ]) {
      const view = viewWith();
      const options = new Auto(1e15).review(view, surveyOf(least, most));
      assert.ok(Math.abs(placeOf(most, options) - placeOf(least, options) - 2) < 1e-3);
      const middle = (least + most) / 2;
      const moved = placeOf(middle, options) - placeOf(middle, view.options);
      assert.ok(Math.abs(moved - Math.round(moved)) < 1e-3);
    }
  });

  it("leaves what the user has chosen", () => {
    const view = viewWith({}, { auto: false, autoCurve: false });
    assert.deepEqual(new Auto(1e15).review(view, surveyOf(1000, 1020, 1e6)), view.options);
  });
});
