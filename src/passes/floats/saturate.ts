// Saturation: a finite value that overflows an 8-bit float becomes the largest one. Infinities and NaNs pass.
import * as arith from "../../dialects/arith/index.ts";
import { Build } from "../../dialects/build.ts";
import * as math from "../../dialects/math/index.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { DYNAMIC, i1, withScalar } from "../../ir/types.ts";
import { decode, type Exact, encode, infinity } from "../../numeric/float.ts";
import { negate } from "../../numeric/float-exact.ts";
import { largestMagnitude } from "../../numeric/float-format.ts";
import { definePass } from "../pass.ts";
import { compareFloats, formatOf } from "./support.ts";

/** Clamps the operand of a `truncf`, in upstream's ops. */
function clampOperand(b: Build, truncf: Op): void {
  const { ir } = b;
  const x = ir.operand(truncf, 0);
  const type = ir.type(x);
  const target = formatOf(ir.resultType(truncf))!;
  if (type.kind === "tensor" && (!type.shape || type.shape.includes(DYNAMIC)))
    ir.fail(truncf, `cannot saturate '${type}', whose shape is not known; convert its elements or give it a shape`);
  b.before(truncf);
  const constant = (value: Exact): Value => b.int(type, encode(formatOf(type)!, value, "toward_zero"));
  const largest = decode(target, largestMagnitude(target));
  const [low, high, up, down] = [negate(largest), largest, infinity(false), infinity(true)].map(constant);
  const isUp = compareFloats(b, "oeq", x, up);
  const isDown = compareFloats(b, "oeq", x, down);
  const isNan = compareFloats(b, "uno", x, x);
  const passes = b.or(b.or(isUp, isDown), isNan);
  const clamped = b.value(arith.minimumf, [b.value(arith.maximumf, [x, low]), high]);
  ir.setOperand(truncf, 0, b.select(passes, x, clamped));
}

/** The scaled value is never at hand to clamp, but rounding toward zero gives the largest number for an overflow. */
function catchOverflow(b: Build, op: Op): void {
  const { ir } = b;
  const type = ir.resultType(op);
  const towardZero = ir.attrs(op).with("roundingmode", arith.roundingMode.of("toward_zero"));
  const [plain, bounded] = [ir.attrs(op), towardZero].map((attrs) =>
    b.before(op).value(arith.scalingTruncf, ir.operands(op), type, attrs),
  );
  ir.replaceOp(op, [b.select(b.value(math.isfinite, [plain], withScalar(type, i1)), plain, bounded)]);
}

/** Makes `op` saturate, if it narrows to an 8-bit float. A `truncf` stays in place. */
export function saturate(b: Build, op: Op): void {
  const def = b.ir.def(op);
  if ((def !== arith.truncf && def !== arith.scalingTruncf) || formatOf(b.ir.resultType(op))!.width !== 8) return;
  if (def === arith.truncf) clampOperand(b, op);
  else catchOverflow(b, op);
}

export const saturateFp8Truncf = definePass({
  name: "saturate-fp8-truncf",
  summary: "Clamps finite values that overflow an 8-bit float",
  run({ ir, root }) {
    const build = new Build(ir, false);
    ir.walk(root, (op) => saturate(build, op));
  },
});
