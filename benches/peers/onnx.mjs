// Writing an ONNX model, with the schema that onnxruntime-web ships.
import { createRequire } from "node:module";
import { join } from "node:path";
import { root } from "../../scripts/shell.mjs";

const schema = join(root, "node_modules/onnxruntime-web/lib/onnxjs/ort-schema/protobuf/onnx.js");
const { onnx } = createRequire(import.meta.url)(schema);
const TYPES = { Float32Array: 1, Uint8Array: 2, Int8Array: 3, BigInt64Array: 7 };

export class Graph {
  node = [];
  initializer = [];

  constant(values, dims) {
    const name = `constant${this.initializer.length}`;
    this.initializer.push({
      name,
      dims,
      dataType: TYPES[values.constructor.name],
      rawData: Buffer.from(values.buffer),
    });
    return name;
  }

  apply(opType, input, attribute = [], domain = "") {
    this.node.push({ opType, input, attribute, domain, output: [`value${this.node.length}`] });
    return this.node.at(-1).output[0];
  }

  /** The model from the input `picture`, which is `side` pixels square, to the latest value. */
  finish(side, outputShape) {
    const described = (name, shape) => ({
      name,
      type: { tensorType: { elemType: TYPES.Float32Array, shape: { dim: shape.map((dimValue) => ({ dimValue })) } } },
    });
    const graph = {
      name: "peer",
      node: this.node,
      initializer: this.initializer,
      input: [described("picture", [1, 3, side, side])],
      output: [described(this.node.at(-1).output[0], outputShape)],
    };
    const opsetImport = [{ version: 17 }, { domain: "com.microsoft", version: 1 }];
    return onnx.ModelProto.encode({ irVersion: 8, opsetImport, graph }).finish();
  }
}
