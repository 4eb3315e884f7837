import { type Endpoint, wrap } from "comlink";
import type { Host } from "./protocol.ts";

/** The page, as a worker sees it. */
export const host = wrap<Host>(self as Endpoint);
