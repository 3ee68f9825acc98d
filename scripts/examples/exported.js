// A folder from `kwet export`, for any game: its indices by name, and its network. This runs in a browser too.

import { InferenceSession, Tensor } from "onnxruntime-web";

/**
 * @typedef {{ name: string, size: number, stride: number }} Axis
 * @typedef {{ size: number, blocks: { name: string, offset: number, axes: Axis[] }[] }} Space
 * @typedef {{ phase: number, rows: Space, kinds: Space }} Head
 * @typedef {object} Manifest
 * @property {string} layout
 * @property {Record<string, string>} options
 * @property {Space} features
 * @property {{ play: Head, setup?: Head }} heads
 * @typedef {{ manifest: Manifest, session: InferenceSession }} Model
 */

/**
 * @param {(name: string) => Promise<Uint8Array>} read gives the bytes of one of the folder's files
 * @returns {Promise<Model>}
 */
export async function load(read) {
  const manifest = JSON.parse(new TextDecoder().decode(await read("manifest.json")));
  return { manifest, session: await InferenceSession.create(await read("model.onnx")) };
}

/**
 * The index in the block `name` that has these values on its axes.
 * @param {Space} space
 * @param {string} name
 * @param {Record<string, number | boolean>} values
 */
export function index(space, name, values = {}) {
  const block = space.blocks.find((one) => one.name === name);
  if (!block) throw new Error(`the manifest has no block ${name}`);
  return block.axes.reduce((sum, axis) => {
    const value = Number(values[axis.name]);
    if (!(value >= 0 && value < axis.size)) throw new Error(`${axis.name} of ${name} cannot be ${value}`);
    return sum + value * axis.stride;
  }, block.offset);
}

/**
 * Runs the network on one position.
 * @param {Model} model
 * @param {number[]} features the indices that apply, each as often as it does
 * @param {number[][]} codes `from`, `to` and `kind` for each action
 * @param {number} phase
 */
export async function run({ manifest, session }, features, codes, phase) {
  const counts = new Float32Array(manifest.features.size);
  for (const feature of features) counts[feature] = (counts[feature] ?? 0) + 1;
  const outputs = await session.run({
    features: new Tensor(counts, [1, counts.length]),
    actions: new Tensor(Int32Array.from(codes.flat()), [1, codes.length, 3]),
    phase: new Tensor(Int32Array.of(phase), [1]),
  });
  const numbers = (/** @type {string} */ name) =>
    Array.from(/** @type {Float32Array} */ (outputs[name]?.data));
  return { wdl: numbers("wdl"), logits: numbers("logits") };
}
