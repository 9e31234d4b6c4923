// The instructions for ops that concern other invocations: barriers, atomics and sub-group operations.
import type { Dict } from "../../ir/dict.ts";
import type { Op } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Type } from "../../ir/types.ts";
import type { Body, Writers } from "./body.ts";
import type { Module } from "./module.ts";
import {
  BuiltIn,
  Capability,
  Decoration,
  GroupOperation,
  MemorySemantics,
  Opcode,
  Scope,
  StorageClass,
} from "./numbers.ts";

/** The variables through which a module reads the launch. */
export class BuiltIns {
  private readonly variables = new Map<BuiltIn, number>();

  constructor(private readonly module: Module) {}

  /** An entry point may list more than it reads, so each lists all. */
  get interface(): number[] {
    return [...this.variables.values()];
  }

  /** Reads a scalar, or one dimension of a vector. */
  read(body: Body, builtIn: BuiltIn, type: Type, dimension: number): number {
    const variable = intern(this.variables, builtIn, () => this.declare(builtIn, type));
    const whole = body.emit(Opcode.Load, type, variable);
    return type.kind === "vector" ? body.emit(Opcode.CompositeExtract, type.element, whole, dimension) : whole;
  }

  private declare(builtIn: BuiltIn, type: Type): number {
    const { module } = this;
    const id = module.newId();
    module.globals.add(Opcode.Variable, module.types.pointer(StorageClass.Input, type).id, id, StorageClass.Input);
    module.decorate(id, Decoration.BuiltIn, builtIn);
    module.name(id, `__spirv_BuiltIn${BuiltIn[builtIn]}`);
    return id;
  }
}

/** By the query that each answers on both targets. */
export const COMMON_BUILT_INS: Readonly<Record<string, BuiltIn>> = {
  global_id: BuiltIn.GlobalInvocationId,
  local_id: BuiltIn.LocalInvocationId,
  group_id: BuiltIn.WorkgroupId,
  group_count: BuiltIn.NumWorkgroups,
  subgroup_id: BuiltIn.SubgroupId,
  subgroup_count: BuiltIn.NumSubgroups,
  subgroup_lane: BuiltIn.SubgroupLocalInvocationId,
};

/** By the kind of `nc.atomic`. */
export const ATOMIC_UPDATES: Readonly<Record<string, Opcode>> = {
  exchange: Opcode.AtomicExchange,
  add: Opcode.AtomicIAdd,
  sub: Opcode.AtomicISub,
  and: Opcode.AtomicAnd,
  or: Opcode.AtomicOr,
  xor: Opcode.AtomicXor,
  umin: Opcode.AtomicUMin,
  umax: Opcode.AtomicUMax,
  smin: Opcode.AtomicSMin,
  smax: Opcode.AtomicSMax,
};

function semanticsOf({ module, constants }: Body, attrs: Dict): number {
  const storage = module.isOpenCl ? MemorySemantics.CrossWorkgroupMemory : MemorySemantics.UniformMemory;
  const memory =
    (attrs.flag("memory", "workgroup") ? MemorySemantics.WorkgroupMemory : 0) |
    (attrs.flag("memory", "storage") ? storage : 0);
  const order = module.isOpenCl ? MemorySemantics.SequentiallyConsistent : MemorySemantics.AcquireRelease;
  return constants.word(memory && memory | order);
}

type Forms = readonly [vulkan: Opcode, openCl: Opcode];

const INTEGER_SUM: Forms = [Opcode.GroupNonUniformIAdd, Opcode.GroupIAdd];
const FLOAT_SUM: Forms = [Opcode.GroupNonUniformFAdd, Opcode.GroupFAdd];
const REDUCTIONS: Readonly<Record<string, Forms>> = {
  all: [Opcode.GroupNonUniformAll, Opcode.GroupAll],
  any: [Opcode.GroupNonUniformAny, Opcode.GroupAny],
  umin: [Opcode.GroupNonUniformUMin, Opcode.GroupUMin],
  umax: [Opcode.GroupNonUniformUMax, Opcode.GroupUMax],
  smin: [Opcode.GroupNonUniformSMin, Opcode.GroupSMin],
  smax: [Opcode.GroupNonUniformSMax, Opcode.GroupSMax],
  fmin: [Opcode.GroupNonUniformFMin, Opcode.GroupFMin],
  fmax: [Opcode.GroupNonUniformFMax, Opcode.GroupFMax],
};
const SCANS: Readonly<Record<string, GroupOperation>> = {
  inclusive_add: GroupOperation.InclusiveScan,
  exclusive_add: GroupOperation.ExclusiveScan,
};

function writeSubgroup(body: Body, op: Op): void {
  const { ir, module } = body;
  const kind = ir.attrs(op).keyword("kind")!;
  const scope = body.constants.word(Scope.Subgroup);
  const value = body.operand(op, 0);
  if (kind === "shuffle") {
    module.require(Capability.GroupNonUniformShuffle, 3);
    return void body.define(op, Opcode.GroupNonUniformShuffle, scope, value, body.operand(op, 1));
  }
  const isVote = kind === "all" || kind === "any";
  const forVulkan = isVote ? Capability.GroupNonUniformVote : Capability.GroupNonUniformArithmetic;
  module.require(module.isOpenCl ? Capability.Groups : forVulkan);
  const forms = REDUCTIONS[kind] ?? (ir.resultType(op).kind === "float" ? FLOAT_SUM : INTEGER_SUM);
  const opcode = forms[Number(module.isOpenCl)];
  if (isVote) body.define(op, opcode, scope, value);
  else body.define(op, opcode, scope, SCANS[kind] ?? GroupOperation.Reduce, value);
}

export const WORKGROUP_WRITERS: Writers = {
  "nc.work_item"(body, op) {
    const { ir } = body;
    const attrs = ir.attrs(op);
    body.bind(ir.result(op), body.workItem(attrs.keyword("query")!, attrs.int("dimension")!, ir.resultType(op)));
  },
  "nc.barrier"(body, op) {
    const attrs = body.ir.attrs(op);
    const scope = body.constants.word(attrs.has("subgroup") ? Scope.Subgroup : Scope.Workgroup);
    body.code.add(Opcode.ControlBarrier, scope, scope, semanticsOf(body, attrs));
  },
  "nc.fence"(body, op) {
    const attrs = body.ir.attrs(op);
    const scope = attrs.flag("memory", "storage") ? Scope.Device : Scope.Workgroup;
    if (attrs.find("memory", "enum")?.value)
      body.code.add(Opcode.MemoryBarrier, body.constants.word(scope), semanticsOf(body, attrs));
  },
  "nc.subgroup": writeSubgroup,
  "nc.uniform": (body, op) => body.bind(body.ir.result(op), body.operand(op, 0)),
};
