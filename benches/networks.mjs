// Both networks beside onnxruntime-web, on one thread each.
import { figure, inBrowser, interleaved, printTable, times } from "./measure.mjs";
import { deepNetwork, PRECISIONS } from "./peers/deep-network.mjs";
import { servePeers } from "./peers/server.mjs";

/** Runs in the page, and gives each engine's cosine with the first peer. Ours come first: with relaxed SIMD, and without. */
async function loadEngines({ weights, kind, side, models }) {
  const file = async (name) => (await fetch(`/www/generated/${name}`)).bytes();
  const patches = await (await fetch("/www/generated/relaxed.json")).json();
  window.engines = [];
  let png;
  for (const patched of [patches, []]) {
    const [core, module] = [
      await import(`/www/generated/lookalike.js?${patched.length}`),
      await file("lookalike_bg.wasm"),
    ];
    for (const { bytes, offset } of patched) module.set(bytes, offset);
    await core.default({ module_or_path: module });
    const [runner, pixels] = [new core.Runner(), core.Pixels.scene(1, side, side)];
    runner.load(weights, await file(`${weights}.safetensors`));
    engines.push(() => new Int8Array(runner.describe(pixels, [kind]).buffer));
    png = pixels.png();
  }
  for (const model of models) {
    const embedder = await (await import("/benches/peers/embedder.js")).loadEmbedder(model, side);
    const tensor = embedder.input(await createImageBitmap(new Blob([png])));
    engines.push(() => embedder.run(tensor));
  }
  const exact = await engines[2]();
  const cosines = [];
  for (const engine of engines) {
    const values = await engine();
    const dot = exact.reduce((sum, value, place) => sum + value * values[place], 0);
    cosines.push(dot / Math.hypot(...values) / Math.hypot(...exact));
  }
  return cosines;
}

/** Runs in the page for about half a second. */
async function timeEngine(engine) {
  const start = performance.now();
  let runs = 0;
  for (; performance.now() - start < 500; runs++) await engines[engine]();
  return (performance.now() - start) / runs;
}

export async function networks({ repeats }) {
  const deepModels = {};
  for (const name of PRECISIONS)
    deepModels[`/deep-${name}.onnx`] = ["application/octet-stream", await deepNetwork(name)];
  const cases = [
    {
      title: "Small network",
      weights: "network",
      kind: "Network",
      side: 224,
      models: ["/network.onnx"],
      peers: ["f32"],
    },
    {
      title: "Deep network",
      weights: "deep",
      kind: "Deep",
      side: 168,
      models: Object.keys(deepModels),
      peers: PRECISIONS,
    },
  ];
  const server = await servePeers(deepModels);
  const rows = [];
  for (const one of cases) {
    await inBrowser(`${server.url}blank.html`, async (page) => {
      const cosines = await page.evaluate(loadEngines, one);
      if (!(cosines[0] > 0.98)) throw new Error(`The networks disagree: cosine ${cosines[0]}`);
      const took = await interleaved(
        repeats + 2,
        cosines.map((_, engine) => () => page.evaluate(timeEngine, engine)),
      );
      const names = [
        "Lookalike",
        "Lookalike without relaxed SIMD",
        ...one.peers.map((peer) => `onnxruntime-web, ${peer}`),
      ];
      const fastestPeer = Math.min(...took.slice(2));
      rows.push(
        ...names.map((name, at) => [
          one.title,
          name,
          figure(took[at]),
          times(fastestPeer / took[at]),
          cosines[at].toFixed(4),
        ]),
      );
    });
  }
  await server.close();
  printTable(
    "One picture, one thread",
    ["Network", "Engine", "Time (ms)", "Beside the fastest peer", "Cosine with f32"],
    rows,
  );
}
