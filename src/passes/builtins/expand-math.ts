// Builds the float functions that a target lacks, or computes too loosely, from arithmetic. The formulas are in `formulas/`.
//
// Exact functions of an emulated format are left to `emulate-floats`.
import * as arith from "../../dialects/arith/index.ts";
import { Build } from "../../dialects/build.ts";
import * as math from "../../dialects/math/index.ts";
import { type Dict, noAttrs } from "../../ir/dict.ts";
import { foldConstants } from "../../ir/fold.ts";
import type { Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import type { OpDef } from "../../ir/op-def.ts";
import { f32, f64, i32, scalarOf, type Type } from "../../ir/types.ts";
import { Helpers } from "../../rewrite/helpers.ts";
import { INTRINSICS } from "../../target/intrinsics.ts";
import type { Target } from "../../target/target.ts";
import { definePass, targetOption } from "../pass.ts";
import * as exact from "./formulas/exact.ts";
import * as exponential from "./formulas/exponential.ts";
import * as special from "./formulas/special.ts";
import * as trigonometric from "./formulas/trigonometric.ts";
import { laneByLane, Term } from "./term.ts";

type Formula = (...operands: Term[]) => Term;

const EXACT = new Map<OpDef, Formula>([
  [math.isnan, exact.isNan],
  [math.isinf, exact.isInfinite],
  [math.isfinite, exact.isFiniteNumber],
  [math.isnormal, exact.isNormal],
  [math.copysign, exact.copySign],
  [math.round, exact.round],
  [math.clampf, exact.clamp],
  [arith.minnumf, exact.minNum],
  [arith.maxnumf, exact.maxNum],
  [arith.minimumf, exact.minimum],
  [arith.maximumf, exact.maximum],
]);

const ELEMENTARY = new Map<OpDef, Formula>([
  [math.rsqrt, (x) => x.like(1).div(x.sqrt())],
  [math.cbrt, exponential.cbrt],
  [math.exp, (x) => exponential.exp(x)],
  [math.exp2, exponential.exp2],
  [math.expm1, exponential.expm1],
  [math.log, exponential.log],
  [math.log2, exponential.log2],
  [math.log10, exponential.log10],
  [math.log1p, exponential.log1p],
  [math.powf, exponential.pow],
  [math.fpowi, exponential.powInteger],
  [math.sinh, exponential.sinh],
  [math.cosh, exponential.cosh],
  [math.tanh, exponential.tanh],
  [math.asinh, exponential.asinh],
  [math.acosh, exponential.acosh],
  [math.atanh, exponential.atanh],
  [math.sin, trigonometric.sin],
  [math.cos, trigonometric.cos],
  [math.tan, trigonometric.tan],
  [math.asin, trigonometric.asin],
  [math.acos, trigonometric.acos],
  [math.atan, trigonometric.atan],
  [math.atan2, trigonometric.atan2],
  [math.erf, special.erf],
  [math.erfc, special.erfc],
]);

export const expandMath = definePass({
  name: "expand-math",
  summary: "Builds the math functions that the target lacks from those that it has",
  options: { target: targetOption },
  approximates: (ir) => ir.holds((op) => ir.def(op) === math.sincos || ELEMENTARY.has(ir.def(op))),
  run({ ir, root }, { target }) {
    const b = new Expanding(ir, target, new Helpers(ir));
    const pending = ir.opsOfKind(root, (def) => def === math.sincos || EXACT.has(def) || ELEMENTARY.has(def));
    for (const op of pending) {
      if (ir.def(op) !== math.sincos && !b.formulaFor(ir.def(op), ir.operands(op), ir.attrs(op))) continue;
      const { scalar, width } = new Term(b, ir.operand(op, 0));
      if (width > 64) ir.fail(op, `'${ir.def(op).name}' cannot be computed in '${scalar}'; use f64`);
      const defs = ir.def(op) === math.sincos ? [math.sin, math.cos] : [ir.def(op)];
      ir.replaceOp(
        op,
        defs.map((def) => b.before(op).value(def, ir.operands(op), ir.resultType(op), ir.attrs(op))),
      );
    }
  },
});

/** A builder that makes a call of a formula in place of each op that needs one, so that formulas can use one another. */
class Expanding extends Build {
  constructor(
    ir: Ir,
    private readonly target: Target,
    private readonly helpers: Helpers,
  ) {
    super(ir);
  }

  formulaFor(def: OpDef, operands: readonly Value[], attrs: Dict): Formula | undefined {
    const formula = EXACT.get(def) ?? ELEMENTARY.get(def);
    if (!formula) return undefined;
    const scalar = scalarOf(this.ir.type(operands[0]));
    if (!this.target.floatFormats.includes(String(scalar))) return EXACT.has(def) ? undefined : formula;
    return this.hasFunction(def, operands, attrs) ? undefined : formula;
  }

  private hasFunction(def: OpDef, operands: readonly Value[], attrs: Dict): boolean {
    const { name } = this.target;
    const intrinsic = INTRINSICS[def.name];
    if (name === "opencl" || name === "pisa")
      return !!intrinsic?.opencl && (def !== math.fpowi || scalarOf(this.ir.type(operands[1])) === i32);
    if (!intrinsic?.[name]) return false;
    if (intrinsic.onlyWith === "afn" && this.ir.type(operands[0]) === f64) return false;
    return !intrinsic.onlyWith || attrs.flag("fastmath", intrinsic.onlyWith);
  }

  override value(def: OpDef, operands: readonly Value[], type?: Type, attrs: Dict = noAttrs): Value {
    const { ir } = this;
    const formula = this.formulaFor(def, operands, attrs);
    if (!formula) return super.value(def, operands, type, attrs);
    const resultType = type ?? ir.type(operands[0]);
    const folded = foldConstants(ir, def, operands, resultType, attrs);
    if (folded) return this.constant(folded, resultType);
    const terms = operands.map((operand) => new Term(this, operand));
    // The masks of a classification are worth more inline, where they are shared and folded.
    if (resultType !== terms[0].type) return formula(...terms).value;
    return (this.shortcut(def, terms, attrs) ?? this.callFormula(def, formula, terms)).value;
  }

  private shortcut(def: OpDef, terms: readonly Term[], attrs: Dict): Term | undefined {
    const [x, y] = terms;
    const again = (operands: readonly Term[]): Term => {
      const values = operands.map((operand) => operand.value);
      return x.with(this.value(def, values, operands[0].type, attrs));
    };
    if (EXACT.has(def)) return undefined;
    if (x.isVector) return laneByLane(terms, (...lanes) => again(lanes));
    if (x.width < 32) return again(terms.map((term) => (term.isFloat ? term.to(f32) : term))).to(x.scalar);
    const isSquare =
      (def === math.powf || def === math.fpowi) && this.ir.constant(y.value) === this.ir.constant(y.like(2).value);
    return isSquare ? x.mul(x) : undefined;
  }

  private callFormula(def: OpDef, formula: Formula, terms: readonly Term[]): Term {
    const types = new Set(terms.map((term) => String(term.type).replace(/vector<|>/g, "")));
    const name = [def.name.slice(def.dialect.length + 1), ...types].join("_");
    const operands = terms.map((term) => term.value);
    const [result] = this.helpers.call(this, name, operands, (plain, parameters) => {
      const inner = new Expanding(this.ir, this.target, this.helpers).at(plain.block, plain.next);
      inner.loc = plain.loc;
      for (const [i, parameter] of parameters.entries()) this.ir.names.set(parameter, "xyz"[i]);
      return [formula(...parameters.map((parameter) => new Term(inner, parameter))).value];
    });
    return terms[0].with(result);
  }
}
