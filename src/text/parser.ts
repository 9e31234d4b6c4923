// Reads MLIR text: ops, blocks and regions. Custom syntaxes call the public methods.

import type { Attr } from "../ir/attributes.ts";
import { type Dict, noAttrs } from "../ir/dict.ts";
import { type Block, type Loc, type Op, SideTable, type Value } from "../ir/handles.ts";
import { toByteString } from "../ir/interned.ts";
import { Ir } from "../ir/ir.ts";
import { locationAttr, unknownLocation } from "../ir/location.ts";
import { type OpDef, Trait } from "../ir/op-def.ts";
import type { Type } from "../ir/types.ts";
import { Ascii } from "../support/ascii.ts";
import type { Source } from "../support/source.ts";
import { AttrParser } from "./attr-parser.ts";
import { syntaxOf } from "./format.ts";
import { LineCache } from "./line-cache.ts";
import { splitEdgeArgs, storedAttrs, UNKNOWN_PROPERTIES } from "./properties.ts";
import { type Registry, unknownOp } from "./registry.ts";
import { Class, type Word } from "./scanner.ts";
import { type RegionArg, Scopes, type ValueRef } from "./scopes.ts";
import type { ParseOptions } from "./type-parser.ts";

const NOTHING: readonly never[] = [];

/** An op that is being read. */
export class OpState {
  operands: Value[] = [];
  /** Of its results. */
  types: readonly Type[] = NOTHING;
  attrs: Dict = noAttrs;
  successors: readonly Block[] = NOTHING;
  successorArgs: readonly (readonly Value[])[] = NOTHING;
  regions: readonly (readonly Block[])[] = NOTHING;

  constructor(
    readonly def: OpDef,
    readonly at: number,
  ) {}

  set(name: string, attr: Attr | undefined): void {
    this.attrs = this.attrs.with(name, attr);
  }

  addSuccessor(block: Block, args: readonly Value[] = NOTHING): void {
    if (this.successors === NOTHING) [this.successors, this.successorArgs] = [[], []];
    (this.successors as Block[]).push(block);
    (this.successorArgs as (readonly Value[])[]).push(args);
  }
}

export class Parser extends AttrParser {
  readonly ir: Ir;
  private readonly scopes: Scopes;
  private readonly lines: LineCache;
  private readonly opsByWord = new Map<Word, OpDef>();
  /** The op whose custom syntax is being read. */
  private current: OpDef | undefined = undefined;
  /** The op around us whose default dialect holds. */
  private lender: OpDef | undefined = undefined;
  /** By minus a stated location: the alias from the end of the file that it names, and where. */
  private readonly awaitedAliases = new SideTable<number>();
  private readonly awaitedAt = new SideTable<number>();
  private lastAwaited = 0;
  /** Where the last trailing location started. */
  locationStart = 0;

  constructor(source: Source, registry: Registry, options: ParseOptions) {
    super(source, registry, options);
    this.ir = new Ir(source);
    this.scopes = new Scopes(this, this.ir);
    this.lines = new LineCache(this, this.ir, this.scopes);
  }

  /** Reads the whole input. Ops that are not in one module are put into one. */
  file(): Ir {
    const { ir } = this;
    const moduleDef = this.registry.ops.get("builtin.module")!;
    const body = ir.createBlock();
    this.scopes.enter();
    while (!this.atEnd) {
      if (this.sees("#") || this.sees("!")) this.aliasDefinition();
      else if (this.sees("{-#")) this.resources();
      else this.operation(body);
    }
    this.scopes.leave();
    this.scopes.requireDefinedSince(0);
    for (let stated = 1; stated <= this.lastAwaited; stated++)
      if (this.awaitedAliases.get(stated)) this.restate(stated);
    const first = ir.firstOp(body);
    if (first && !ir.nextOp(first) && ir.def(first) === moduleDef) ir.module = first;
    else {
      const wholeFile = locationAttr({ form: "file", file: toByteString(this.source.name), line: 0, column: 0 });
      ir.module = ir.createOp(moduleDef, [], [], noAttrs, ir.statedLoc(0, wholeFile));
      ir.createRegions(ir.module, 1);
      ir.insertBlock(body, ir.region(ir.module));
    }
    return ir;
  }

  private restate(stated: number): void {
    const at = this.awaitedAt.get(stated);
    const attr =
      this.attrAlias(this.awaitedAliases.get(stated)) ?? this.fail("operation location alias was never defined", at);
    this.ir.restate(-stated, attr.kind === "location" ? attr : this.fail(`expected location, but found '${attr}'`, at));
  }

  private resources(): void {
    let end = this.at;
    while (!this.matches(end, "#-}")) {
      if (end >= this.bytes.length) this.fail("expected '#-}' to end these resources");
      end = this.matches(end, '"') ? this.stringEnd(end) : end + 1;
    }
    this.ir.resources += `${this.slice(this.at, end + 3).replaceAll("\r", "")}\n`;
    this.moveTo(end + 3);
  }

  // Ops

  private operation(block: Block): void {
    if (!this.lines.replay(block, this.lender ? this.lender.id : -1)) this.namedOp(block);
  }

  private namedOp(block: Block): void {
    const { ir } = this;
    const names = this.sees("%") ? this.resultNames() : NOTHING;
    const op = this.spelledOp();
    ir.insert(op, block);
    if (names.length) this.nameResults(op, names);
    if (!ir.regionCount(op)) this.lines.learn(op);
  }

  private spelledOp(): Op {
    const { ir } = this;
    const outer = this.current;
    const state = this.knownFunction() ?? (this.sees('"') ? this.genericOp() : this.customOp());
    const { def, at } = state;
    this.current = outer;
    if (def.has(Trait.Isolated)) this.scopes.requireDefinedSince(at);
    const op = ir.createOp(def, state.operands, state.types, storedAttrs(def, state.attrs), this.trailingLocation(at));
    if (state.successors.length) ir.setSuccessors(op, state.successors, state.successorArgs);
    if (state.regions.length) this.attachRegions(op, state);
    return op;
  }

  private knownFunction(): OpState | undefined {
    const { at } = this;
    const header = this.lines.replayHeader();
    if (!header) return undefined;
    const state = new OpState(header.def, at);
    state.attrs = header.attrs;
    this.current = header.def;
    state.regions = [this.body(header.args)];
    return state;
  }

  private nameResults(op: Op, names: readonly ValueRef[]): void {
    const count = this.ir.resultCount(op);
    const named = names.reduce((sum, { number }) => sum + number, 0);
    if (!count) this.fail("cannot name an operation with no results", names[0].at);
    if (named !== count) this.fail(`operation defines ${count} results but was provided ${named} to bind`, names[0].at);
    let position = 0;
    for (const { name, at, number } of names) {
      this.scopes.define(name, at, this.ir.result(op, position), number);
      position += number;
    }
  }

  private attachRegions(op: Op, { regions }: OpState): void {
    this.ir.createRegions(op, regions.length);
    for (let i = 0; i < regions.length; i++)
      for (let k = 0; k < regions[i].length; k++) this.ir.insertBlock(regions[i][k], this.ir.region(op, i));
  }

  /** `%a, %b:2 =`. Each `number` is how many results the name covers. */
  private resultNames(): ValueRef[] {
    const names: ValueRef[] = [];
    do {
      const { at } = this;
      const name = this.sigilWord(Ascii.Percent, "an SSA value name");
      const number = this.accept(":") ? this.integer() : 1;
      if (number < 1) this.fail("expected named operation to have at least 1 result", at);
      names.push({ name, number, at });
    } while (this.accept(","));
    this.expect("=");
    return names;
  }

  private customOp(): OpState {
    const { at } = this;
    const end = this.identifierEnd();
    if (end === at) this.expected("an operation name");
    const word = this.takeWord(end);
    const def = this.opsByWord.get(word) ?? this.findOp(word, at);
    const syntax =
      syntaxOf(def) ?? this.fail(`'${def.name}' has no custom form; write it in generic form, in quotes`, at);
    const state = new OpState(def, at);
    this.current = def;
    syntax.parse(this, state);
    return state;
  }

  private findOp(word: Word, at: number): OpDef {
    const name = this.textOf(word);
    const def = this.registry.ops.get(name);
    if (def) this.opsByWord.set(word, def);
    return (
      def ??
      this.registry.ops.get(`${this.lender?.spec.defaultDialect ?? ""}.${name}`) ??
      this.registry.ops.get(`builtin.${name}`) ??
      this.fail(
        `custom op '${name}' is unknown; to pass it through unchanged, print the input with 'mlir-opt --mlir-print-op-generic'`,
        at,
      )
    );
  }

  private genericOp(): OpState {
    const { at } = this;
    const name = this.string();
    if (!name || name.includes("\0")) this.fail("an operation name cannot be empty or hold a null character", at);
    const state = new OpState(this.registry.ops.get(name) ?? unknownOp(name), at);
    const isUnknown = state.def.has(Trait.Unknown);
    if (isUnknown && COMPLETE_DIALECTS.includes(state.def.dialect) && !UPSTREAM_ONLY.includes(name)) {
      this.fail(
        `unregistered operation '${name}' found in dialect ('${state.def.dialect}') that does not allow unknown operations`,
        at,
      );
    }
    if (isUnknown && !this.registry.dialects.has(state.def.dialect))
      this.requireUnregistered(state.def.dialect || name, at);
    this.current = undefined;
    const refs = this.list("(", ")", () => this.operand());
    if (this.sees("[")) state.successors = this.list("[", "]", () => this.successor());
    if (this.accept("<")) {
      const properties = this.dictionary();
      state.attrs = isUnknown ? noAttrs.with(UNKNOWN_PROPERTIES, properties) : properties;
      this.expect(">");
    }
    if (this.sees("(")) state.regions = this.list("(", ")", () => this.region());
    this.attrDict(state);
    this.expect(":");
    const { inputs, results } = this.functionType();
    state.operands = this.resolveAll(refs, inputs, at);
    state.types = results;
    splitEdgeArgs(this, state);
    return state;
  }

  /** An optional `{…}`, which joins the op's attributes. */
  attrDict(state: OpState): void {
    if (!this.sees("{")) return;
    const { at } = this;
    const written = this.dictionary();
    if (state.attrs === noAttrs) state.attrs = written;
    else {
      for (let i = 0; i < written.size; i++) {
        if (state.attrs.has(written.names[i]))
          this.fail(`attribute '${written.names[i]}' occurs more than once in the attribute list`, at);
        state.set(written.names[i], written.values[i]);
      }
    }
  }

  /** An optional `attributes {…}`. */
  attrDictWithKeyword(state: OpState): void {
    if (!this.accept("attributes")) return;
    if (!this.sees("{")) this.expected("'{'");
    this.attrDict(state);
  }

  /** An optional `loc(…)` after something that starts at `at`. */
  trailingLocation(at: number): Loc {
    this.locationStart = this.at;
    if (!this.accept("loc")) return at;
    const open = this.at;
    const end = this.matches(open, "(#") ? this.skipClass(open + 2, Class.Suffix) : 0;
    const alias = end > open + 2 && !this.holdsDot(open, end) && this.wordAt(open + 1, end);
    if (!alias || this.attrAlias(alias)) return this.ir.statedLoc(at, this.parenthesizedLocation());
    this.lastAwaited = -this.ir.statedLoc(at, unknownLocation);
    this.awaitedAliases.set(this.lastAwaited, alias);
    this.awaitedAt.set(this.lastAwaited, open);
    this.moveTo(end);
    this.expect(")");
    return -this.lastAwaited;
  }

  // Values

  private sigilWord(sigil: Ascii, what: string): Word {
    const end = this.byte(this.at) === sigil ? this.skipClass(this.at + 1, Class.Suffix) : 0;
    return end > this.at + 1 ? this.takeWord(end) : this.expected(what);
  }

  operand(): ValueRef {
    const { at } = this;
    const name = this.sigilWord(Ascii.Percent, "an SSA operand");
    const number = this.isClass(this.at + 1, Class.Digit) && this.accept("#") ? this.integer() : 0;
    return { name, number, at };
  }

  /** Any number of operands with commas between. */
  operands(): ValueRef[] {
    return this.sees("%") ? this.commaList(() => this.operand()) : [];
  }

  resolve(ref: ValueRef, type: Type): Value {
    return this.scopes.resolve(ref, type);
  }

  resolveAll(refs: readonly ValueRef[], types: readonly Type[], at = this.at): Value[] {
    if (refs.length !== types.length)
      this.fail(`number of operands and types do not match: got ${refs.length} operands and ${types.length} types`, at);
    return refs.map((ref, i) => this.resolve(ref, types[i]));
  }

  /** `%a, %b : type, type`, or nothing. */
  typedOperands(): Value[] {
    const { at } = this;
    const refs = this.operands();
    if (!refs.length) return [];
    this.expect(":");
    return this.resolveAll(refs, this.types(), at);
  }

  // Blocks and regions

  successor(): Block {
    const { at } = this;
    return this.scopes.useBlock(this.sigilWord(Ascii.Caret, "a block name"), at);
  }

  /** `^block`, or `^block(%a : type)`. */
  edge(state: OpState): void {
    const block = this.successor();
    const hasArgs = this.accept("(");
    state.addSuccessor(block, hasArgs ? this.typedOperands() : undefined);
    if (hasArgs) this.expect(")");
  }

  /** `{ … }`, as blocks that are in no region yet. */
  region(args: readonly RegionArg[] = NOTHING): Block[] {
    const { current, lender } = this;
    if (current) this.lender = current.spec.defaultDialect ? current : undefined;
    this.expect("{");
    this.scopes.enter();
    const blocks = this.nested(() => this.blocks(args));
    this.scopes.leave();
    this.lender = lender;
    return blocks;
  }

  /** An optional body, as the one region of a function whose syntax has nothing after it. */
  functionBody(state: OpState, args: readonly RegionArg[]): void {
    const hasBody = this.sees("{");
    if (hasBody) this.lines.learnHeader({ def: state.def, attrs: state.attrs, args });
    state.regions = [hasBody ? this.body(args) : []];
  }

  private body(args: readonly RegionArg[]): Block[] {
    const { at } = this;
    const blocks = this.region(args);
    return blocks.length ? blocks : this.fail("expected non-empty function body", at);
  }

  private blocks(args: readonly RegionArg[]): Block[] {
    const blocks: Block[] = [];
    if (args.length && this.sees("^")) this.fail("invalid block name in region with named arguments");
    if (args.length || !(this.sees("}") || this.sees("^"))) {
      blocks.push(this.ir.createBlock());
      for (let i = 0; i < args.length; i++) this.defineArg(blocks[0], args[i]);
    }
    while (this.byte(this.at) !== Ascii.ClosingBrace) {
      if (this.byte(this.at) === Ascii.Caret) blocks.push(this.blockHeader());
      else this.operation(blocks[blocks.length - 1]);
    }
    this.expect("}");
    return blocks;
  }

  private blockHeader(): Block {
    const { at } = this;
    const block = this.scopes.defineBlock(this.sigilWord(Ascii.Caret, "a block name"), at);
    if (this.sees("(")) {
      this.list("(", ")", () => {
        const ref = this.operand();
        this.expect(":");
        this.defineArg(block, { ref, type: this.type(), loc: this.trailingLocation(ref.at) });
      });
    }
    this.expect(":");
    return block;
  }

  private defineArg(block: Block, { ref, type, loc = ref.at }: RegionArg): void {
    const value = this.ir.addArg(block, type);
    this.scopes.define(ref.name, ref.at, value);
    if (!this.options.keepDetails) return;
    this.ir.argLocs.set(value, loc);
    this.ir.names.set(value, this.textOf(ref.name).slice(1));
  }
}

/** We declare all ops of these dialects, but for the few listed, so any other name in them is a mistake. */
const COMPLETE_DIALECTS = ["builtin", "func", "cf", "arith", "ub", "nc"];
const UPSTREAM_ONLY = ["arith.scaling_extf", "arith.scaling_truncf"];
