// Leaves only the integer widths that a target has, and on those only the ops that its emitter spells.

import { Build } from "../../dialects/build.ts";
import * as cf from "../../dialects/cf/index.ts";
import * as func from "../../dialects/func/index.ts";
import * as nc from "../../dialects/nc/index.ts";
import { mayHoldType } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { i1, i32, scalarOf, type Type, widthOf } from "../../ir/types.ts";
import * as float from "../../numeric/float-ops.ts";
import * as int from "../../numeric/integer.ts";
import type { Meaning } from "../../numeric/meaning.ts";
import { type Conversion, Converter, type Parts } from "../../rewrite/convert.ts";
import type { Target } from "../../target/target.ts";
import { definePass, targetOption } from "../pass.ts";
import { ARITHMETIC, meaningOf } from "./arithmetic.ts";
import { Integers, type Lowering } from "./integers.ts";
import { WORD_OPS } from "./ir-words.ts";
import { KERNEL_OPS } from "./kernel-ops.ts";
import { lowerIntegers, loweringOf } from "./lower.ts";
import type { Machine } from "./machine.ts";

export const emulateIntegers = definePass({
  name: "emulate-integers",
  summary: "Rewrites integers of any width on those that the target has",
  options: { target: targetOption },
  run({ ir, root }, { target }) {
    const conversion = new TargetIntegers(ir, target);
    const { integers } = conversion;
    let hasWork = mayHoldType(ir, root, (type) => integers.isEmulated(type));
    if (!hasWork)
      ir.walkShapes(root, (op) => {
        hasWork ||= conversion.also(op);
        return true;
      });
    if (hasWork) lowerIntegers(integers, root);
  },
});

function machineFor({ name, integerWidths, addressing }: Target): Machine {
  const widest = Math.max(...integerWidths);
  const isShader = addressing === "logical";
  return {
    isLegal: (width) => width === 1 || integerWidths.includes(width),
    wordSize: (width) => (width <= 32 ? 32 : widest),
    widestUnary: isShader ? 32 : widest,
    reversesBits: isShader,
    multipliesWide: name !== "wgsl",
    floatPieceWidth: () => 32,
    splitFloat: (build, value) =>
      [nc.lowWord, nc.highWord]
        .slice(0, widthOf(build.ir.type(value)) > 32 ? 2 : 1)
        .map((def) => build.value(def, [value], i32)),
    joinFloat: (build, [low, high = build.int(i32, 0)], type) => build.value(nc.fromWords, [low, high], type),
  };
}

const ON_FLAGS = new Set<Meaning>([int.and, int.or, int.xor, int.select]);
const UNARY = new Set<Meaning>([int.abs, int.leadingZeros, int.trailingZeros, int.populationCount, int.reverseBits]);
const ON_ANY_WORD = new Set<Meaning>([...WORD_OPS.keys(), int.compare, int.carry, int.mulHighU]);
const WITH_FLOATS = new Set<Meaning>([
  float.fromSigned,
  float.fromUnsigned,
  float.toSignedInteger,
  float.toUnsignedInteger,
]);

/** Code outside the module sees zeros past the width of a result. */
const returnCleaned: Lowering = (integers, op) => {
  const { ir, converter } = integers;
  if (ir.attrs(ir.parent(op)!).string("sym_visibility") === "private") return undefined;
  const parts = ir.operands(op).flatMap((value) => integers.cleaned(converter.parts(value), ir.type(value)));
  integers.build.op(func.returnOp, parts);
  return [];
};

class TargetIntegers implements Conversion {
  readonly integers: Integers;

  constructor(
    private readonly ir: Ir,
    private readonly target: Target,
  ) {
    this.integers = new Integers(new Converter(ir, this, new Build(ir)), machineFor(target));
  }

  parts(type: Type, op: Op): readonly Type[] | undefined {
    return this.integers.limbTypes(type, op);
  }

  lower(op: Op): readonly Parts[] | undefined {
    const def = this.ir.def(op);
    return (loweringOf(def) ?? (def === func.returnOp ? returnCleaned : KERNEL_OPS.get(def)))?.(this.integers, op);
  }

  /** Picks the ops that an emitter lacks even at a legal width. */
  also(op: Op): boolean {
    const { ir } = this;
    const meaning = meaningOf(ir.def(op));
    if (!meaning) return ir.def(op) === cf.switchOp && ir.operandType(op, 0) === i1;
    const type = scalarOf(ir.operandType(op, 0));
    if (WITH_FLOATS.has(meaning)) return type === i1 || scalarOf(ir.resultType(op)) === i1;
    if (type.kind !== "int" || ON_FLAGS.has(meaning) || !ARITHMETIC.has(meaning)) return false;
    if (type === i1) return meaning !== int.compare || !/^(eq|ne)$/.test(ir.attrs(op).keyword("predicate")!);
    if (!UNARY.has(meaning)) return !ON_ANY_WORD.has(meaning);
    return this.target.addressing === "logical" ? type !== i32 : meaning === int.reverseBits;
  }
}
