// What each software f64 op costs on WebGPU, beside native f32.
import { compile } from "narrowc";
import { kernel } from "narrowc/webgpu";
import { FLOAT_FUNCTIONS, FLOAT_OPS, nanoseconds, SIZES } from "./one-op.mjs";
import { inTurn, short, withWebGpu } from "./support.mjs";

export const title = "software f64 on WebGPU, beside native f32";
export const CASES = { ...FLOAT_OPS, ...FLOAT_FUNCTIONS };

export function run(cases) {
  return withWebGpu((device) => {
    const load = (text) => kernel(compile(text, { target: "wgsl", features: [] })).bind(undefined, device, SIZES);
    return inTurn(cases, async ([name, op]) => {
      const [single, double] = await inTurn(["f32", "f64"], (type) => nanoseconds(load, type, op));
      return [name, { "f32 ns": short(single), "software f64 ns": short(double), ratio: short(double / single) }];
    });
  });
}
