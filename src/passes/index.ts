// Every pass that the command line knows by name.
import { corePasses } from "./core.ts";
import { arithToAmdgpu } from "./floats/arith-to-amdgpu.ts";
import { emulateUnsupportedFloats } from "./floats/unsupported-floats.ts";
import { emulateWideInt, emulateWideMemref } from "./integers/wide-int.ts";
import type { Pass } from "./pass.ts";

/** These prepare IR for MLIR's own back ends. No target of ours needs them, so browser bundles go without. */
const forOtherBackEnds = [emulateUnsupportedFloats, arithToAmdgpu, emulateWideInt, emulateWideMemref];

export const passes = [...corePasses, ...forOtherBackEnds] as readonly Pass[];
