// Turns conversions of 8-bit floats into the packed ops of AMD's chips, as upstream's pass of the same name does.

import * as amdgpu from "../../dialects/amdgpu/index.ts";
import { LANES_IN_REGISTER } from "../../dialects/amdgpu/index.ts";
import * as arith from "../../dialects/arith/index.ts";
import { Build } from "../../dialects/build.ts";
import * as vector from "../../dialects/vector/index.ts";
import { type Attr, arrayAttr, denseArrayAttr, intAttr } from "../../ir/attributes.ts";
import { dict } from "../../ir/dict.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { SEGMENT_SIZES } from "../../ir/segments.ts";
import {
  f32,
  i32,
  i64,
  scalarOf,
  type Type,
  type VectorType,
  vectorType,
  widthOf,
  withScalar,
} from "../../ir/types.ts";
import { UsageError } from "../../support/diagnostic.ts";
import { booleanOption, definePass, type Option } from "../pass.ts";
import { saturate } from "./saturate.ts";
import { compareFloats, formatOf, roundingOf } from "./support.ts";

/** The 8-bit formats that the chip converts. */
const chipsetOption: Option<readonly string[]> = {
  summary: "The chip: gfx942 converts the FNUZ formats; gfx950, gfx1200 and later the OCP formats",
  fallback: [],
  parse(text) {
    const [, major, minor] = /^gfx(\d+)([\da-f])[\da-f]$/.exec(text) ?? [];
    if (!major) throw new UsageError(`'${text}' is not a chipset name, such as gfx942`);
    if (text === "gfx942") return amdgpu.FNUZ_FORMATS;
    return Number(major) >= 12 || (major === "9" && minor >= "5") ? amdgpu.OCP_FORMATS : [];
  },
};

const list = (value: number): Attr => arrayAttr([intAttr(i64, value)]);

function extractSlice(b: Build, whole: Value, start: number, length: number): Value {
  const type = vectorType([length], scalarOf(b.ir.type(whole)));
  if (type === b.ir.type(whole)) return whole;
  const attrs = dict({ offsets: list(start), sizes: list(length), strides: list(1) });
  return b.value(vector.extractStridedSlice, [whole], type, attrs);
}

function extractLane(b: Build, whole: Value, position: readonly number[]): Value {
  return b.value(vector.extract, [whole], scalarOf(b.ir.type(whole)), vector.positionAttrs(position));
}

function positionOfLane({ shape }: VectorType, lane: number): number[] {
  const position = [...shape];
  for (let axis = shape.length - 1, rest = lane; axis >= 0; rest = Math.floor(rest / shape[axis--]))
    position[axis] = rest % shape[axis];
  return position;
}

const reshape = (b: Build, value: Value, type: Type): Value =>
  b.ir.type(value) === type ? value : b.value(vector.shapeCast, [value], type);

/** Puts scalars and short vectors side by side in a vector of one dimension. */
class Row {
  private readonly type: VectorType;
  private filled = 0;
  value: Value;

  constructor(
    private readonly b: Build,
    { length, element }: VectorType,
  ) {
    this.type = vectorType([length], element);
    this.value = b.int(this.type, 0);
  }

  append(part: Value): void {
    const { b, type, filled, value } = this;
    const partType = b.ir.type(part);
    this.filled += partType.kind === "vector" ? partType.length : 1;
    if (partType === type) {
      b.ir.erase(b.ir.definingOp(value)!);
      this.value = part;
    } else if (partType.kind === "vector") {
      const attrs = dict({ offsets: list(filled), strides: list(1) });
      this.value = b.value(vector.insertStridedSlice, [part, value], type, attrs);
    } else this.value = b.value(vector.insert, [part, value], type, vector.positionAttrs([filled]));
  }
}

function resize(b: Build, value: Value, element: Type): Value {
  const type = b.ir.type(value);
  if (scalarOf(type) === element) return value;
  return b.value(widthOf(type) < widthOf(element) ? arith.extf : arith.truncf, [value], withScalar(type, element));
}

/** A wider float is rounded to odd, which leaves the one rounding that counts to the chip. */
function toSingle(b: Build, x: Value): Value {
  const type = b.ir.type(x);
  const near = resize(b, x, f32);
  if (widthOf(type) <= f32.width) return near;
  const back = resize(b, near, type);
  const isNegative = compareFloats(b, "olt", x, b.int(type, 0));
  const wentOutward = b.select(isNegative, compareFloats(b, "olt", back, x), compareFloats(b, "ogt", back, x));
  const truncated = b.sub(b.bitcast(near, i32), b.resize(wentOutward, i32));
  return b.bitcast(b.or(truncated, b.resize(compareFloats(b, "one", back, x), i32)), f32);
}

function unpack(b: Build, packed: Value, index: number, through: Type, element: Type): Value {
  return resize(b, b.value(amdgpu.extPackedFp8, [packed], through, dict({ index: intAttr(i32, index) })), element);
}

function pack(b: Build, singles: readonly Value[], word: number, existing: Value | undefined, element: Type): Value {
  const attrs = dict({
    wordIndex: intAttr(i32, word),
    [SEGMENT_SIZES]: denseArrayAttr(i32, [1, singles.length - 1, existing ? 1 : 0]),
  });
  const operands = existing ? [...singles, existing] : singles;
  return b.value(amdgpu.packedTrunc2xfp8, operands, vectorType([LANES_IN_REGISTER], element), attrs);
}

interface Lowering {
  scalar(b: Build, x: Value, type: Type): Value;
  /** Appends the converted lanes of `x`, in order. */
  lanes(b: Build, x: Value, type: VectorType, row: Row): void;
}

const extension: Lowering = {
  scalar: (b, x, type) => unpack(b, x, 0, f32, type),
  lanes(b, x, { length, element }, row) {
    const flat = reshape(b, x, vectorType([length], scalarOf(b.ir.type(x))));
    for (let start = 0; start < length; start += LANES_IN_REGISTER) {
      const count = Math.min(LANES_IN_REGISTER, length - start);
      const register = extractSlice(b, flat, start, count);
      for (let lane = 0; lane + 1 < count; lane += 2)
        row.append(unpack(b, register, lane / 2, vectorType([2], f32), element));
      if (count % 2) row.append(unpack(b, register, count - 1, f32, element));
    }
  },
};

const truncation: Lowering = {
  scalar: (b, x, type) => extractLane(b, pack(b, [toSingle(b, x)], 0, undefined, type), [0]),
  lanes(b, x, type, row) {
    const single = (lane: number): Value => toSingle(b, extractLane(b, x, positionOfLane(type, lane)));
    for (let start = 0; start < type.length; start += LANES_IN_REGISTER) {
      const count = Math.min(LANES_IN_REGISTER, type.length - start);
      let register: Value | undefined;
      for (let lane = 0; lane < count; lane += 2) {
        const pair = lane + 1 < count ? [start + lane, start + lane + 1] : [start + lane];
        register = pack(b, pair.map(single), lane / 2, register, type.element);
      }
      row.append(extractSlice(b, register!, 0, count));
    }
  },
};

function lower(b: Build, op: Op, lowering: Lowering): Value {
  const x = b.ir.operand(op, 0);
  const type = b.ir.resultType(op);
  if (type.kind !== "vector") return lowering.scalar(b, x, type);
  if (!type.shape.length) {
    const zero = b.int(type, 0);
    const lane = lowering.scalar(b, extractLane(b, x, []), type.element);
    return b.value(vector.insert, [lane, zero], type, vector.positionAttrs([]));
  }
  b.ir.checkGrowth(op, type.length);
  const row = new Row(b, type);
  lowering.lanes(b, x, type, row);
  return reshape(b, row.value, type);
}

export const arithToAmdgpu = definePass({
  name: "convert-arith-to-amdgpu",
  summary: "Turns 8-bit float conversions into amdgpu ops",
  options: {
    chipset: chipsetOption,
    "saturate-fp8-truncf": booleanOption("Clamps finite values that overflow an 8-bit float, on any chip", false),
  },
  run({ ir, root }, options) {
    const build = new Build(ir, false);
    const chipConverts = (type: Type): boolean =>
      (type.kind === "float" || (type.kind === "vector" && !type.scalable.length)) &&
      options.chipset.includes(formatOf(type)!.name);
    ir.walk(root, (op) => {
      const def = ir.def(op);
      if (options["saturate-fp8-truncf"]) saturate(build, op);
      if (def === arith.extf && chipConverts(ir.operandType(op, 0)))
        ir.replaceOp(op, [lower(build.before(op), op, extension)]);
      if (def === arith.truncf && chipConverts(ir.resultType(op)) && roundingOf(ir.attrs(op)) === "to_nearest_even")
        ir.replaceOp(op, [lower(build.before(op), op, truncation)]);
    });
  },
});
