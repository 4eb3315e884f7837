// A safetensors file is the header's length in 8 bytes, a JSON header, and the tensors' bytes.

/** The file's f32 tensors, each as `{ name, shape, values }`. */
export function readTensors(file) {
  const start = 8 + Number(file.readBigUInt64LE(0));
  const entries = Object.entries(JSON.parse(file.subarray(8, start))).filter(([, { dtype }]) => dtype === "F32");
  return entries.map(([name, { shape, data_offsets }]) => {
    const bytes = new Uint8Array(file.subarray(...data_offsets.map((offset) => start + offset)));
    return { name, shape, values: new Float32Array(bytes.buffer) };
  });
}

/** Takes the bits of f16 values in a `Uint16Array`. */
export function writeTensors(tensors) {
  const types = { Float32Array: "F32", Uint16Array: "F16", Uint8Array: "U8" };
  const header = {};
  let offset = 0;
  for (const { name, shape, values } of tensors) {
    header[name] = { dtype: types[values.constructor.name], shape, data_offsets: [offset, offset + values.byteLength] };
    offset += values.byteLength;
  }
  const json = Buffer.from(JSON.stringify(header));
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(json.length));
  return Buffer.concat([length, json, ...tensors.map(({ values }) => Buffer.from(values.buffer))]);
}
