// Which types a target can hold whole, in registers and in memory.
import { isAggregate } from "../../dialects/llvm/index.ts";
import type { Type } from "../../ir/types.ts";
import type { Target } from "../../target/target.ts";

export const isComposite = (type: Type): boolean => type.kind === "vector" || isAggregate(type);

export class Legality {
  private readonly inRegisters = new Map<Type, boolean>();
  private readonly inMemory = new Map<Type, boolean>();

  constructor(private readonly target: Target) {}

  /** Whether a value of the type needs neither splitting nor emulation. */
  holds(type: Type): boolean {
    return this.allows(type, this.inRegisters, (width) => width === 1 || this.target.integerWidths.includes(width));
  }

  /** Whether the target can also lay it out in memory, which it cannot do for an i1. */
  stores(type: Type): boolean {
    return this.allows(type, this.inMemory, (width) => this.target.integerWidths.includes(width));
  }

  private allows(type: Type, known: Map<Type, boolean>, hasInteger: (width: number) => boolean): boolean {
    let answer = known.get(type);
    if (answer === undefined) {
      answer = this.decide(type, hasInteger, (part) => this.allows(part, known, hasInteger));
      known.set(type, answer);
    }
    return answer;
  }

  private decide(type: Type, hasInteger: (width: number) => boolean, allows: (part: Type) => boolean): boolean {
    const { addressing, floatFormats, vectorLengths } = this.target;
    switch (type.kind) {
      case "int":
        return hasInteger(type.width);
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
