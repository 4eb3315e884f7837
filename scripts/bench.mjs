await import("./build.mjs");
await import("../benches/run.mjs");
