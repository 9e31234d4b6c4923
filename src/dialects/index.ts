// The dialects that narrowc knows. Declaring an op is all it takes to register it.
import "./amdgpu/index.ts";
import "./arith/index.ts";
import "./builtin/index.ts";
import "./cf/index.ts";
import "./func/index.ts";
import "./math/index.ts";
import "./memref/index.ts";
import "./nc/index.ts";
import "./scf/index.ts";
import "./ub/index.ts";
import "./vector/index.ts";
import { declaredOps } from "../ir/op-def.ts";
import { type Dialect, Registry } from "../text/registry.ts";
import { dltiDialect } from "./dlti/dialect.ts";
import { addressSpace } from "./gpu/index.ts";
import { llvmDialect } from "./llvm/dialect.ts";

const PLAIN = ["amdgpu", "arith", "builtin", "cf", "func", "math", "memref", "nc", "scf", "ub", "vector"];

export const dialects: readonly Dialect[] = [
  ...PLAIN.map((name) => ({ name, ops: declaredOps(name) })),
  { name: "gpu", ops: declaredOps("gpu"), enumerations: [addressSpace] },
  dltiDialect,
  llvmDialect,
];

export const registry = new Registry(dialects);
