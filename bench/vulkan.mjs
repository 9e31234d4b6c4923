// What 64-bit ops cost on Vulkan with `--features none`, beside the device's own.
import { compile } from "narrowc";
import { openVulkan } from "narrowc/node";
import { FLOAT_OPS, nanoseconds, plain, SIZES } from "./one-op.mjs";
import { inTurn, short } from "./support.mjs";

export const title = "--features none, beside the device's own 64-bit ops";

const integer = (name) => [`i64 ${name}`, ["i64", plain(`arith.${name} %x, %y`)]];
const float = (name) => [`f64 ${name}`, ["f64", FLOAT_OPS[name]]];

export const CASES = Object.fromEntries([
  ...["addi", "muli", "divui", "maxsi"].map(integer),
  ...["add", "mul", "div", "sqrt"].map(float),
]);

const loader = (vulkan, features) => (text) => {
  const { code, reflection } = compile(text, { target: "vulkan", features });
  return (data, turns) => {
    const args = [
      { kind: "buffer", bytes: new Uint8Array(data.buffer) },
      { kind: "scalar", bytes: new Uint8Array(Uint32Array.of(turns).buffer) },
    ];
    return vulkan.launch(code, reflection.kernels[0], { ...SIZES, args });
  };
};

export async function run(cases) {
  const vulkan = await openVulkan();
  try {
    return await inTurn(cases, async ([name, [type, op]]) => {
      const [native, none] = await inTurn([vulkan.features, []], (features) =>
        nanoseconds(loader(vulkan, features), type, op),
      );
      return [name, { "native ns": short(native), "emulated ns": short(none), ratio: short(none / native) }];
    });
  } finally {
    vulkan.close();
  }
}
