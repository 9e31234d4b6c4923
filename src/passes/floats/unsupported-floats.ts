// Does arithmetic on some float types in a wider one, as upstream's pass of the same name does.
import { fastMath } from "../../dialects/arith/families.ts";
import * as arith from "../../dialects/arith/index.ts";
import { Build } from "../../dialects/build.ts";
import * as vector from "../../dialects/vector/index.ts";
import { dict } from "../../ir/dict.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { OpDef } from "../../ir/op-def.ts";
import { type FloatType, f32, floatType, scalarOf, type Type, withScalar } from "../../ir/types.ts";
import { FLOAT_FORMATS } from "../../numeric/float-format.ts";
import { UsageError } from "../../support/diagnostic.ts";
import { definePass, type Option } from "../pass.ts";

function parseFloatType(text: string): FloatType {
  const format = FLOAT_FORMATS.find(({ name }) => name === text);
  if (!format) throw new UsageError(`'${text}' is not a float type, such as bf16 or f8E4M3FN`);
  return floatType(format);
}

const sourceTypes: Option<readonly FloatType[]> = {
  summary: "The types that have no arithmetic",
  fallback: [],
  parse: (text) => text.split(",").filter(Boolean).map(parseFloatType),
};
const targetType: Option<FloatType> = { summary: "The type to compute in", fallback: f32, parse: parseFloatType };

/** These only move or convert values. */
const KEPT = [
  arith.constant,
  arith.select,
  arith.bitcast,
  arith.extf,
  arith.truncf,
  arith.scalingExtf,
  arith.scalingTruncf,
];

const computes = (def: OpDef): boolean =>
  def.dialect === "arith" ? !KEPT.includes(def) : def === vector.fma || def === vector.reduction;

export const emulateUnsupportedFloats = definePass({
  name: "arith-emulate-unsupported-floats",
  summary: "Does arithmetic on some float types in a wider one",
  options: { "source-types": sourceTypes, "target-type": targetType },
  run({ ir, root }, { "source-types": sources, "target-type": target }) {
    const tooWide = sources.find((source) => source.width >= target.width);
    if (tooWide) throw new UsageError(`target-type ${target} must be wider than the source type ${tooWide}`);

    const b = new Build(ir, false);
    const contract = dict({ fastmath: fastMath.of("contract") });
    const widened = new Map<Value, Value>();
    const isUnsupported = (type: Type): boolean => sources.some((source) => source === scalarOf(type));
    const widen = (type: Type): Type => (isUnsupported(type) ? withScalar(type, target) : type);

    // One extension, straight after the definition, serves every use.
    function extended(value: Value): Value {
      if (!isUnsupported(ir.type(value))) return value;
      return intern(widened, value, () => {
        const source = ir.definingOp(value);
        if (source) b.after(source);
        else b.atStart(ir.definingBlock(value));
        return b.value(arith.extf, [value], widen(ir.type(value)), contract);
      });
    }

    function emulate(op: Op): void {
      const type = ir.resultType(op);
      const operands = ir.operands(op).map(extended);
      const wide = b.before(op).value(ir.def(op), operands, widen(type), ir.attrs(op));
      ir.replaceOp(op, [isUnsupported(type) ? b.value(arith.truncf, [wide], type, contract) : wide]);
    }

    ir.walk(root, (op) => {
      if (computes(ir.def(op)) && [ir.resultType(op), ir.operandType(op, 0)].some(isUnsupported)) emulate(op);
    });
  },
});
