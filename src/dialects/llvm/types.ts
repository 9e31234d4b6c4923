// The llvm dialect's types: how they are read, and which types its ops accept.
import { isSignless, typeSpec } from "../../ir/constraints.ts";
import { quote } from "../../ir/interned.ts";
import {
  arrayType,
  llvmFunctionType,
  opaqueStructType,
  opaqueType,
  pointerType,
  structType,
  type Type,
} from "../../ir/types.ts";
import type { AttrParser } from "../../text/attr-parser.ts";

export const voidType = opaqueType("!llvm.void");

const PLAIN_TYPES = ["void", "token", "label", "metadata", "ppc_fp128", "x86_amx"];
const MNEMONICS = ["ptr", "array", "struct", "func", "target", ...PLAIN_TYPES];

/** `target("name", types…, numbers…)`, which only its target looks into. */
export function targetType(name: string, types: readonly Type[], numbers: readonly number[]): Type {
  return opaqueType(`!llvm.target<${[quote(name), ...types, ...numbers].join(", ")}>`);
}

/** The names of the structs around the type being read. */
type OpenStructs = readonly string[];

/** What follows `!llvm.mnemonic`. */
export function parseType(p: AttrParser, mnemonic: string, open: OpenStructs = []): Type | undefined {
  if (mnemonic === "ptr" && !p.sees("<")) return pointerType();
  if (PLAIN_TYPES.includes(mnemonic)) return opaqueType(`!llvm.${mnemonic}`);
  if (!MNEMONICS.includes(mnemonic)) return p.fail(`unknown LLVM type: ${mnemonic}`, p.end - mnemonic.length);
  p.expect("<");
  const type = BODIES[mnemonic](p, open);
  p.expect(">");
  return type;
}

/** Inside an llvm type, others may drop their prefix. */
function innerType(p: AttrParser, open: OpenStructs): Type {
  return MNEMONICS.includes(p.peekKeyword()) ? p.nested(() => parseType(p, p.keyword(), open)!) : p.type();
}

function valueType(p: AttrParser, open: OpenStructs, role: string): Type {
  const { at } = p;
  const type = innerType(p, open);
  return type === voidType || type.kind === "llvm-function" ? p.fail(`invalid ${role} type: '${type}'`, at) : type;
}

function size(p: AttrParser): number {
  return p.sees("-") ? p.expected("a number that is not negative") : p.integer();
}

function structBody(p: AttrParser, open: OpenStructs): Type {
  const name = p.sees('"') ? p.string() : undefined;
  if (name !== undefined) {
    // A struct that holds itself has no size, so its text is all that there is to keep.
    if (p.sees(">") && open.includes(name)) return opaqueType(`!llvm.struct<${quote(name)}>`);
    if (p.sees(">")) p.fail("struct without a body only allowed in a recursive struct");
    p.expect(",");
  }
  if (p.sees("opaque") && name === undefined) p.fail("only identified structs can be opaque");
  if (p.accept("opaque")) return opaqueStructType(name!);
  const packed = p.accept("packed");
  return structType(
    p.list("(", ")", () => valueType(p, name === undefined ? open : [...open, name], "LLVM structure element")),
    packed,
    name,
  );
}

function functionBody(p: AttrParser, open: OpenStructs): Type {
  const result = innerType(p, open);
  const inputs: Type[] = [];
  let variadic = false;
  p.list("(", ")", () => {
    if (variadic) p.expected("')'");
    variadic = p.accept("...");
    if (!variadic) inputs.push(valueType(p, open, "function argument"));
  });
  return llvmFunctionType(inputs, result === voidType ? [] : [result], variadic);
}

const BODIES: Record<string, (p: AttrParser, open: OpenStructs) => Type> = {
  ptr: (p) => pointerType(size(p)),
  struct: structBody,
  func: functionBody,
  array(p, open) {
    const length = size(p);
    p.expect("x");
    return arrayType(length, valueType(p, open, "array element"));
  },
  target(p, open) {
    const name = p.string();
    const types: Type[] = [];
    const numbers: number[] = [];
    while (p.accept(",")) {
      if (p.seesNumber || numbers.length) numbers.push(size(p));
      else types.push(innerType(p, open));
    }
    return targetType(name, types, numbers);
  },
};

const FLOATS = ["bf16", "f16", "f32", "f64", "f80", "f128"];

export const isFloat = (type: Type): boolean =>
  type.kind === "float"
    ? FLOATS.includes(type.format.name)
    : type.kind === "opaque" && type.spelling === "!llvm.ppc_fp128";
export const isPointer = (type: Type): boolean => type.kind === "pointer";
export const isVector = (type: Type): boolean =>
  type.kind === "vector" && type.shape.length === 1 && isLlvmType(type.element);
export const isAggregate = (type: Type): boolean => type.kind === "struct" || type.kind === "array";

/** Whether LLVM IR has this type. Like MLIR's ops, it does not look inside aggregates. */
export function isLlvmType(type: Type): boolean {
  if (type.kind === "opaque") return type.spelling.startsWith("!llvm.");
  if (type.kind === "float") return !type.format.name.startsWith("tf");
  return isSignless(type) || isPointer(type) || isAggregate(type) || isVector(type) || type.kind === "llvm-function";
}

const orVector = (test: (type: Type) => boolean) => (type: Type) =>
  type.kind === "vector" ? type.shape.length === 1 && test(type.element) : test(type);

export const llvmType = typeSpec("LLVM dialect-compatible type", isLlvmType);
export const sizedType = typeSpec(
  "LLVM type with size",
  (type) =>
    isLlvmType(type) && type !== voidType && type.kind !== "llvm-function" && !(type.kind === "struct" && type.opaque),
);
export const pointer = typeSpec("LLVM pointer type", isPointer);
export const vector = typeSpec("LLVM dialect-compatible vector type", isVector);
export const aggregate = typeSpec("LLVM aggregate type", isAggregate);
export const integers = typeSpec("signless integer or a vector of them", orVector(isSignless));
export const floats = typeSpec("floating point LLVM type or a vector of them", orVector(isFloat));
export const pointers = typeSpec("LLVM pointer type or a vector of them", orVector(isPointer));

/** The type of one member of a struct, or of any element of an array or vector. */
export function memberType(type: Type, index: number): Type | undefined {
  if (type.kind === "struct") return type.members[index];
  return type.kind === "array" || type.kind === "vector" ? type.element : undefined;
}

/** The members, elements or lanes that a type has; 0 for a scalar. */
export function memberCount(type: Type): number {
  if (type.kind === "struct") return type.members.length;
  return type.kind === "array" || type.kind === "vector" ? type.length : 0;
}

/** The type that `extractvalue` gives at this position, if there is such a place. */
export function typeAtPosition(container: Type, position: readonly number[]): Type | undefined {
  let type = container;
  for (const index of position) {
    if (!isAggregate(type) || index < 0 || index >= memberCount(type)) return undefined;
    type = memberType(type, index)!;
  }
  return type;
}
