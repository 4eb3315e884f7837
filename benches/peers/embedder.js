// The network on onnxruntime-web, on one thread. Works in a page and in a worker.
const MEAN = [0.485, 0.456, 0.406];
const DEVIATION = [0.229, 0.224, 0.225];
const SIDE = 224;

export async function loadEmbedder() {
  const ort = await import(new URL("/node_modules/onnxruntime-web/dist/ort.wasm.min.mjs", import.meta.url));
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(new URL("/network.onnx", import.meta.url).href);
  const context = new OffscreenCanvas(SIDE, SIDE).getContext("2d", { willReadFrequently: true });
  return {
    input(picture) {
      context.drawImage(picture, 0, 0, SIDE, SIDE);
      const { data } = context.getImageData(0, 0, SIDE, SIDE);
      const planes = new Float32Array(3 * SIDE * SIDE);
      for (let channel = 0; channel < 3; channel++) {
        for (let pixel = 0; pixel < SIDE * SIDE; pixel++) {
          planes[channel * SIDE * SIDE + pixel] =
            (data[4 * pixel + channel] / 255 - MEAN[channel]) / DEVIATION[channel];
        }
      }
      return new ort.Tensor("float32", planes, [1, 3, SIDE, SIDE]);
    },
    run: async (picture) => Object.values(await session.run({ picture }))[0].data,
  };
}
