import { EventEmitter, once } from "node:events";
import { createServer, request as forward, type ServerResponse } from "node:http";

/** Serves on a free port of loopback. */
export async function listen(handler) {
  const server = createServer({ maxHeaderSize: 65_536 }, handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/`, stop };
}

/**
 * Stands between the browser and the server, so that a test can watch, hold or answer requests, and
 * restart the server without changing the page's origin. Emits "request" with each URL.
 */
export class Relay extends EventEmitter {
  /** Takes a URL and the response. Returns another URL to fetch, or null to deal with it itself. */
  intercept = (url) => url;

  static async start(upstream) {
    const relay = new Relay();
    const listener = await listen((request, response) => relay.#handle(request, response));
    return Object.assign(relay, listener, { upstream });
  }

  /** Keeps each request that matches from the server. Gives the response to the first. */
  hold(pattern: RegExp): Promise<ServerResponse> {
    const first = Promise.withResolvers<ServerResponse>();
    this.intercept = (url, response) => {
      if (!pattern.test(url)) return url;
      first.resolve(response);
      return null;
    };
    return first.promise;
  }

  /** Settles when the page asks for a URL that matches. */
  isAskedFor(pattern: RegExp): Promise<string> {
    return new Promise((resolve) => this.on("request", (url) => pattern.test(url) && resolve(url)));
  }

  reset() {
    this.intercept = (url) => url;
    this.removeAllListeners();
  }

  #handle(request, response) {
    const url = this.intercept(request.url, response);
    this.emit("request", request.url);
    if (url === null) return;
    const passed = Object.entries(request.headers).filter(([name]) =>
      ["host", "authorization", "mandel-watch", "content-length"].includes(name),
    );
    const options = { agent: false, method: request.method, headers: Object.fromEntries(passed) };
    const onward = forward(new URL(url, this.upstream), options, (reply) => {
      // Tests share a browser, and must not share its cache.
      response.writeHead(reply.statusCode, { ...reply.headers, "cache-control": "no-store" });
      reply.on("error", () => response.destroy()).pipe(response);
    });
    request.pipe(onward.on("error", () => response.destroy()));
    response.on("close", () => onward.destroy());
  }
}
