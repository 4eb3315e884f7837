// The same network as an ONNX model, for onnxruntime-web: full precision, and left to the runtime to fuse.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { root } from "../../scripts/shell.mjs";

const schema = join(root, "node_modules/onnxruntime-web/lib/onnxjs/ort-schema/protobuf/onnx.js");
const { onnx } = createRequire(import.meta.url)(schema);
const FLOAT = 1;
const BLOCKS = ["0.0", "1.0", "1.1", "2.0", "2.1", "2.2", "3.0", "3.1", "4.0", "4.1", "4.2"];
const STRIDED = ["0.0", "1.0", "2.0", "4.0"];
/** Those whose input and output have the same shape. */
const RESIDUAL = ["1.1", "2.1", "2.2", "3.1", "4.1", "4.2"];

export function onnxModel() {
  const file = readFileSync(join(root, ".tools/weights/model.safetensors"));
  const start = 8 + Number(file.readBigUInt64LE());
  const tensors = JSON.parse(file.subarray(8, start));
  const [node, initializer] = [[], []];

  const weight = (name) => {
    const { shape, data_offsets } = tensors[name];
    initializer.push({
      name,
      dims: shape,
      dataType: FLOAT,
      rawData: file.subarray(...data_offsets.map((offset) => start + offset)),
    });
    return name;
  };
  const apply = (opType, input, attribute = []) => {
    node.push({ opType, input, attribute, output: [`value${node.length}`] });
    return node.at(-1).output[0];
  };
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
  value = apply("HardSwish", [convolve(apply("GlobalAveragePool", [value]), "conv_head")]);

  const described = (name, shape) => ({
    name,
    type: { tensorType: { elemType: FLOAT, shape: { dim: shape.map((dimValue) => ({ dimValue })) } } },
  });
  const graph = {
    name: "mobilenetv3",
    node,
    initializer,
    input: [described("picture", [1, 3, 224, 224])],
    output: [described(value, [1, 1024, 1, 1])],
  };
  return onnx.ModelProto.encode({ irVersion: 8, opsetImport: [{ version: 14 }], graph }).finish();
}
