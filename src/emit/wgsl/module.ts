// What the functions of one WGSL module share: names, types, constants and the declarations that they ask for.
import { KnownBits } from "../../analysis/known-bits.ts";
import { symbolsOf } from "../../ir/functions.ts";
import { type Op, SideTable, type Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { f16, f32, i1, i32, type Type } from "../../ir/types.ts";
import type { Feature, Target } from "../../target/target.ts";
import { Statements } from "../statements/index.ts";
import { atRuntime, call, compound, type Expression, literal } from "./expression.ts";
import { HELPERS, type Helper } from "./helpers.ts";
import { floatLiteral, unsignedLiteral } from "./literals.ts";
import { Names } from "./names.ts";

export class Module {
  readonly names = new Names();
  readonly symbols: ReadonlyMap<string, Op>;
  readonly statements: Statements;
  readonly knownBits: KnownBits;
  readonly features = new Set<Feature>();
  /** By value, for `Body`. */
  readonly expressions: (Expression | undefined)[];
  readonly states = new SideTable<Value>();
  /** The WGSL name of each function. */
  readonly symbolNames = new Map<Op, string>();
  /** The text of overrides and helpers, by name. */
  readonly overrides = new Map<string, string>();
  readonly helpers = new Map<string, string>();

  constructor(
    readonly ir: Ir,
    private readonly target: Target,
  ) {
    this.symbols = symbolsOf(ir, ir.module);
    this.statements = new Statements(ir, this.symbols);
    this.expressions = new Array(ir.valueLimit);
    this.knownBits = new KnownBits(ir);
  }

  require(feature: Feature, user: Op): void {
    if (!this.target.features.has(feature))
      this.ir.fail(user, `this needs the feature '${feature}'; add it to --features if the device has it`);
    this.features.add(feature);
  }

  typeName(type: Type, user: Op): string {
    if (type === i32) return "u32";
    if (type === i1) return "bool";
    if (type === f32) return "f32";
    if (type !== f16) this.ir.fail(user, `WGSL has no type for '${type}'`);
    this.require("float16", user);
    return "f16";
  }

  override(name: string, id: number, fallback: number): string {
    intern(this.overrides, name, () => `@id(${id}) override ${name}: u32 = ${fallback};`);
    return name;
  }

  helper(name: Helper, ...args: Expression[]): Expression {
    this.helpers.set(name, HELPERS[name]);
    return atRuntime(call(name, ...args));
  }

  constant(type: Type, bits: number, user: Op): Expression {
    this.typeName(type, user);
    if (type === i1) return literal(bits ? "true" : "false");
    if (type.kind !== "float") return literal(unsignedLiteral(bits), bits);
    const text = floatLiteral(type.format, bits);
    return text ? literal(text) : this.runtimeConstant(type, bits);
  }

  /** A constant that WGSL does not take for one. */
  runtimeConstant(type: Type, bits: number): Expression {
    return fromBits(type, this.helper("nc_runtime", literal(unsignedLiteral(bits))));
  }
}

/** The value of that type whose bits are the low ones of a u32. */
export function fromBits(type: Type, word: Expression): Expression {
  if (type === f16) return compound(`bitcast<vec2h>(${word.text}).x`, "", [word]);
  return type === f32 ? call("bitcast<f32>", word) : type === i1 ? call("bool", word) : word;
}

export function toBits(type: Type, value: Expression): Expression {
  if (type === f16) return call("bitcast<u32>", call("vec2h", value, literal("0.0h")));
  return type === f32 ? call("bitcast<u32>", value) : type === i1 ? call("u32", value) : value;
}
