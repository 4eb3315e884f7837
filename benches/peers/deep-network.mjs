// The deep network as an ONNX model, with the fused operators that onnxruntime's own optimiser for transformers gives.
import { resizedPositions } from "../../scripts/shrinking.mjs";
import { publishedTensors } from "../../scripts/weights.mjs";
import { Graph } from "./onnx.mjs";

const [WIDTH, TOKENS] = [384, 145];
const MICROSOFT = "com.microsoft";

/** Full precision, and 8 bits with signed and with unsigned weights, for which onnxruntime has different kernels. */
export const PRECISIONS = ["f32", "s8", "u8"];

export async function deepNetwork(precision) {
  const tensors = Object.fromEntries((await publishedTensors("deep")).map((tensor) => [tensor.name, tensor]));
  const graph = new Graph();
  const floats = (values, dims = [values.length]) => graph.constant(Float32Array.from(values), dims);
  const weight = (name) => floats(tensors[name].values, tensors[name].shape);
  const integers = (...values) => graph.constant(BigInt64Array.from(values, BigInt), [values.length]);
  const layerNorm = (input, name) =>
    graph.apply(
      "LayerNormalization",
      [input, weight(`${name}.weight`), weight(`${name}.bias`)],
      [{ name: "epsilon", type: 1, f: 1e-6 }],
    );

  /** A layer scale is folded into its layer. */
  function linear(input, layer, layerScale) {
    const { shape, values: rows } = tensors[`${layer}.weight`];
    const [depth, biases] = [shape[1], tensors[`${layer}.bias`].values];
    const width = biases.length;
    const gain = (column) => tensors[layerScale]?.values[column] ?? 1;
    const transposed = (Type, convert) =>
      Type.from({ length: rows.length }, (_, at) =>
        convert(rows[(at % width) * depth + Math.floor(at / width)], at % width),
      );
    const bias = floats(biases.map((value, column) => value * gain(column)));
    if (precision === "f32") {
      const weights = graph.constant(
        transposed(Float32Array, (value, column) => value * gain(column)),
        [depth, width],
      );
      return graph.apply("Add", [graph.apply("MatMul", [input, weights]), bias]);
    }
    const [Type, zero] = precision === "s8" ? [Int8Array, 0] : [Uint8Array, 128];
    const scales = biases.map(
      (_, column) => Math.max(...rows.slice(column * depth, (column + 1) * depth).map(Math.abs)) / 127,
    );
    const weights = graph.constant(
      transposed(Type, (value, column) => Math.round(value / scales[column]) + zero),
      [depth, width],
    );
    const zeros = graph.constant(new Type(width).fill(zero), [width]);
    const inputs = [input, weights, floats(scales.map((scale, column) => scale * gain(column))), zeros, bias];
    return graph.apply("DynamicQuantizeMatMul", inputs, [], MICROSOFT);
  }

  const projection = "embeddings.patch_embeddings.projection";
  const grid = graph.apply(
    "Conv",
    ["picture", weight(`${projection}.weight`), weight(`${projection}.bias`)],
    [{ name: "strides", type: 7, ints: [14, 14] }],
  );
  const patches = graph.apply(
    "Transpose",
    [graph.apply("Reshape", [grid, integers(1, WIDTH, TOKENS - 1)])],
    [{ name: "perm", type: 7, ints: [0, 2, 1] }],
  );
  const positions = floats(resizedPositions(tensors["embeddings.position_embeddings"]).values, [TOKENS, WIDTH]);
  let tokens = graph.apply("Add", [
    graph.apply("Concat", [weight("embeddings.cls_token"), patches], [{ name: "axis", type: 2, i: 1 }]),
    positions,
  ]);
  for (let block = 0; block < 12; block++) {
    const name = (layer) => `encoder.layer.${block}.${layer}`;
    const normalised = layerNorm(tokens, name("norm1"));
    const heads = ["query", "key", "value"].map((part) => linear(normalised, name(`attention.attention.${part}`)));
    const mixed = graph.apply("MultiHeadAttention", heads, [{ name: "num_heads", type: 2, i: 6 }], MICROSOFT);
    tokens = graph.apply("Add", [tokens, linear(mixed, name("attention.output.dense"), name("layer_scale1.lambda1"))]);
    const hidden = graph.apply("Gelu", [linear(layerNorm(tokens, name("norm2")), name("mlp.fc1"))], [], MICROSOFT);
    tokens = graph.apply("Add", [tokens, linear(hidden, name("mlp.fc2"), name("layer_scale2.lambda1"))]);
  }
  layerNorm(graph.apply("Slice", [tokens, integers(0), integers(1), integers(1)]), "layernorm");
  return graph.finish(168, [1, 1, WIDTH]);
}
