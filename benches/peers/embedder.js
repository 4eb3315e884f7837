// A network on onnxruntime-web, on one thread. Works in a page and in a worker.
const MEAN = [0.485, 0.456, 0.406];
const DEVIATION = [0.229, 0.224, 0.225];

export async function loadEmbedder(model = "/network.onnx", side = 224) {
  const ort = await import(new URL("/node_modules/onnxruntime-web/dist/ort.wasm.min.mjs", import.meta.url));
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(new URL(model, import.meta.url).href);
  const context = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
  return {
    input(picture) {
      context.drawImage(picture, 0, 0, side, side);
      const { data } = context.getImageData(0, 0, side, side);
      const planes = new Float32Array(3 * side * side);
      for (let channel = 0; channel < 3; channel++) {
        for (let pixel = 0; pixel < side * side; pixel++) {
          planes[channel * side * side + pixel] =
            (data[4 * pixel + channel] / 255 - MEAN[channel]) / DEVIATION[channel];
        }
      }
      return new ort.Tensor("float32", planes, [1, 3, side, side]);
    },
    run: async (picture) => Object.values(await session.run({ picture }))[0].data,
  };
}
