/** Why a request failed, in words for the user. */
export class RequestError extends Error {
  /** The least wait before trying again, or undefined if that cannot help. */
  readonly retryAfterMs: number | undefined;

  constructor(message: string, retryAfterMs?: number) {
    super(message);
    this.retryAfterMs = retryAfterMs;
  }

  /** Anything but a reply with a status means that the connection failed or broke. */
  static from(error: unknown): RequestError {
    return error instanceof RequestError ? error : OFFLINE;
  }
}

/** The server did not take the request up, so this says nothing about the request itself. */
export class Unavailable extends RequestError {}

/** The server found fault with the request. */
export class Refusal extends RequestError {
  /** In the server's own words. */
  readonly reason: string;

  constructor(reason: string) {
    super(`The server refused: ${reason}`);
    this.reason = reason;
  }
}

export const OFFLINE = new Unavailable("The server is offline or out of reach.", 0);
export const SILENT = new Unavailable("The server is not answering.", 0);

/** What a proxy says when the server behind it is offline. */
export const BAD_GATEWAY = 502;

export async function errorFrom(response: Response): Promise<RequestError> {
  const { status, headers } = response;
  if (status === BAD_GATEWAY) return OFFLINE;
  if (status === 503 || status === 429) {
    const seconds = Number(headers.get("Retry-After")) || 0;
    return new Unavailable("The server is busy.", 1000 * seconds);
  }
  if (status === 504) return new RequestError("This takes too long; fewer iterations may help.", 0);
  if (status >= 500) return new RequestError(`The server failed with status ${status}.`, 0);
  // A proxy's refusal is a page of HTML, which is no use as a message.
  const isPlain = headers.get("Content-Type")?.startsWith("text/plain");
  return new Refusal(isPlain ? (await response.text()).trim().slice(0, 500) : `status ${status}`);
}

/** The wait before the next try after so many failures in a row, with jitter. */
export function retryDelayMs(error: RequestError, failures: number): number {
  const backOffMs = Math.min(250 * 2 ** failures, 4000);
  return Math.max(error.retryAfterMs ?? 0, backOffMs) * (1 + Math.random() / 4);
}
