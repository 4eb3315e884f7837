// The small network as an ONNX model, for onnxruntime-web: full precision, and left to the runtime to fuse.
import { publishedTensors } from "../../scripts/weights.mjs";
import { Graph } from "./onnx.mjs";

const BLOCKS = ["0.0", "1.0", "1.1", "2.0", "2.1", "2.2", "3.0", "3.1", "4.0", "4.1", "4.2"];
const STRIDED = ["0.0", "1.0", "2.0", "4.0"];
/** Those whose input and output have the same shape. */
const RESIDUAL = ["1.1", "2.1", "2.2", "3.1", "4.1", "4.2"];

export async function smallNetwork() {
  const tensors = Object.fromEntries((await publishedTensors("network")).map((tensor) => [tensor.name, tensor]));
  const graph = new Graph();
  const weight = (name) => graph.constant(tensors[name].values, tensors[name].shape);
  const apply = graph.apply.bind(graph);
  const convolve = (input, layer, stride = 1) => {
    const [outputs, inputs, size] = tensors[`${layer}.weight`].shape;
    const bias = tensors[`${layer}.bias`] ? [weight(`${layer}.bias`)] : [];
    return apply(
      "Conv",
      [input, weight(`${layer}.weight`), ...bias],
      [
        { name: "strides", type: 7, ints: [stride, stride] },
        { name: "pads", type: 7, ints: Array(4).fill(size >> 1) },
        { name: "group", type: 2, i: inputs === 1 ? outputs : 1 },
      ],
    );
  };
  const normalised = (input, layer, norm, stride) =>
    apply("BatchNormalization", [
      convolve(input, layer, stride),
      ...["weight", "bias", "running_mean", "running_var"].map((part) => weight(`${norm}.${part}`)),
    ]);

  let value = apply("HardSwish", [normalised("picture", "conv_stem", "bn1", 2)]);
  for (const block of BLOCKS) {
    const [name, input, isFirst] = [(layer) => `blocks.${block}.${layer}`, value, block === "0.0"];
    const activation = block < "2" ? "Relu" : "HardSwish";
    if (!isFirst) value = apply(activation, [normalised(value, name("conv_pw"), name("bn1"))]);
    value = apply(activation, [
      normalised(value, name("conv_dw"), name(isFirst ? "bn1" : "bn2"), STRIDED.includes(block) ? 2 : 1),
    ]);
    if (tensors[name("se.conv_reduce.weight")]) {
      const squeezed = apply("Relu", [convolve(apply("GlobalAveragePool", [value]), name("se.conv_reduce"))]);
      value = apply("Mul", [
        value,
        apply("HardSigmoid", [convolve(squeezed, name("se.conv_expand"))], [{ name: "alpha", type: 1, f: 1 / 6 }]),
      ]);
    }
    value = normalised(value, name(isFirst ? "conv_pw" : "conv_pwl"), name(isFirst ? "bn2" : "bn3"));
    if (RESIDUAL.includes(block)) value = apply("Add", [value, input]);
  }
  value = apply("HardSwish", [normalised(value, "blocks.5.0.conv", "blocks.5.0.bn1")]);
  apply("HardSwish", [convolve(apply("GlobalAveragePool", [value]), "conv_head")]);
  return graph.finish(224, [1, 1024, 1, 1]);
}
