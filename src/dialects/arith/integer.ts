// arith's integer ops, casts and select.
import {
  anyType,
  boolLike,
  boolShapedAs,
  enumAttr,
  fixedIntegerLike,
  integerLike,
  isSignless,
  isSignlessOrIndex,
  sameAs,
  typeSpec,
} from "../../ir/constraints.ts";
import { Enumeration } from "../../ir/dialect-attributes.ts";
import { type OpDef, Trait } from "../../ir/op-def.ts";
import { i1, i64, isShaped, type Type, widthOf } from "../../ir/types.ts";
import * as int from "../../numeric/integer.ts";
import type { Meaning } from "../../numeric/meaning.ts";
import { format } from "../../text/format.ts";
import { cast, elementwise, exactFlag, extended, integerBinary, narrows, overflowFlags, widens } from "./families.ts";
import * as folds from "./folds.ts";

const { Commutative, MayTrap } = Trait;

export const addi = integerBinary("arith.addi", {
  meaning: int.add,
  fold: folds.add,
  flags: overflowFlags,
  traits: Commutative,
});
export const subi = integerBinary("arith.subi", { meaning: int.sub, fold: folds.sub, flags: overflowFlags });
export const muli = integerBinary("arith.muli", {
  meaning: int.mul,
  fold: folds.mul,
  flags: overflowFlags,
  traits: Commutative,
});

export const divui = integerBinary("arith.divui", {
  meaning: int.divU,
  fold: folds.divide,
  flags: exactFlag,
  traits: MayTrap,
});
export const divsi = integerBinary("arith.divsi", {
  meaning: int.divS,
  fold: folds.divide,
  flags: exactFlag,
  traits: MayTrap,
});
export const ceildivui = integerBinary("arith.ceildivui", {
  meaning: int.ceilDivU,
  fold: folds.divide,
  traits: MayTrap,
});
export const ceildivsi = integerBinary("arith.ceildivsi", {
  meaning: int.ceilDivS,
  fold: folds.divide,
  traits: MayTrap,
});
export const floordivsi = integerBinary("arith.floordivsi", {
  meaning: int.floorDivS,
  fold: folds.divide,
  traits: MayTrap,
});
export const remui = integerBinary("arith.remui", { meaning: int.remU, fold: folds.remainder, traits: MayTrap });
export const remsi = integerBinary("arith.remsi", { meaning: int.remS, fold: folds.remainder, traits: MayTrap });

export const andi = integerBinary("arith.andi", { meaning: int.and, fold: folds.and, traits: Commutative });
export const ori = integerBinary("arith.ori", { meaning: int.or, fold: folds.or, traits: Commutative });
export const xori = integerBinary("arith.xori", { meaning: int.xor, fold: folds.xor, traits: Commutative });

export const shli = integerBinary("arith.shli", { meaning: int.shl, fold: folds.shift, flags: overflowFlags });
export const shrui = integerBinary("arith.shrui", { meaning: int.shrU, fold: folds.shift, flags: exactFlag });
export const shrsi = integerBinary("arith.shrsi", { meaning: int.shrS, fold: folds.shift, flags: exactFlag });

export const minui = integerBinary("arith.minui", { meaning: int.minU, fold: folds.minU, traits: Commutative });
export const minsi = integerBinary("arith.minsi", { meaning: int.minS, fold: folds.sameOperands, traits: Commutative });
export const maxui = integerBinary("arith.maxui", { meaning: int.maxU, fold: folds.maxU, traits: Commutative });
export const maxsi = integerBinary("arith.maxsi", { meaning: int.maxS, fold: folds.sameOperands, traits: Commutative });

export const adduiExtended = extended(
  "arith.addui_extended",
  { sum: integerLike, overflow: boolLike },
  "type($sum) `,` type($overflow)",
  {
    meaning: [int.add, int.carry],
  },
);

const extendedProduct = (name: string, high: Meaning): OpDef =>
  extended(name, { low: integerLike, high: sameAs("low") }, "type($low)", { meaning: [int.mul, high] });

export const muluiExtended = extendedProduct("arith.mului_extended", int.mulHighU);
export const mulsiExtended = extendedProduct("arith.mulsi_extended", int.mulHighS);

export const integerPredicate = new Enumeration({ cases: int.PREDICATES, generic: i64 });

export const cmpi = elementwise("arith.cmpi", "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)", {
  attrs: { predicate: enumAttr(integerPredicate) },
  operands: { lhs: integerLike, rhs: sameAs("lhs") },
  results: { result: boolShapedAs("lhs") },
  meaning: int.compare,
  fold: folds.compare,
});

export const select = elementwise("arith.select", "", {
  operands: { condition: boolLike, true_value: sameAs("result"), false_value: sameAs("result") },
  results: { result: anyType },
  meaning: int.select,
  fold: folds.select,
  syntax: format("$condition `,` $true_value `,` $false_value attr-dict `:` custom<Types>", {
    Types: {
      parse(p, _, fields) {
        const first = p.type();
        const second = p.accept(",") ? p.type() : undefined;
        fields.setType("condition", second ? first : i1);
        fields.setType("result", second ?? first);
      },
      print(p, op) {
        if (p.ir.operandType(op, 0) !== i1) p.typeOf(p.ir.operand(op, 0)).write(", ");
        p.typeOf(p.ir.result(op));
      },
    },
  }),
});

const fixedWidths = { from: fixedIntegerLike, to: fixedIntegerLike };

export const extui = cast("arith.extui", { ...fixedWidths, compatible: widens, meaning: int.zeroExtend });
export const extsi = cast("arith.extsi", { ...fixedWidths, compatible: widens, meaning: int.signExtend });
export const trunci = cast("arith.trunci", {
  ...fixedWidths,
  compatible: narrows,
  meaning: int.truncate,
  fold: folds.truncate,
  flags: overflowFlags,
});

// These last casts also take memrefs.
const elementOf = (type: Type): Type => (isShaped(type) ? type.element : type);
const sameContainer = (a: Type, b: Type): boolean =>
  a.kind === "memref" || b.kind === "memref"
    ? a.kind === "memref" && b.kind === "memref" && `${a.shape}` === `${b.shape}`
    : true;
const indexOrInteger = typeSpec("signless-integer-like or memref of signless-integer", (type) =>
  isSignlessOrIndex(elementOf(type)),
);
const fixedBits = typeSpec(
  "signless-integer-or-float-like or memref of signless-integer or float",
  (type) => isSignless(elementOf(type)) || elementOf(type).kind === "float",
);

const indexCastOf = (name: string, meaning: Meaning): OpDef =>
  cast(name, {
    from: indexOrInteger,
    to: indexOrInteger,
    meaning,
    compatible: (a, b) => sameContainer(a, b) && elementOf(a).kind !== elementOf(b).kind,
  });

export const indexCast = indexCastOf("arith.index_cast", int.signExtend);
export const indexCastui = indexCastOf("arith.index_castui", int.zeroExtend);

export const bitcast = cast("arith.bitcast", {
  from: fixedBits,
  to: fixedBits,
  compatible: (a, b) => sameContainer(a, b) && widthOf(elementOf(a)) === widthOf(elementOf(b)),
  meaning: int.bitcast,
  fold: folds.bitcast,
});
