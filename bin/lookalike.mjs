#!/usr/bin/env node
// Serves the built app to this computer. A browser keeps a library for each address, so the port never changes by itself.
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import sirv from "sirv";

const USUAL_PORT = "4173";
const USAGE = `Usage: lookalike [--port ${USUAL_PORT}]
Serves Lookalike at http://localhost:${USUAL_PORT}/. Each port has a library of its own.`;

function stop(message) {
  console.error(message);
  process.exit(1);
}

function readOptions() {
  const options = { port: { type: "string", default: USUAL_PORT }, help: { type: "boolean", short: "h" } };
  try {
    return parseArgs({ options }).values;
  } catch (error) {
    return stop(`${error.message}\n${USAGE}`);
  }
}

const { port, help } = readOptions();
const [address, site] = [`http://localhost:${port}/`, fileURLToPath(new URL("../dist/", import.meta.url))];
if (help) console.log(USAGE);
else if (!/^[1-9]\d*$/.test(port) || Number(port) > 65_535) stop(`The port must be from 1 to 65535, not ${port}.`);
else {
  createServer(sirv(site, { dev: true, etag: true }))
    .on("error", ({ code, message }) =>
      stop(
        code === "EADDRINUSE"
          ? `Port ${port} is in use. If Lookalike is running already, open ${address}. Otherwise stop the other program, or pass --port for a separate library.`
          : `Lookalike cannot listen on port ${port}: ${message}`,
      ),
    )
    .listen(Number(port), "localhost", () => {
      console.log(`Lookalike is at ${address}\nPress Ctrl+C to stop. ${site}lookalike.html works without a server.`);
    });
}
