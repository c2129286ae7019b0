import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { cameraOn } from "../../viewer/geometry/grid.ts";
import { AutoLimit } from "../../viewer/map/auto_limit.ts";
import { DEEP_INFO } from "./rig/server_info.ts";

const CAMERA = cameraOn({ z: 4, x: 8n, y: 8n });
const SCREEN = { width: 256, height: 256 };

/** Auto over a view in which point i of 4,096 escapes at `countOf(i)`. */
function autoOver(countOf) {
  const counts = async (_, limit) =>
    Uint32Array.from({ length: 4096 }, (_, i) => Math.min(countOf(i), limit));
  return new AutoLimit({ info: DEEP_INFO, counts });
}

/** The limit at which reviews stop raising it. */
async function finalLimit(auto, undecided = 1) {
  const { signal } = new AbortController();
  for (let limit = auto.limitAt(4); ; ) {
    const next = await auto.review(CAMERA, SCREEN, { limit, undecided }, signal);
    if (next === limit) return limit;
    limit = next;
  }
}

describe("Auto", () => {
  it("climbs until the detail is uncovered, and starts the next view there", async () => {
    const auto = autoOver((i) => 100 * i);
    assert.equal(await finalLimit(auto), 1 << 20);
    assert.equal(auto.limitAt(5), 1 << 20);
  });

  it("does not run away inside the set, even if no pixel is decided", async () => {
    assert.equal(await finalLimit(autoOver(() => Infinity)), 2000);
  });

  it("does not chase a few stray points", async () => {
    assert.equal(await finalLimit(autoOver((i) => (i < 5 ? 20_000 : Infinity))), 2000);
  });

  it("stops at the server's maximum", async () => {
    assert.equal(await finalLimit(autoOver((i) => 1.005 ** i)), DEEP_INFO.limits.max_iterations);
  });

  it("gives up a surplus at the next move", async () => {
    const auto = autoOver(() => 50);
    auto.startFrom(500_000);
    assert.equal(await finalLimit(auto, 0), 500_000);
    assert.equal(auto.limitAt(4), 2000);
  });
});
