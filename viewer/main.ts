import { Connection } from "./network/connection.ts";
import { RequestError, retryDelayMs } from "./network/request_error.ts";
import { Server } from "./network/server.ts";
import { keptToken, takeToken } from "./network/token.ts";
import { App } from "./ui/app.ts";
import { Messages } from "./ui/messages.ts";
import { askForToken } from "./ui/token_dialog.ts";

const messages = new Messages();
const connection = new Connection(keptToken(), askForToken, (trouble) =>
  messages.setTrouble("server", trouble),
);

function adoptToken(): void {
  const token = messages.reportingFaults(takeToken);
  if (token) connection.useToken(token);
}

/** Starts the viewer as soon as the server has described itself. */
function start(failures: number): void {
  Server.connect(connection).then(
    (server) => new App(server, messages).start(),
    (cause: unknown) => {
      const error = RequestError.from(cause);
      messages.setTrouble("picture", error);
      if (error.retryAfterMs === undefined) return;
      setTimeout(() => start(failures + 1), retryDelayMs(error, failures + 1));
    },
  );
}

// This listener is the first, so that no other sees a token in the address.
addEventListener("popstate", adoptToken);
adoptToken();
start(0);
