// How an op is declared. Generic passes read traits and interfaces from here, never op names.
import type { Meaning } from "../numeric/meaning.ts";
import type { Attr } from "./attributes.ts";
import type { AttrSpec, ValueSpec } from "./constraints.ts";
import type { Dict } from "./dict.ts";
import type { Op, Value } from "./handles.ts";
import { intern } from "./interned.ts";
import type { Ir } from "./ir.ts";
import type { Type } from "./types.ts";

export enum Trait {
  /** No effects and no undefined behaviour: it may be removed, merged and speculated. */
  Pure = 1 << 0,
  /** No effects, but some operands are undefined behaviour: it may be removed and merged, never speculated. */
  MayTrap = 1 << 1,
  /** Its only effect is to read memory, unless it is volatile or atomic. */
  ReadsMemory = 1 << 2,
  /** Its only effect is to make new memory, so it may be removed but not merged. */
  Allocates = 1 << 3,
  /** Its effects are those of the ops in its regions. */
  RecursiveEffects = 1 << 4,
  /** Invocations meet here: it is never duplicated or moved across control flow. */
  Convergent = 1 << 5,
  Commutative = 1 << 6,
  /** Works lane by lane. Its operands and results have one shape, though an operand may be a scalar. */
  Elementwise = 1 << 7,
  /** Its result is its `value` attribute. */
  Constant = 1 << 8,
  /** Its result is poison or undef. */
  Undefined = 1 << 9,
  Terminator = 1 << 10,
  /** Leaves its function with its operands. */
  Return = 1 << 11,
  /** Only hands values on, as calls, returns, yields, `scf.if` and `scf.while` do, so any of them can be split. */
  Forwards = 1 << 12,
  /** Its regions use no values from outside. */
  Isolated = 1 << 13,
  /** Named by `sym_name` in the nearest symbol table. */
  Symbol = 1 << 14,
  SymbolTable = 1 << 15,
  /** Has a `function_type`, and one region that is empty in a declaration. */
  Function = 1 << 16,
  /** Calls the symbol `callee` with its operands; with no `callee`, its first operand. */
  Call = 1 << 17,
  /** Each region has at most one block. */
  SingleBlock = 1 << 18,
  /** Its blocks need no terminator, and a value may be used before it is defined. */
  Graph = 1 << 19,
  /** Not declared by any dialect: it may have any effect, and its operands may go anywhere. */
  Unknown = 1 << 20,
  /** A function whose entry block has more arguments after its parameters. */
  ExtraArgs = 1 << 21,
}

/** Simplifies an op that need not exist yet, to a value that does or to a constant. */
export type Fold = (ir: Ir, operands: readonly Value[], type: Type, attrs: Dict) => Value | Attr | undefined;

export interface OpSpec {
  /** Its own operands, by name and in order. The arguments of successors belong to the edges. */
  readonly operands?: Readonly<Record<string, ValueSpec>>;
  readonly results?: Readonly<Record<string, ValueSpec>>;
  /** Its properties. One that has its default value is not stored. */
  readonly attrs?: Readonly<Record<string, AttrSpec>>;
  /** For an op with one list of operands: how many at its end the generic form counts as a segment of their own. */
  readonly trailingOperands?: (attrs: Dict) => number;
  readonly regions?: number | "variadic";
  readonly successors?: number | "variadic";
  readonly traits?: number;
  /** The ops that it may stand in, by name. */
  readonly parents?: readonly string[];
  /** The custom form: an assembly format (see `text/format.ts`), or what `customSyntax` gives. */
  readonly syntax?: string | object;
  /** The dialect whose prefix ops drop inside its regions. */
  readonly defaultDialect?: string;
  /** What each lane of the result is; a list for several results. */
  readonly meaning?: Meaning | readonly Meaning[];
  /** The arith or math op that computes the same. It lends its meaning and folds, and `lift-llvm` turns this op into it. */
  readonly twin?: OpDef;
  readonly fold?: Fold;
  /**
   * Says what is wrong beyond the declared constraints, as the text after `'name' op `. It is asked once for each
   * combination of attributes and types, unless the op has regions or `parents` or is a terminator or a symbol.
   */
  readonly verify?: (ir: Ir, op: Op) => string | undefined;
  /** The same for symbols that it names. `lookup` searches the nearest symbol table. */
  readonly verifySymbols?: (ir: Ir, op: Op, lookup: (name: string) => Op | undefined) => string | undefined;
  /** The name under which a result is printed, in place of a number. */
  readonly resultName?: (ir: Ir, op: Op, index: number) => string | undefined;
}

export interface NamedValueSpec extends ValueSpec {
  readonly name: string;
}

/** By id. */
export const allOpDefs: OpDef[] = [];

const dialectIds = new Map<string, number>();

/** A number for a dialect's name, which is quicker to compare. */
export const dialectId = (name: string): number => intern(dialectIds, name, () => dialectIds.size);

export class OpDef {
  readonly id: number = allOpDefs.push(this) - 1;
  readonly dialect: string;
  /** `dialectId` of that, and of the default dialect inside its regions. */
  readonly dialectId: number;
  readonly innerDialectId: number;
  readonly traits: number;
  readonly operands: readonly NamedValueSpec[];
  readonly results: readonly NamedValueSpec[];
  /** It has several operand lists of varying length, and so stores their sizes. */
  readonly isSegmented: boolean;
  /** The type of some operand or result follows from another's. */
  readonly hasDerivedTypes: boolean;
  readonly attrs: ReadonlyMap<string, AttrSpec>;
  readonly requiredAttrs: readonly string[];
  readonly regions: number | "variadic";
  readonly successors: number | "variadic";
  readonly meanings: readonly Meaning[] | undefined;
  readonly fold: OpSpec["fold"];
  readonly verify: OpSpec["verify"];
  readonly verifySymbols: OpSpec["verifySymbols"];
  readonly resultName: OpSpec["resultName"];
  readonly parents: OpSpec["parents"];

  constructor(
    readonly name: string,
    readonly spec: OpSpec,
  ) {
    this.dialect = name.slice(0, Math.max(0, name.indexOf(".")));
    this.dialectId = dialectId(this.dialect);
    this.innerDialectId = dialectId(spec.defaultDialect ?? "");
    this.traits = spec.traits ?? 0;
    this.operands = named(spec.operands);
    this.results = named(spec.results);
    this.isSegmented = this.operands.filter(({ count }) => count).length > 1;
    this.attrs = new Map(Object.entries(spec.attrs ?? {}));
    this.requiredAttrs = [...this.attrs.keys()].filter((key) => !this.attrs.get(key)!.optional);
    this.hasDerivedTypes = [...this.operands, ...this.results].some(({ source }) => source);
    this.regions = spec.regions ?? 0;
    this.successors = spec.successors ?? 0;
    this.meanings = typeof spec.meaning === "function" ? [spec.meaning] : (spec.meaning ?? spec.twin?.meanings);
    this.fold = spec.fold ?? spec.twin?.fold;
    this.verify = spec.verify;
    this.verifySymbols = spec.verifySymbols;
    this.resultName = spec.resultName;
    this.parents = spec.parents;
  }

  /** Whether it has any of these traits. */
  has(traits: number): boolean {
    return (this.traits & traits) !== 0;
  }
}

function named(specs: Readonly<Record<string, ValueSpec>> = {}): NamedValueSpec[] {
  return Object.entries(specs).map(([name, { accepts, summary, count, fixed, source, derive }]) => {
    return { name, accepts, summary, count, fixed, source, derive };
  });
}

export function defineOp(name: string, spec: OpSpec): OpDef {
  return new OpDef(name, spec);
}

/** The ops of a dialect that have been declared so far. */
export function declaredOps(dialect: string): OpDef[] {
  return allOpDefs.filter((def) => def.dialect === dialect && !def.has(Trait.Unknown));
}

/** A question that a pass asks of ops. A dialect answers it for its own, and so joins the pass. */
export class OpInterface<Model> {
  private readonly models: (Model | undefined)[] = [];

  attach(def: OpDef, model: Model): void {
    while (this.models.length <= def.id) this.models.push(undefined);
    this.models[def.id] = model;
  }

  of(def: OpDef): Model | undefined {
    return def.id < this.models.length ? this.models[def.id] : undefined;
  }
}
