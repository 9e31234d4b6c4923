// The ops of each dialect, by their names in camel case. Deriving the names spares a bundle a second copy of each.
import { floatPredicate, integerPredicate, roundingMode } from "../dialects/arith/index.ts";
import { registry } from "../dialects/index.ts";
import type { OpDef } from "../ir/op-def.ts";

type OpsOf<Exports> = { readonly [Name in keyof Exports as Exports[Name] extends OpDef ? Name : never]: OpDef };

function exportName({ name }: OpDef): string {
  if (name === "llvm.intr.trunc") return "ftrunc";
  return name
    .replace(/^\w+\.(intr\.(experimental\.)?|mlir\.)?/, "")
    .replace(/[._](\w)/g, (_, letter: string) => letter.toUpperCase())
    .replace(/^(for|if|return|switch|while|yield)$/, "$1Op");
}

function opsOf<Exports>(dialect: string): OpsOf<Exports> {
  return Object.fromEntries(registry.dialects.get(dialect)!.ops.map((def) => [exportName(def), def])) as OpsOf<Exports>;
}

export const arith = {
  floatPredicate,
  integerPredicate,
  roundingMode,
  ...opsOf<typeof import("../dialects/arith/index.ts")>("arith"),
};
export const cf = opsOf<typeof import("../dialects/cf/index.ts")>("cf");
export const func = opsOf<typeof import("../dialects/func/index.ts")>("func");
export const gpu = opsOf<typeof import("../dialects/gpu/index.ts")>("gpu");
export const llvm = opsOf<typeof import("../dialects/llvm/index.ts")>("llvm");
export const math = opsOf<typeof import("../dialects/math/index.ts")>("math");
export const memref = opsOf<typeof import("../dialects/memref/index.ts")>("memref");
export const nc = opsOf<typeof import("../dialects/nc/index.ts")>("nc");
export const scf = opsOf<typeof import("../dialects/scf/index.ts")>("scf");
export const ub = opsOf<typeof import("../dialects/ub/index.ts")>("ub");
export const vector = opsOf<typeof import("../dialects/vector/index.ts")>("vector");
