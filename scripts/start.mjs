await import("./build.mjs");
const { preview } = await import("vite");
(await preview()).printUrls();
console.log("  Or double-click dist/lookalike.html, which needs no server.");
