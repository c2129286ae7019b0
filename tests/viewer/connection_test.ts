// Routes, tokens and retries, against a `fetch` that the test answers for.

import assert from "node:assert/strict";
import { describe, it, type TestContext } from "node:test";
import { setImmediate as afterPromises } from "node:timers/promises";
import { worldOf } from "../../viewer/geometry/fractal.ts";
import { IDENTITY } from "../../viewer/geometry/matrix.ts";
import { Tiling } from "../../viewer/geometry/tiling.ts";
import { Connection } from "../../viewer/network/connection.ts";
import { Server } from "../../viewer/network/server.ts";
import { parseToken } from "../../viewer/network/token.ts";
import { Watchdog } from "../../viewer/network/watchdog.ts";
import { defaultOptions } from "../../viewer/view/options.ts";
import { DEEP_INFO } from "./rig/server_info.ts";

const AREA = { re: "0", im: "1", radius: "1" };
const SIZE = { width: 8, height: 8 };
const OPTIONS = defaultOptions(DEEP_INFO);

interface Rig {
  readonly server: Server;
  /** The URL and the Authorization header of each request. */
  readonly sent: [string, string | undefined][];
  readonly questions: { refused: string; answer(token: string): void }[];
}

function rig(test: TestContext, token: string, reply: (authorization?: string) => Response): Rig {
  const sent: Rig["sent"] = [];
  const questions: Rig["questions"] = [];
  test.mock.timers.enable({ apis: ["setTimeout"] });
  test.mock.method(globalThis, "fetch", async (url: string, { headers }): Promise<Response> => {
    sent.push([url, headers.Authorization]);
    return reply(headers.Authorization);
  });
  const ask = (refused: string): Promise<string> =>
    new Promise((answer) => questions.push({ refused, answer }));
  return { server: new Server(new Connection(token, ask, () => {}), DEEP_INFO), sent, questions };
}

const guarded = (authorization?: string): Response =>
  authorization === "Bearer right" ? Response.json({}) : new Response("", { status: 401 });

const busy = (): Response => new Response("", { status: 503, headers: { "Retry-After": "8" } });

async function pass(test: TestContext, ms: number): Promise<void> {
  await afterPromises();
  test.mock.timers.tick(ms);
  await afterPromises();
}

describe("A token", () => {
  it("is asked for once, however many requests are refused, and again if it is wrong", async (test) => {
    const { server, sent, questions } = rig(test, "", guarded);
    const { signal } = new AbortController();
    const replies = [server.frame(AREA, SIZE, OPTIONS), server.minibrot(AREA, {}, signal)];
    for (const token of ["wrong", "right"]) {
      await afterPromises();
      questions.at(-1).answer(token);
    }
    await Promise.all(replies);
    assert.deepEqual(
      questions.map(({ refused }) => refused),
      ["", "wrong"],
    );
    const rounds = [undefined, "Bearer wrong", "Bearer right"].flatMap((one) => [one, one]);
    assert.deepEqual(
      sent.map(([, authorization]) => authorization),
      rounds,
    );
    assert.ok(sent.every(([url]) => !/wrong|right/.test(url)));
  });

  it("is not waited for by a request that is cancelled", async (test) => {
    const { server } = rig(test, "stale", guarded);
    const request = new AbortController();
    const reply = server.frame(AREA, SIZE, OPTIONS, request.signal);
    await afterPromises();
    request.abort();
    await assert.rejects(reply, { name: "AbortError" });
  });

  it("is read as people paste it, and a faulty one is never shown", () => {
    for (const text of ["a+b/c=", " a+b/c=\r\n", "Bearer a+b/c="]) {
      assert.equal(parseToken(text), "a+b/c=");
    }
    for (const text of [" ", "secret\nX: y", "secret€"]) {
      assert.throws(() => parseToken(text), /^Error: A token has only(?!.*secret)/s);
    }
  });
});

describe("A busy server", () => {
  it("is asked again, no sooner than it says", async (test) => {
    const replies = [busy(), new Response("picture")];
    const { server, sent } = rig(test, "", () => replies.shift());
    const reply = server.frame(AREA, SIZE, OPTIONS);
    await pass(test, 7999);
    assert.equal(sent.length, 1);
    await pass(test, 2001);
    assert.equal(await (await reply).text(), "picture");
  });

  it("is given up on after five retries", async (test) => {
    const { server, sent } = rig(test, "", busy);
    const failure = assert.rejects(server.frame(AREA, SIZE, OPTIONS), /busy/);
    for (let i = 0; i < 8; i++) await pass(test, 10_000);
    await failure;
    assert.equal(sent.length, 6);
  });

  it("is not waited for after a cancellation", async (test) => {
    const { server, sent } = rig(test, "", busy);
    const search = new AbortController();
    const reply = server.minibrot(AREA, {}, search.signal);
    await pass(test, 1);
    search.abort();
    await assert.rejects(reply, { name: "AbortError" });
    await pass(test, 10_000);
    assert.equal(sent.length, 1);
  });
});

describe("A request that takes long", () => {
  const never = (signal: AbortSignal): Promise<Response> =>
    new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));

  function watch(test: TestContext, probe: typeof never) {
    test.mock.timers.enable({ apis: ["setTimeout"] });
    const reports: (string | undefined)[] = [];
    const watchdog = new Watchdog(probe, (trouble) => reports.push(trouble?.message));
    const passSeconds = async (seconds: number): Promise<void> => {
      for (let i = 0; i < seconds; i++) await pass(test, 1000);
    };
    return { reports, reply: watchdog.guard(never, async () => {}), passSeconds };
  }

  it("is left alone while the server answers others", async (test) => {
    const { reports, reply, passSeconds } = watch(test, async () => new Response());
    await passSeconds(600);
    assert.deepEqual([reports, await Promise.race([reply, "open"])], [[], "open"]);
  });

  it("is reported and then ended if the server is frozen, and the report ends too", async (test) => {
    let isFrozen = true;
    const probe = async (signal: AbortSignal) => (isFrozen ? never(signal) : new Response());
    const { reports, reply, passSeconds } = watch(test, probe);
    const failure = assert.rejects(reply, /not answering/);
    await passSeconds(5);
    assert.deepEqual(reports, ["The server is not answering."]);
    await passSeconds(25);
    await failure;
    isFrozen = false;
    await passSeconds(2);
    assert.deepEqual(reports.slice(1), [undefined]);
  });
});

describe("A square of the map", () => {
  it("is asked for as a tile by its formula's route, or else as a frame", async (test) => {
    const { server, sent } = rig(test, "", () => new Response("", { status: 404 }));
    for (const [fractal, basis, x, url] of [
      [{}, IDENTITY, 1n, /^tiles\/2\/1\/0.png\?palette/],
      [{ formula: "celtic" }, IDENTITY, 1n, /^tiles\/celtic\/2\/1\/0.png\?palette/],
      [{ power: 3 }, IDENTITY, 1n, /^tiles\/mandelbrot\/2\/1\/0.png\?power=3&/],
      [{ julia: "0,1" }, IDENTITY, 1n, /^tiles\/mandelbrot\/2\/1\/0.png\?julia=0,1&/],
      [{ power: 3 }, IDENTITY, 4n, /^frame.png\?re=2.5&im=1.5&radius=0.5&size=256x256&power=3&/],
      [{ power: 3 }, [4, 0, 0, 0.25], 1n, /^frame.png\?re=-2&im=0.375&radius=0.5&transform=4,0,0/],
    ]) {
      const tiling = new Tiling(worldOf(fractal), basis);
      await assert.rejects(
        server.tile(tiling, { z: 2, x, y: 0n }, 256, { ...fractal, ...OPTIONS }),
      );
      assert.match(sent.at(-1)[0], url);
    }
  });
});

describe("A server that ignores an option", () => {
  it("is not believed about a frame", async (test) => {
    const { server } = rig(test, "", () => new Response('PNG tEXt mandel {"options":{"power":3}}'));
    await server.frame(AREA, SIZE, { ...OPTIONS, power: 3 });
    await assert.rejects(server.frame(AREA, SIZE, { ...OPTIONS, julia: "0,1" }), /too old.*julia/);
    await assert.rejects(server.frame({ ...AREA, rotate: "5" }, SIZE, OPTIONS), /too old.*rotate/);
  });

  it("is not believed about a minibrot", async (test) => {
    const { server } = rig(test, "", () => Response.json({ period: 3 }));
    await assert.rejects(server.minibrot(AREA, { formula: "celtic" }), /too old.*formula/);
  });
});
