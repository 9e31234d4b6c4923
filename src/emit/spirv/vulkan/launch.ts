// How a shader learns where it stands in the launch.
import * as nc from "../../../dialects/nc/index.ts";
import type { Op } from "../../../ir/handles.ts";
import { i1, i32, vectorType } from "../../../ir/types.ts";
import { DEFAULT_WORKGROUP_SIZE, WORKGROUP_SIZE_IDS } from "../../../target/reflection.ts";
import type { Body } from "../body.ts";
import type { Module } from "../module.ts";
import { BuiltIn, Capability, Decoration, Opcode } from "../numbers.ts";
import { BuiltIns, COMMON_BUILT_INS } from "../workgroup.ts";

const TRIPLE = vectorType([3], i32);

/** A word that the host may set when it creates a pipeline. */
export function specializationConstant(module: Module, constantId: number, fallback: number): number {
  const id = module.constants.distinct(Opcode.SpecConstant, module.types.id(i32), [fallback]);
  module.decorate(id, Decoration.SpecId, constantId);
  return id;
}

export class Launch {
  readonly builtIns: BuiltIns;
  readonly defaultSize: readonly number[];
  /** The specialization constants, if some kernel leaves its size open. */
  private readonly openSize: readonly number[] | undefined;

  constructor(
    private readonly module: Module,
    kernels: readonly Op[],
  ) {
    this.builtIns = new BuiltIns(module);
    const sizes = kernels.map((kernel) => module.ir.attrs(kernel).ints(nc.WORKGROUP_SIZE));
    // The built-in overrides every kernel's own size, so it starts as a size that one of them needs.
    this.defaultSize = sizes.find(Boolean) ?? DEFAULT_WORKGROUP_SIZE;
    this.openSize = sizes.includes(undefined) ? this.declareSize() : undefined;
  }

  private declareSize(): number[] {
    const { module } = this;
    const size = WORKGROUP_SIZE_IDS.map((id, axis) => specializationConstant(module, id, this.defaultSize[axis]));
    const whole = module.constants.computed(Opcode.SpecConstantComposite, module.types.id(TRIPLE), size);
    module.decorate(whole, Decoration.BuiltIn, BuiltIn.WorkgroupSize);
    module.name(whole, "workgroup_size");
    return size;
  }

  /** The answer to a query of `nc.work_item`, as an i32. */
  ask(body: Body, query: string, axis: number): number {
    const { module } = this;
    if (query === "global_offset") return body.constants.word(0);
    if (query === "local_size") return this.localSize(body, axis);
    if (query === "global_size")
      return body.emit(Opcode.IMul, i32, this.ask(body, "group_count", axis), this.localSize(body, axis));
    if (query === "dimensions") return this.dimensions(body);
    if (!query.startsWith("subgroup")) return this.builtIns.read(body, COMMON_BUILT_INS[query], TRIPLE, axis);
    module.require(Capability.GroupNonUniform);
    return this.builtIns.read(body, COMMON_BUILT_INS[query] ?? BuiltIn.SubgroupSize, i32, axis);
  }

  private localSize(body: Body, axis: number): number {
    const fixed = body.ir.attrs(body.func).ints(nc.WORKGROUP_SIZE);
    if (fixed) return body.constants.word(fixed[axis]);
    return (
      this.openSize?.[axis] ?? this.module.fail("only a kernel knows the size of its workgroup; pass it as a parameter")
    );
  }

  /** A dispatch always has three, so those at the end that hold one invocation do not count. */
  private dimensions(body: Body): number {
    const one = body.constants.word(1);
    return [1, 2].reduce((count, axis) => {
      const spans = body.emit(Opcode.UGreaterThan, i1, this.ask(body, "global_size", axis), one);
      return body.emit(Opcode.Select, i32, spans, body.constants.word(axis + 1), count);
    }, one);
  }
}
