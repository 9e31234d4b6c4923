// Splits the structs, arrays and vectors that a target lacks into their scalars.
//
// Shader targets keep none. OpenCL keeps those whose scalars it has, except in an op that has no form for them: there
// the value is taken apart, and the result is put together again.

import * as arith from "../../dialects/arith/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as math from "../../dialects/math/index.ts";
import * as nc from "../../dialects/nc/index.ts";
import * as vector from "../../dialects/vector/index.ts";
import { dataLayoutOf } from "../../ir/data-layout.ts";
import { mayHoldType } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { type OpDef, Trait } from "../../ir/op-def.ts";
import { i1, scalarOf, type Type } from "../../ir/types.ts";
import { type Conversion, type Converter, convertTypes, type Parts } from "../../rewrite/convert.ts";
import { INTRINSICS } from "../../target/intrinsics.ts";
import type { Target } from "../../target/target.ts";
import { definePass, targetOption } from "../pass.ts";
import { AGGREGATE_SPLITTINGS } from "./aggregates.ts";
import { isComposite, type Legality, legalityOf } from "./legality.ts";
import { checkSplittable, Scalars, type Splitting } from "./scalars.ts";
import { scalarTypes } from "./shapes.ts";
import { laneWise, sourceOfIndex, VECTOR_SPLITTINGS } from "./vectors.ts";

export const splitComposites = definePass({
  name: "split-composites",
  summary: "Splits the aggregates and vectors that the target lacks into their scalars",
  options: { target: targetOption },
  run({ ir, root }, { target }) {
    if (!mayHoldType(ir, root, isComposite)) return;
    const legality = legalityOf(target, dataLayoutOf(ir, root));
    // A global's initializer is data, and stays as it is.
    const visit = (op: Op): "skip" | undefined => {
      if (!ir.def(op).has(Trait.Function)) return undefined;
      new Splitter(ir, target, legality).run(op);
      return "skip";
    };
    if (!visit(root)) ir.walk(root, visit);
  },
});

/** Ops that SPIR-V has for vectors of numbers, beside the float functions that are intrinsics. */
const VECTOR_FORMS = new Set<OpDef>([
  ...[arith.addi, arith.subi, arith.muli, arith.divui, arith.divsi, arith.remui, arith.remsi],
  ...[arith.shli, arith.shrui, arith.shrsi, arith.minui, arith.minsi, arith.maxui, arith.maxsi],
  ...[arith.addf, arith.subf, arith.mulf, arith.divf, arith.negf, arith.extf, arith.truncf],
  ...[arith.sitofp, arith.uitofp, arith.fptosi, arith.fptoui, arith.extui, arith.extsi, arith.trunci, arith.bitcast],
  ...[arith.cmpi, arith.cmpf, math.ctlz, math.cttz, math.ctpop, math.absi, math.fma],
]);
/** And those that it has for vectors of i1 too. */
const LOGIC_FORMS = new Set<OpDef>([arith.andi, arith.ori, arith.xori, arith.select, llvm.freeze]);

const ALSO_LANE_WISE = new Set<OpDef>([
  llvm.getelementptr,
  llvm.ptrtoint,
  llvm.inttoptr,
  llvm.addrspacecast,
  llvm.icmp,
  nc.subgroup,
  vector.fma,
]);
const isLaneWise = (def: OpDef): boolean => def.has(Trait.Elementwise) || ALSO_LANE_WISE.has(def);

class Splitter implements Conversion {
  private scalars: Scalars | undefined = undefined;
  /** Casts to `index` that served as positions, which no later pass expects. */
  private readonly indexCasts: Op[] = [];

  constructor(
    private readonly ir: Ir,
    private readonly target: Target,
    private readonly legality: Legality,
  ) {}

  run(func: Op): void {
    convertTypes(this.ir, func, this);
    for (const cast of this.indexCasts) if (!this.ir.isUsed(cast)) this.ir.erase(cast);
  }

  parts(type: Type, op: Op): readonly Type[] | undefined {
    if (!isComposite(type) || this.legality.holds(type)) return undefined;
    checkSplittable(this.ir, op, type);
    return scalarTypes(type);
  }

  also(op: Op): boolean {
    const def = this.ir.def(op);
    if (def === arith.indexCast || def === arith.indexCastui) this.indexCasts.push(op);
    return this.target.addressing === "physical" && this.lacksForm(op, def);
  }

  lower(op: Op, converter: Converter): readonly Parts[] | undefined {
    const { ir } = this;
    const splitting = this.splittingOf(op);
    if (!splitting) return undefined;
    this.scalars ??= new Scalars(converter, dataLayoutOf(ir, op));
    const { scalars } = this;
    return splitting(op, scalars).map((result, i) => scalars.result(op, i, result));
  }

  private splittingOf(op: Op): Splitting | undefined {
    const def = this.ir.def(op);
    const special = AGGREGATE_SPLITTINGS.get(def) ?? VECTOR_SPLITTINGS.get(def);
    return special ?? (isLaneWise(def) && this.ir.resultType(op).kind === "vector" ? laneWise : undefined);
  }

  private hasOddPosition(op: Op): boolean {
    const { ir, legality } = this;
    return vector
      .positionOf(ir, op)
      .some((at) => (typeof at === "number" ? at < 0 : !legality.stores(ir.type(sourceOfIndex(ir, at.dynamic)))));
  }

  /** For an op whose types are all legal. */
  private lacksForm(op: Op, def: OpDef): boolean {
    const { ir, legality } = this;
    if (def === llvm.load || def === llvm.store) {
      return isComposite(llvm.accessedType(ir, op)) && !legality.stores(llvm.accessedType(ir, op));
    }
    if (def === llvm.bitcast || def === vector.bitcast) {
      return !legality.stores(ir.operandType(op, 0)) || !legality.stores(ir.resultType(op));
    }
    if (def === vector.extract || def === vector.insert) return this.hasOddPosition(op);
    if (def.dialect === "vector" && VECTOR_SPLITTINGS.has(def)) {
      return def !== vector.shuffle && def !== vector.broadcast && def !== vector.fromElements;
    }
    if (!isLaneWise(def) || ir.resultType(op).kind !== "vector" || LOGIC_FORMS.has(def)) return false;
    const isComparison = def === arith.cmpi || def === arith.cmpf;
    if (scalarOf(ir.operandType(op, 0)) === i1 || (scalarOf(ir.resultType(op)) === i1 && !isComparison)) return true;
    return !VECTOR_FORMS.has(def) && !INTRINSICS[def.name]?.opencl;
  }
}
