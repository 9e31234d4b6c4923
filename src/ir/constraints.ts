// The vocabulary in which ops declare their operands, results and attributes.
import type { Attr } from "./attributes.ts";
import type { Enumeration } from "./dialect-attributes.ts";
import { i1, scalarOf, type Type, withScalar } from "./types.ts";

export interface ValueSpec {
  readonly accepts: (type: Type) => boolean;
  /** Completes "must be …". */
  readonly summary: string;
  /** With more than one of these in an op, `operandSegmentSizes` says how the operands divide. */
  readonly count?: "variadic" | "optional";
  /** Its only type, which the custom form can leave out. */
  readonly fixed?: Type;
  /** The operand or result whose type gives this one's, through `derive` if there is one. */
  readonly source?: string;
  readonly derive?: (source: Type) => Type;
}

export function typeSpec(summary: string, accepts: (type: Type) => boolean): ValueSpec {
  return { summary, accepts };
}

export function exactly(type: Type): ValueSpec {
  return { summary: `'${type}'`, accepts: (other) => other === type, fixed: type };
}

export const anyType = typeSpec("any type", () => true);

export function sameAs(source: string, derive?: (source: Type) => Type): ValueSpec {
  return { source, derive, ...anyType };
}

export const boolShapedAs = (source: string): ValueSpec => sameAs(source, (type) => withScalar(type, i1));
export const variadic = (spec: ValueSpec = anyType): ValueSpec => ({ ...spec, count: "variadic" });
export const optional = (spec: ValueSpec = anyType): ValueSpec => ({ ...spec, count: "optional" });

export const isSignless = (type: Type): boolean => type.kind === "int" && !type.signedness;
export const isSignlessOrIndex = (type: Type): boolean => isSignless(type) || type.kind === "index";

export const signlessInteger = typeSpec("signless integer", isSignless);
export const integerOrIndex = typeSpec("signless integer or index", isSignlessOrIndex);
/** The "like" constraints also take vectors and tensors of the scalar. */
export const integerLike = typeSpec("signless-integer-like", (type) => isSignlessOrIndex(scalarOf(type)));
export const fixedIntegerLike = typeSpec("signless-fixed-width-integer-like", (type) => isSignless(scalarOf(type)));
export const floatLike = typeSpec("floating-point-like", (type) => scalarOf(type).kind === "float");
export const boolLike = typeSpec("bool-like", (type) => scalarOf(type) === i1);

export interface AttrSpec {
  readonly accepts: (attr: Attr) => boolean;
  readonly summary: string;
  readonly optional?: boolean;
  /** Stands for an absent entry, and is printed by the generic form only. */
  readonly fallback?: Attr;
  /** The generic form leaves the fallback out too. */
  readonly implicit?: boolean;
  /** Lets the custom form use bare keywords. */
  readonly enumeration?: Enumeration;
  /** The type of an integer, which the custom form leaves out. */
  readonly type?: Type;
  readonly kind?: Attr["kind"];
}

export function attrSpec(summary: string, accepts: (attr: Attr) => boolean): AttrSpec {
  return { summary, accepts };
}

export const anyAttr = attrSpec("any attribute", () => true);

export function attrOfKind(kind: Attr["kind"]): AttrSpec {
  return { summary: `${kind} attribute`, accepts: (attr) => attr.kind === kind, kind };
}

export function integerAttr(type: Type): AttrSpec {
  return { summary: `'${type}' attribute`, accepts: (attr) => attr.kind === "int" && attr.type === type, type };
}

export function enumAttr(enumeration: Enumeration): AttrSpec {
  const summary = `one of ${[...enumeration.cases.keys()].join(", ")}`;
  return { summary, accepts: (attr) => attr.kind === "enum" && attr.family === enumeration, enumeration };
}

export const optionalAttr = (spec: AttrSpec = anyAttr): AttrSpec => ({ ...spec, optional: true });
export const withDefault = (spec: AttrSpec, fallback: Attr): AttrSpec => ({ ...spec, optional: true, fallback });
/** An enumeration whose case 0 is the default. */
export const flagsAttr = (family: Enumeration): AttrSpec => withDefault(enumAttr(family), family.fromValue(0)!);
export const unitFlag = optionalAttr(attrOfKind("unit"));

/** `array<i32: …>`, which the custom form spells `[…]`. */
export function integerArrayAttr(type: Type): AttrSpec {
  return {
    summary: `${type} dense array attribute`,
    accepts: (attr) => attr.kind === "dense-array" && attr.element === type,
    kind: "dense-array",
    type,
  };
}
