import type { Explorer } from "../map/explorer.ts";
import type { Server } from "../network/server.ts";
import type { Messages } from "./messages.ts";
import type { Pilot } from "./pilot.ts";
import type { Reader } from "./reader.ts";

/** What the parts of the page share. */
export interface Context {
  readonly server: Server;
  readonly explorer: Explorer;
  readonly messages: Messages;
  readonly pilot: Pilot;
  readonly reader: Reader;
}
