// Which types a target can hold whole, in registers and in memory.
import { isAggregate } from "../../dialects/llvm/index.ts";
import { DataLayout, type LayoutEntry } from "../../ir/data-layout.ts";
import { denseAttr } from "../../ir/dense.ts";
import { intern } from "../../ir/interned.ts";
import { i1, i64, intType, pointerType, type Type, vectorType } from "../../ir/types.ts";
import type { Target } from "../../target/target.ts";

export const isComposite = (type: Type): boolean => type.kind === "vector" || isAggregate(type);

const legalities = new Map<Target, Map<DataLayout, Legality>>();

export function legalityOf(target: Target, layout: DataLayout): Legality {
  const byLayout = intern(legalities, target, () => new Map());
  return intern(byLayout, layout, () => new Legality(target, layout));
}

export class Legality {
  private readonly inRegisters = new Map<Type, boolean>();
  private readonly inMemory = new Map<Type, boolean>();

  /** How the target lays out a struct. */
  private readonly natural: DataLayout;

  constructor(
    private readonly target: Target,
    private readonly layout: DataLayout,
  ) {
    const entry = (type: Type, width: number): LayoutEntry => [type, denseAttr(vectorType([2], i64), [BigInt(width)])];
    const integers = [8, 16, 32, 64].map((width) => entry(intType(width), width));
    this.natural = new DataLayout([...integers, entry(pointerType(), layout.pointerWidth())]);
  }

  /** Whether a value of the type needs neither splitting nor emulation. */
  holds(type: Type): boolean {
    return intern(this.inRegisters, type, this.findHolds);
  }

  /** Whether the target also lays it out in memory as the source does. It has no layout for an i1. */
  stores(type: Type): boolean {
    return intern(this.inMemory, type, this.findStores);
  }

  private readonly findHolds = (type: Type): boolean => type === i1 || this.allows(type, (part) => this.holds(part));
  private readonly findStores = (type: Type): boolean =>
    this.allows(type, (part) => this.stores(part)) && this.isNatural(type);

  private isNatural(type: Type): boolean {
    const { layout, natural } = this;
    if (type.kind !== "struct") return true;
    const agrees = (_: Type, i: number): boolean => layout.memberOffset(type, i) === natural.memberOffset(type, i);
    return layout.stride(type) === natural.stride(type) && type.members.every(agrees);
  }

  private allows(type: Type, allows: (part: Type) => boolean): boolean {
    const { addressing, integerWidths, floatFormats, vectorLengths } = this.target;
    switch (type.kind) {
      case "int":
        return integerWidths.includes(type.width);
      case "float":
        return floatFormats.includes(type.format.name);
      case "vector": {
        const isPlain = type.shape.length === 1 && !type.scalable.length && type.element.kind !== "pointer";
        return isPlain && vectorLengths.includes(type.length) && allows(type.element);
      }
      case "array":
        return addressing === "physical" && type.length > 0 && allows(type.element);
      case "struct":
        return addressing === "physical" && type.members.every(allows);
      default:
        return true;
    }
  }
}
