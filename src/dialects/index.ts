// The dialects that narrowc knows.
import { type Dialect, plainDialect, Registry } from "../text/registry.ts";
import * as amdgpu from "./amdgpu/index.ts";
import * as arith from "./arith/index.ts";
import * as builtin from "./builtin/index.ts";
import * as cf from "./cf/index.ts";
import { dltiDialect } from "./dlti/dialect.ts";
import * as func from "./func/index.ts";
import * as gpu from "./gpu/index.ts";
import { llvmDialect } from "./llvm/dialect.ts";
import * as math from "./math/index.ts";
import * as memref from "./memref/index.ts";
import * as nc from "./nc/index.ts";
import * as scf from "./scf/index.ts";
import * as ub from "./ub/index.ts";
import * as vector from "./vector/index.ts";

const plain = { amdgpu, arith, builtin, cf, func, gpu, math, memref, nc, scf, ub, vector };

export const dialects: readonly Dialect[] = [
  ...Object.entries(plain).map(([name, exports]) => plainDialect(name, exports)),
  dltiDialect,
  llvmDialect,
];

export const registry = new Registry(dialects);
