// Turns each float of a format that the target lacks into the integer of its bits, and computes on those.

import * as arith from "../../dialects/arith/index.ts";
import type { Build } from "../../dialects/build.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as math from "../../dialects/math/index.ts";
import * as nc from "../../dialects/nc/index.ts";
import * as vector from "../../dialects/vector/index.ts";
import { noAttrs } from "../../ir/dict.ts";
import { mayHoldType } from "../../ir/functions.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import type { OpDef } from "../../ir/op-def.ts";
import { f16, intType, scalarOf, type Type, widthOf } from "../../ir/types.ts";
import { type Conversion, type Converter, convertTypes, type Parts } from "../../rewrite/convert.ts";
import { type HelperBody, Helpers } from "../../rewrite/helpers.ts";
import type { Target } from "../../target/target.ts";
import { definePass, targetOption } from "../pass.ts";
import { compute, hasRecipe, isShort, nameOf, type Operation } from "./recipes.ts";
import { combineLanes } from "./subgroup.ts";
import { formatOf, roundingOf } from "./support.ts";

const bitsType = (type: Type): Type => intType(widthOf(type));

const MAY_BE_INEXACT = [math.fma, arith.remf, arith.scalingExtf, arith.scalingTruncf, arith.extf, arith.truncf];
const mayBeInexact = (def: OpDef): boolean => MAY_BE_INEXACT.includes(def);

class FloatEmulation implements Conversion {
  private readonly helpers: Helpers;

  constructor(
    private readonly ir: Ir,
    private readonly target: Target,
  ) {
    this.helpers = new Helpers(ir);
  }

  isEmulated(type: Type): boolean {
    const format = formatOf(type);
    return format !== undefined && !this.target.floatFormats.includes(format.name);
  }

  parts(type: Type, op: Op): readonly Type[] | undefined {
    if (!this.isEmulated(type)) return undefined;
    if (type.kind !== "float") this.ir.fail(op, `'${type}' must be split into scalars first; run --split-composites`);
    return [bitsType(type)];
  }

  /** The ops that a target does not get exactly right even on its own formats. */
  also(op: Op): boolean {
    const { ir } = this;
    const def = ir.def(op);
    if (!mayBeInexact(def)) return false;
    const isShader = this.target.addressing === "logical";
    // Shaders need not fuse, and take a remainder as x - y * trunc(x / y).
    if (def === math.fma || def === arith.remf) return isShader;
    if (def === arith.scalingExtf || def === arith.scalingTruncf) return true;
    // They may also round to f16 in any direction, and flush its subnormals.
    if (def === arith.extf) return isShader && ir.operandType(op, 0) === f16;
    return roundingOf(ir.attrs(op)) !== "to_nearest_even" || (isShader && ir.resultType(op) === f16);
  }

  lower(op: Op, converter: Converter): readonly Parts[] | undefined {
    const result = this.lowerToValue(op, converter);
    return result && [[result]];
  }

  private lowerToValue(op: Op, converter: Converter): Value | undefined {
    const { ir } = this;
    const { build: b } = converter;
    const def = ir.def(op).spec.twin ?? ir.def(op);
    const operands = ir.operands(op).map((operand) => converter.parts(operand)[0]);
    if (hasRecipe(def)) return this.lowerComputation(b, op, def, operands);
    if (def === arith.constant) return b.int(bitsType(ir.resultType(op)), ir.constantBits(ir.result(op))!);
    if (def === arith.bitcast) return b.bitcast(operands[0], this.standIn(ir.resultType(op)));
    if (def === llvm.freeze) return b.value(def, operands);
    if (def === nc.subgroup) return this.lowerSubgroup(b, op, operands);
    if (def.dialect !== "math") return undefined;
    return ir.fail(op, `'${def.name}' on '${ir.operandType(op, 0)}' must be expanded first; run --expand-math`);
  }

  private standIn(type: Type): Type {
    return this.isEmulated(type) ? bitsType(type) : type;
  }

  private lowerComputation(b: Build, op: Op, def: OpDef, operands: readonly Value[]): Value {
    const { ir } = this;
    const type = ir.resultType(op);
    const operation = {
      def,
      inputs: ir.types(ir.operands(op)).map(scalarOf),
      output: scalarOf(type),
      attrs: ir.attrs(op),
    };
    if ([operation.output, ...operation.inputs].some((each) => formatOf(each)?.explicitLeadingBit))
      ir.fail(op, "arithmetic on 'f80' is not supported; use f64 or f128");
    if (type === operation.output) return this.apply(b, operation, operands);
    if (type.kind !== "vector" || type.scalable.length)
      return ir.fail(op, `'${def.name}' on '${type}' is not supported; use scalars or fixed vectors`);
    const lanes = operands.map((operand, i) =>
      ir.results(b.op(vector.toElements, [operand], new Array(type.length).fill(operation.inputs[i]))),
    );
    const results = lanes[0].map((_, lane) =>
      this.apply(
        b,
        operation,
        lanes.map((each) => each[lane]),
      ),
    );
    return b.value(vector.fromElements, results, type);
  }

  /** On scalars, of which native floats come and go as floats. */
  private apply(b: Build, operation: Operation, operands: readonly Value[]): Value {
    const bits = operands.map((operand) => b.bitcast(operand, bitsType(this.ir.type(operand))));
    // Poison must give poison at worst, but a helper may branch on it or divide by it.
    const body: HelperBody = (inner, parameters) => {
      const frozen = parameters.map((parameter) => inner.value(llvm.freeze, [parameter]));
      return [compute(inner, operation, frozen)];
    };
    const result = isShort(operation)
      ? compute(b, operation, bits)
      : this.helpers.call(b, nameOf(operation), bits, body)[0];
    return b.bitcast(result, this.standIn(operation.output));
  }

  private lowerSubgroup(b: Build, op: Op, operands: readonly Value[]): Value {
    const type = this.ir.resultType(op);
    const attrs = this.ir.attrs(op);
    const kind = attrs.keyword("kind")!;
    if (kind === "shuffle") return b.value(nc.subgroup, operands, bitsType(type), attrs);
    return combineLanes(b, kind, operands[0], (def, x, y) =>
      this.apply(b, { def, inputs: [type, type], output: type, attrs: noAttrs }, [x, y]),
    );
  }
}

export const emulateFloats = definePass({
  name: "emulate-floats",
  summary: "Computes on the bits of float formats that the target lacks",
  options: { target: targetOption },
  run({ ir, root }, { target }) {
    const emulation = new FloatEmulation(ir, target);
    if (ir.mayHold(mayBeInexact) || mayHoldType(ir, root, (type) => emulation.isEmulated(type)))
      convertTypes(ir, root, emulation);
  },
});
