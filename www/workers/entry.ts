// The one script of every worker. Its first message says whether it is the engine or one of the pool.
import "./dispose.ts";
import { expose } from "comlink";
import { serveEngine } from "../engine/engine.ts";
import { initSync, logPanics } from "../generated/lookalike.js";
import { tasks } from "../tasks/tasks.ts";
import type { Start } from "./protocol.ts";

addEventListener(
  "message",
  ({ data: { role, module, port } }: MessageEvent<Start>) => {
    initSync({ module });
    logPanics();
    if (role === "engine") serveEngine(port);
    else expose(tasks, port);
  },
  { once: true },
);
