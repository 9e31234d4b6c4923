// Most lines of a large file repeat an earlier one but for what `LineKey` leaves out.
// The parser reads each distinct line a few times, and further repeats are built from what that gave, with no grammar involved.

import { stringAttr } from "../ir/attributes.ts";
import { type Dict, noAttrs } from "../ir/dict.ts";
import { type Block, type Op, SideTable, type Value } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import type { OpDef } from "../ir/op-def.ts";
import { literalOf } from "../ir/shapes.ts";
import type { Type } from "../ir/types.ts";
import { LineKey } from "./line-key.ts";
import { literalAttr, parseLiteral } from "./literals.ts";
import type { Parser } from "./parser.ts";
import { Class } from "./scanner.ts";
import type { RegionArg, Scopes } from "./scopes.ts";

/** Values to pass on: for each, which of the line's names gives it and the id of the type that it must have. */
interface ValueList {
  readonly names: readonly number[];
  readonly types: readonly number[];
  /** Filled anew for each op. */
  readonly values: Value[];
}

interface Template {
  readonly def: OpDef;
  readonly attrs: Dict;
  readonly shape: number;
  /** The type of the line's number, where that differs from line to line. */
  readonly literalType: Type | undefined;
  readonly results: readonly Type[];
  /** The first so many names are of results, and the op's name starts `gap` bytes after them. */
  readonly resultNames: number;
  readonly gap: number;
  readonly hasLocation: boolean;
  readonly operands: ValueList;
  readonly targets: readonly number[];
  readonly edgeArgs: readonly ValueList[];
  /** Filled anew for each op. */
  readonly blocks: Block[];
  readonly passed: readonly Value[][];
}

/** A function up to the brace that opens its body. */
export interface Header {
  readonly def: OpDef;
  readonly attrs: Dict;
  readonly args: readonly RegionArg[];
}

/** A line is learnt once it has come this often, which repays the work. */
const SIGHTINGS = 3;

export class LineCache {
  private readonly key: LineKey;
  /** The number of the line that was last scanned. The next two are by that number. */
  private line = 0;
  private readonly sightings = new SideTable<number>();
  /** One more than an index into `templates`, or the complement of one into `headers`. */
  private readonly places = new SideTable<number>();
  private readonly templates: Template[] = [];
  private readonly headers: Header[] = [];

  constructor(
    private readonly p: Parser,
    private readonly ir: Ir,
    private readonly scopes: Scopes,
  ) {
    this.key = new LineKey(p);
  }

  /** Builds the op that comes next, if its line is known and its operands are defined with the right types. */
  replay(block: Block, context: number): boolean {
    const { p, ir, key } = this;
    this.line = key.scan(context);
    const place = this.places.get(this.line);
    if (place <= 0) return false;
    const template = this.templates[place - 1];
    const { operands, edgeArgs, literalType, results, resultNames } = template;
    if (!this.fill(operands)) return false;
    for (let i = 0; i < edgeArgs.length; i++) if (!this.fill(edgeArgs[i])) return false;
    const at = resultNames ? this.nameEnd(resultNames - 1) + template.gap : p.at;
    const op = ir.createOp(
      template.def,
      operands.values,
      results,
      literalType ? this.literalAttrs(literalType) : template.attrs,
      at,
    );
    if (edgeArgs.length) this.link(op, template);
    ir.noteShape(op, template.shape);
    ir.insert(op, block);
    for (let i = 0; i < resultNames; i++)
      this.scopes.define(key.names[i], key.offsets[i], ir.result(op, i), resultNames > 1 ? 1 : results.length);
    p.end = key.end;
    p.at = key.next;
    if (template.hasLocation) ir.setLoc(op, p.trailingLocation(at));
    return true;
  }

  private nameEnd(index: number): number {
    return this.p.skipClass(this.key.offsets[index] + 1, Class.Suffix);
  }

  private literalAttrs(type: Type): Dict {
    const { p } = this;
    p.at = this.key.literal;
    return noAttrs.with("value", literalAttr(p, parseLiteral(p), type));
  }

  private link(op: Op, { targets, blocks, passed }: Template): void {
    const { names, offsets } = this.key;
    for (let i = 0; i < targets.length; i++) blocks[i] = this.scopes.useBlock(names[targets[i]], offsets[targets[i]]);
    this.ir.setSuccessors(op, blocks, passed);
  }

  private fill({ names, types, values }: ValueList): boolean {
    for (let i = 0; i < names.length; i++) {
      const value = this.scopes.defined(this.key.names[names[i]]);
      if (!value || this.ir.typeId(value) !== types[i]) return false;
      values[i] = value;
    }
    return true;
  }

  /** Reads up to the brace of a known header, where `replay` has just given nothing. */
  replayHeader(): Header | undefined {
    const { p, key } = this;
    const place = this.places.get(this.line);
    if (place >= 0) return undefined;
    const { def, attrs, args } = this.headers[~place];
    p.at = key.brace;
    return {
      def,
      attrs: attrs.with("sym_name", stringAttr(p.textOf(key.symbol))),
      args: args.map(({ type }, i) => ({
        ref: { name: key.names[i], number: 0, at: key.offsets[i] },
        type,
        loc: key.offsets[i],
      })),
    };
  }

  private isDue(): boolean {
    const { line, sightings } = this;
    if (!line || this.places.get(line)) return false;
    sightings.set(line, sightings.get(line) + 1);
    return sightings.get(line) >= SIGHTINGS;
  }

  /** Offers a function that the parser has read as far as its body. */
  learnHeader({ def, attrs, args }: Header): void {
    const { p, key } = this;
    if (!key.symbol || p.at !== key.brace || args.length !== key.nameCount || !this.isDue()) return;
    const isPlain = args.every(({ ref, loc }, i) => ref.at === key.offsets[i] && loc === ref.at);
    if (isPlain && attrs.string("sym_name") === p.textOf(key.symbol))
      this.places.set(this.line, -this.headers.push({ def, attrs: attrs.with("sym_name", undefined), args }));
  }

  /** Offers an op without regions that the parser has just read and named, where `replay` gave none. */
  learn(op: Op): void {
    const { p, ir, key } = this;
    const fits = key.hasLocation ? p.locationStart === key.next : ir.loc(op) >= 0 && p.end <= key.end && p.at > key.end;
    if (!fits || key.symbol || (key.literal && key.literal !== p.numberStart) || !this.isDue()) return;
    const template = key.literal && !literalOf(ir, op) ? undefined : this.templateOf(op);
    if (template) this.places.set(this.line, this.templates.push(template));
  }

  /** None unless each name of the line stands for a different result, operand or successor. */
  private templateOf(op: Op): Template | undefined {
    const { ir, scopes, key } = this;
    const at = ir.offsetOf(ir.loc(op));
    const names = [...key.names.subarray(0, key.nameCount)];
    const resultNames = names.filter((_, i) => key.offsets[i] < at).length;
    const isBlock = (i: number): boolean => this.p.matches(key.offsets[i], "^");
    const named = names.map((name, i) => (i < resultNames || isBlock(i) ? 0 : scopes.defined(name)));
    const namedBlocks = names.map((name, i) => isBlock(i) && scopes.knownBlock(name));
    const listOf = (values: Value[]): ValueList => ({
      names: values.map((value) => named.indexOf(value)),
      types: values.map((value) => ir.typeId(value)),
      values,
    });
    const operands = listOf(ir.operands(op));
    const edgeArgs = ir.edges(op).map((edge) => listOf(ir.edgeArgs(edge)));
    const blocks = ir.edges(op).map((edge) => ir.target(edge));
    const targets = blocks.map((block) => namedBlocks.indexOf(block));
    const used = new Set([...operands.names, ...targets, ...edgeArgs.flatMap((list) => list.names)]);
    if (resultNames + used.size !== names.length || used.has(-1)) return undefined;
    if (resultNames > 1 && resultNames !== ir.resultCount(op)) return undefined;
    return {
      def: ir.def(op),
      attrs: ir.attrs(op),
      shape: ir.shapes.of(op),
      literalType: key.literal ? literalOf(ir, op)!.type : undefined,
      results: ir.types(ir.results(op)),
      resultNames,
      gap: resultNames && at - this.nameEnd(resultNames - 1),
      hasLocation: key.hasLocation,
      operands,
      targets,
      edgeArgs,
      blocks,
      passed: edgeArgs.map(({ values }) => values),
    };
  }
}
