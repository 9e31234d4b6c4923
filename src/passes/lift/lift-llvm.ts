// Brings every input to one form: func, cf, arith, math and vector, with the llvm dialect left for memory and aggregates.
//
// Most ops only change their name and flags, in place.
import { fastMath, overflow } from "../../dialects/arith/families.ts";
import * as arith from "../../dialects/arith/index.ts";
import type { Build } from "../../dialects/build.ts";
import * as cf from "../../dialects/cf/index.ts";
import * as func from "../../dialects/func/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as nc from "../../dialects/nc/index.ts";
import * as ub from "../../dialects/ub/index.ts";
import * as vector from "../../dialects/vector/index.ts";
import {
  type Attr,
  denseArrayAttr,
  scalarAttr,
  stringAttr,
  typeAttr,
  typeOfAttr,
  unitAttr,
} from "../../ir/attributes.ts";
import { denseAttr, splatAttr } from "../../ir/dense.ts";
import type { Enumeration } from "../../ir/dialect-attributes.ts";
import { type Dict, dict, noAttrs } from "../../ir/dict.ts";
import { isDeclaration, isKernel, signatureOf } from "../../ir/functions.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { type OpDef, Trait } from "../../ir/op-def.ts";
import { literalOf } from "../../ir/shapes.ts";
import { functionType, i64, scalarOf, type Type, type VectorType, widthOf, withScalar } from "../../ir/types.ts";
import type { Target } from "../../target/target.ts";
import { Expander } from "../builtins/expander.ts";
import { ALL_MEMORY, synchronize } from "../builtins/library/work-items.ts";
import { laneAt, Term } from "../builtins/term.ts";
import { definePass, targetOption } from "../pass.ts";
import { removeDeadSymbols } from "../simplify/symbol-dce.ts";
import { lowerStructured } from "./scf-to-cf.ts";
import { mayStop, returnAt } from "./traps.ts";
import { Refusals } from "./unsupported.ts";

export const liftLlvm = definePass({
  name: "lift-llvm",
  summary: "Turns llvm arithmetic, branches and functions into arith, math, vector, cf and func",
  options: { target: targetOption },
  run({ ir, root }, { target }) {
    const lifter = new Lifter(ir, ir.enclosing(root, Trait.SymbolTable) ?? root, target);
    for (const symbol of ir.def(root).has(Trait.Function) ? [root] : ir.ops(ir.body(root))) {
      if (ir.def(symbol).has(Trait.Function)) lifter.body(symbol);
      lifter.lift(symbol);
    }
    removeDeadSymbols(ir, root, (symbol) => ir.def(symbol).has(Trait.Function) && isDeclaration(ir, symbol));
  },
});

/** What all ops of one shape become. A constant keeps its attributes, which are no part of its shape. */
interface Renaming {
  readonly def: OpDef;
  readonly attrs: Dict | undefined;
  readonly shape: number;
}

class Lifter {
  private readonly expander: Expander;
  private readonly refusals: Refusals;
  private readonly renamings: (Renaming | undefined)[] = [];
  private readonly stops: Op[] = [];

  constructor(
    private readonly ir: Ir,
    table: Op,
    target: Target,
  ) {
    this.expander = new Expander(ir, target);
    this.refusals = new Refusals(ir, table, target);
  }

  body(func: Op): void {
    const { ir, stops } = this;
    ir.walk(func, this.visit);
    lowerStructured(ir, func);
    if (stops.length) returnAt(ir, func, stops.splice(0));
  }

  private readonly visit = (op: Op): void => {
    const { ir, renamings } = this;
    const shape = ir.notedShape(op);
    const known = shape < renamings.length ? renamings[shape] : undefined;
    if (known) {
      ir.setDef(op, known.def);
      if (known.attrs) ir.setAttrs(op, known.attrs);
      ir.noteShape(op, known.shape);
    } else if (mayStop(ir.def(op))) this.stops.push(op);
    else if (this.lift(op) && shape && !ir.regionCount(op)) {
      while (renamings.length < shape) renamings.push(undefined);
      renamings[shape] = {
        def: ir.def(op),
        attrs: literalOf(ir, op) ? undefined : ir.attrs(op),
        shape: ir.shapes.of(op),
      };
    }
  };

  /** True if all that came of it follows from the op's shape. */
  lift(op: Op): boolean {
    const { ir, expander } = this;
    if (expander.intrinsic(op)) return false;
    const def = ir.def(op);
    if (!def.meanings) this.refusals.check(op);
    const lifting = LIFTINGS.get(def);
    if (lifting) return lifting(expander.b, op) === true;
    if (def.spec.twin) rename(ir, op, def.spec.twin);
    // These two may be refused for where they stand.
    return !def.has(Trait.Call) && def !== llvm.addressof;
  }
}

/** Gives true where it would do the same to any op of that shape. */
type Lifting = (b: Build, op: Op) => unknown;

function sameFlags(family: Enumeration, flags: Attr | undefined): Attr | undefined {
  return flags?.kind === "enum" && flags.value ? family.of(...flags.keywords) : undefined;
}

/** The op becomes a `def`, with those of its attributes that a `def` has. */
function rename(ir: Ir, op: Op, def: OpDef): true {
  const old = ir.attrs(op);
  const attrs = old
    .with("overflowFlags", sameFlags(overflow, old.get("overflowFlags")))
    .with("fastmath", sameFlags(fastMath, old.get("fastmathFlags")))
    .filter((name) => def.attrs.has(name));
  ir.setDef(op, def);
  ir.setAttrs(op, attrs);
  return true;
}

const becomes =
  (def: OpDef): Lifting =>
  (b, op) =>
    rename(b.ir, op, def);
const erase: Lifting = (b, op) => b.ir.erase(op);
const isNumeric = (type: Type): boolean => widthOf(type) > 0;

/** What SPIR-V can say about a function, beyond func's own attributes. */
const KEPT =
  /^(nc\..*|gpu\.kernel|linkage|always_inline|work_group_size_hint|vec_type_hint|intel_reqd_sub_group_size)$/;

const liftFunction: Lifting = ({ ir }, op) => {
  const signature = signatureOf(ir, op);
  // Only OpenCL's printf gets this far, and func has no form for it.
  if (signature.kind === "llvm-function" && signature.variadic) return;
  const old = ir.attrs(op);
  const isDefined = !isDeclaration(ir, op);
  const isHidden = !isDefined || /^(private|internal)$/.test(old.keyword("linkage") ?? "");
  const isEntry = isKernel(ir, op) || old.has(nc.EXPORT);
  let attrs = old
    .filter((name) => func.func.attrs.has(name) || KEPT.test(name))
    .with("function_type", typeAttr(functionType(signature.inputs, signature.results)))
    .with(nc.WORKGROUP_SIZE, old.get(nc.WORKGROUP_SIZE) ?? old.get("reqd_work_group_size"));
  if (isKernel(ir, op) && isDefined) attrs = attrs.with("gpu.kernel", unitAttr);
  if (isHidden && (!isEntry || !isDefined)) attrs = attrs.with("sym_visibility", stringAttr("private"));
  ir.setDef(op, func.func);
  ir.setAttrs(op, attrs);
};

const liftCall: Lifting = ({ ir }, op) => {
  if (ir.attrs(op).has("var_callee_type")) return;
  if (ir.attrs(op).has("op_bundle_sizes")) ir.setOperands(op, llvm.unbundledOperands(ir, op));
  rename(ir, op, func.call);
};

function becomeConstant(ir: Ir, op: Op, value: Attr): void {
  ir.setDef(op, arith.constant);
  if (ir.attrs(op).value !== value || ir.attrs(op).size > 1) ir.setAttrs(op, noAttrs.with("value", value));
}

const liftConstant: Lifting = ({ ir }, op) => {
  const value = ir.attrs(op).value!;
  const type = ir.resultType(op);
  const isPlain = ir.attrs(op).size === 1;
  const fits = typeOfAttr(value) === type;
  if (isNumeric(type)) becomeConstant(ir, op, fits ? value : readAs(ir, op, value, type));
  return fits && isPlain;
};

/** An llvm constant may hold an attribute of another type than its own. */
function readAs(ir: Ir, op: Op, value: Attr, type: Type): Attr {
  const contents = llvm.attrContents(value, type) ?? ir.fail(op, `this constant cannot be read as '${type}'`);
  const lanes = type.kind === "vector" ? llvm.membersOf(contents) : [contents];
  const bits = lanes.map((lane) => (lane.kind === "scalar" ? lane.bits : ir.fail(op, "expected a number")));
  return type.kind === "vector" ? denseAttr(type, bits) : scalarAttr(type, bits[0]);
}

const liftZero: Lifting = ({ ir }, op) => {
  if (isNumeric(ir.resultType(op))) becomeConstant(ir, op, splatAttr(ir.resultType(op), 0));
};

const liftBitcast: Lifting = ({ ir }, op) => {
  const from = ir.operandType(op, 0);
  const to = ir.resultType(op);
  if (from === to) ir.replaceOp(op, ir.operands(op));
  return from !== to && withScalar(from, scalarOf(to)) === to && rename(ir, op, arith.bitcast);
};

/** Extracts or inserts. The core has no `index`, so a position that is not constant selects among the lanes. */
function laneAccess(def: OpDef, dynamic: (lanes: Term[], position: Term, inserted: Term) => Term): Lifting {
  return (b, op) => {
    const { ir } = b;
    const operands = ir.operands(op);
    const whole = operands[0];
    const position = operands.pop()!;
    const known = ir.constantBits(position);
    const term = (value: Value): Term => new Term(b, value, false);
    b.before(op);
    if (known === undefined)
      return ir.replaceOp(op, [dynamic(term(whole).lanes(), term(position), term(operands.at(-1)!)).value]);
    const lane = known < (ir.type(whole) as VectorType).length ? Number(known) : vector.POISON_LANE;
    ir.replaceOp(op, [b.value(def, operands.reverse(), ir.resultType(op), vector.positionAttrs([lane]))]);
  };
}

const liftShuffle: Lifting = ({ ir }, op) => {
  ir.setDef(op, vector.shuffle);
  ir.setAttrs(op, dict({ mask: denseArrayAttr(i64, ir.attrs(op).ints("mask")!) }));
};

function withLengthOperand(def: OpDef): Lifting {
  return (b, op) => {
    b.ir.setOperands(op, [...b.ir.operands(op), b.before(op).int(i64, llvm.transferLength(b.ir, op)!)]);
    rename(b.ir, op, def);
  };
}

const LIFTINGS = new Map<OpDef, Lifting>([
  [llvm.func, liftFunction],
  [llvm.call, liftCall],
  [llvm.returnOp, becomes(func.returnOp)],
  [llvm.br, becomes(cf.br)],
  [llvm.condBr, becomes(cf.condBr)],
  [llvm.switchOp, becomes(cf.switchOp)],
  [llvm.unreachable, becomes(ub.unreachable)],

  [llvm.constant, liftConstant],
  [llvm.zero, liftZero],
  [llvm.poison, becomes(ub.poison)],
  [llvm.icmp, ({ ir }, op) => isNumeric(ir.operandType(op, 0)) && rename(ir, op, arith.cmpi)],
  [llvm.bitcast, liftBitcast],
  [llvm.shufflevector, liftShuffle],
  [llvm.extractelement, laneAccess(vector.extract, laneAt)],
  [
    llvm.insertelement,
    laneAccess(vector.insert, (lanes, position, inserted) =>
      Term.vector(lanes.map((lane, i) => (i < 2 ** position.width ? lane.unless(position.eq(i), inserted) : lane))),
    ),
  ],

  [llvm.memcpyInline, withLengthOperand(llvm.memcpy)],
  [llvm.memsetInline, withLengthOperand(llvm.memset)],
  [
    llvm.fence,
    (b, op) => {
      synchronize(b.before(op), "invocation", ALL_MEMORY);
      b.ir.erase(op);
    },
  ],
  [llvm.global, ({ ir }, op) => ir.setAttr(op, "comdat", undefined)],

  ...[llvm.debugtrap, llvm.lifetimeStart, llvm.lifetimeEnd].map((def) => [def, erase] as const),
  ...[llvm.comdat, llvm.moduleFlags, llvm.linkerOptions].map((def) => [def, erase] as const),
]);
