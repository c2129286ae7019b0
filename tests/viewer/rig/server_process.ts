import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** Starts a program and waits for a line of `stream` that matches `ready`. */
export async function startProcess(program, args, stream, ready) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(child, "exit");
  child.stderr.pipe(process.stderr, { end: false });
  const stop = async (signal = "SIGKILL") => {
    child.kill(signal);
    await exited;
  };
  for await (const line of createInterface(child[stream])) {
    const match = ready.exec(line);
    if (match) return { match, stop, signal: (name) => child.kill(name) };
  }
  throw new Error(`${program} ended before it was ready`);
}

/** The real server, on free ports of loopback. */
export async function startServer(...flags) {
  const args = [
    "--grpc-listen=127.0.0.1:0",
    "--http-listen=127.0.0.1:0",
    "--devices=cpu",
    ...flags,
  ];
  const ready = /^ready .*grpc=(\S+).*http=(\S+)/;
  const { match, ...control } = await startProcess("server/mandel-server", args, "stdout", ready);
  return { url: `http://${match[2]}/`, grpc: match[1], ...control };
}
