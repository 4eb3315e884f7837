await import("./build.mjs");
await import("../bin/lookalike.mjs");
