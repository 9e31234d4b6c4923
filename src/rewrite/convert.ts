// One-to-many type conversion: each value of an illegal type becomes a list of legal parts.
//
// Ops are visited once, each after those that define its operands. Block arguments, edges, signatures, calls, regions,
// selects and poison are handled here; a `Conversion` says what the parts are and lowers the ops that compute on them.

import * as arith from "../dialects/arith/index.ts";
import { Build } from "../dialects/build.ts";
import { type Dict, noAttrs } from "../ir/dict.ts";
import { keepReachable } from "../ir/dominance.ts";
import { type AttrList, attrListOf, attrsAt, setSignature, signatureOf } from "../ir/functions.ts";
import type { Block, Op, Region, Value } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import { Trait } from "../ir/op-def.ts";
import { i1, type Type } from "../ir/types.ts";
import { concatMap } from "../support/lists.ts";

export type Parts = readonly Value[];

export interface Conversion {
  /** The types that stand for `type`; undefined where it is legal. Asked once for each type, with an op to blame. */
  parts(type: Type, op: Op): readonly Type[] | undefined;
  /**
   * Builds, through `converter.build`, what replaces an op with an illegal operand or result, and gives the parts of
   * each result. The new ops are not visited. With no answer the default applies, or else the op is an error.
   */
  lower(op: Op, converter: Converter): readonly Parts[] | undefined;
  /** Picks ops on legal types that `lower` should also see, and may leave. */
  also?(op: Op): boolean;
  /** Where values cross blocks and calls in another form than their parts, such as one vector of them. */
  readonly boundary?: Boundary;
}

export interface Boundary {
  types(type: Type): readonly Type[];
  pack(build: Build, parts: Parts, type: Type): Parts;
  unpack(build: Build, values: Parts, type: Type): Parts;
}

/** Converts everything inside `root`, and `root` too if it is a function. Unreachable blocks are removed. */
export function convertTypes(ir: Ir, root: Op, conversion: Conversion, build = new Build(ir)): void {
  new Converter(ir, conversion, build).run(root);
}

export class Converter {
  private converted = new Map<Value, Parts>();
  private readonly partTypes = new Map<Type, readonly Type[] | null>();
  /** The ids of types, inverted if illegal, in the places that their low bits give. This settles most values. */
  private readonly verdicts = new Int32Array(16).fill(2 ** 30);
  /** Old ops stay until their function is done, so that `lower` can look at what defines an operand. */
  private replaced: Op[] = [];

  constructor(
    readonly ir: Ir,
    private readonly conversion: Conversion,
    readonly build: Build,
  ) {}

  run(root: Op): void {
    if (this.ir.def(root).has(Trait.Function)) this.signature(root);
    this.scope(root);
  }

  /** Converts regions whose values nothing else sees, and then forgets their parts. */
  private scope(owner: Op): void {
    const { converted, replaced } = this;
    this.converted = new Map();
    this.replaced = [];
    this.regions(owner);
    for (let i = 0; i < this.replaced.length; i++) this.ir.erase(this.replaced[i]);
    this.converted = converted;
    this.replaced = replaced;
  }

  /** The parts of an operand. A legal value is its own one part. */
  parts(value: Value): Parts {
    return this.converted.get(value) ?? [value];
  }

  operand(op: Op, index: number): Parts {
    return this.parts(this.ir.operand(op, index));
  }

  /** Undefined where the type is legal. */
  partsOfType(type: Type, op: Op): readonly Type[] | undefined {
    let known = this.partTypes.get(type);
    if (known === undefined) {
      known = this.conversion.parts(type, op) ?? null;
      this.partTypes.set(type, known);
    }
    this.verdicts[type.id & 15] = known ? ~type.id : type.id;
    return known ?? undefined;
  }

  private isLegal(value: Value, op: Op): boolean {
    const id = this.ir.typeId(value);
    const verdict = this.verdicts[id & 15];
    return verdict === id || (verdict !== ~id && !this.partsOfType(this.ir.type(value), op));
  }

  private outerTypes(type: Type, op: Op): readonly Type[] {
    const parts = this.partsOfType(type, op);
    return parts ? (this.conversion.boundary?.types(type) ?? parts) : [type];
  }

  private outgoing(values: readonly Value[]): Value[] {
    const { boundary } = this.conversion;
    return concatMap(values, (value) => {
      const parts = this.converted.get(value);
      return parts && boundary ? boundary.pack(this.build, parts, this.ir.type(value)) : (parts ?? [value]);
    });
  }

  private incoming(values: Parts, type: Type, op: Op): Parts {
    const { boundary } = this.conversion;
    return boundary && this.partsOfType(type, op) ? boundary.unpack(this.build, values, type) : values;
  }

  private bind(old: Value, parts: Parts, op: Op): void {
    if (this.isLegal(old, op)) return void this.ir.replaceUses(old, parts[0]);
    this.converted.set(old, parts);
    for (let i = 0; i < parts.length; i++) this.ir.inheritName(parts[i], old);
  }

  private regions(op: Op): void {
    for (let i = 0; i < this.ir.regionCount(op); i++) this.region(this.ir.region(op, i), op);
  }

  private region(region: Region, owner: Op): void {
    const { ir } = this;
    for (const block of keepReachable(ir, region)) {
      const ops = ir.ops(block);
      this.blockArgs(block, owner);
      for (let i = 0; i < ops.length; i++) this.op(ops[i]);
    }
  }

  private blockArgs(block: Block, owner: Op): void {
    const { ir } = this;
    const blamed = ir.def(owner).has(Trait.Function) && ir.firstIncoming(block) ? ir.firstOp(block)! : owner;
    if (ir.args(block).every((arg) => this.isLegal(arg, blamed))) return;
    const old = [...ir.args(block)];
    if (ir.def(owner).has(Trait.Unknown)) this.refuse(owner, old);
    this.build.atStart(block).loc = ir.loc(blamed);
    const args = concatMap(old, (arg) => {
      const type = ir.type(arg);
      if (!this.partsOfType(type, blamed)) return [arg];
      const values = this.outerTypes(type, blamed).map((each) => ir.addArg(block, each));
      this.bind(arg, this.incoming(values, type, blamed), blamed);
      return values;
    });
    ir.setArgs(block, args);
  }

  private isTouched(op: Op): boolean {
    const { ir } = this;
    for (let i = ir.operandCount(op) - 1; i >= 0; i--) if (!this.isLegal(ir.operand(op, i), op)) return true;
    for (let i = ir.resultCount(op) - 1; i >= 0; i--) if (!this.isLegal(ir.result(op, i), op)) return true;
    return false;
  }

  private op(op: Op): void {
    const { ir, conversion } = this;
    if (ir.def(op).has(Trait.Function)) this.signature(op);
    if (ir.edgeCount(op) && this.converted.size) this.edges(op);
    const isTouched = this.isTouched(op);
    let results: readonly Parts[] | undefined;
    if (isTouched || conversion.also?.(op)) {
      this.build.before(op);
      results = conversion.lower(op, this);
    }
    if (isTouched) results ??= this.byDefault(op) ?? this.refuse(op, [...ir.operands(op), ...ir.results(op)]);
    if (!results) return void (ir.def(op).has(Trait.Isolated) ? this.scope(op) : this.regions(op));
    for (let i = 0; i < results.length; i++) this.bind(ir.result(op, i), results[i], op);
    if (results.length) this.replaced.push(op);
    else ir.erase(op);
    ir.checkGrowth(op);
  }

  private edges(op: Op): void {
    const { ir } = this;
    this.build.before(op);
    for (const edge of ir.edges(op)) {
      const args = ir.edgeArgs(edge);
      if (args.some((arg) => this.converted.has(arg))) ir.setEdgeArgs(edge, this.outgoing(args));
    }
  }

  private byDefault(op: Op): readonly Parts[] | undefined {
    const { ir, build } = this;
    const def = ir.def(op);
    if (def.has(Trait.Forwards)) return this.forward(op);
    if (def.has(Trait.Undefined))
      return [this.partsOfType(ir.resultType(op), op)!.map((type) => build.value(def, [], type))];
    if ((def.spec.twin ?? def) !== arith.select || ir.operandType(op, 0) !== i1) return undefined;
    const otherwise = this.operand(op, 2);
    return [this.operand(op, 1).map((part, i) => build.select(this.operand(op, 0)[0], part, otherwise[i]))];
  }

  /** The same op on the parts, with its regions. */
  forward(op: Op): Parts[] {
    const { ir, build } = this;
    const types = ir.types(ir.results(op));
    const outer = types.map((type) => this.outerTypes(type, op));
    const attrs = this.spreadAttrs(op, ir.types(ir.operands(op)), types);
    const copy = ir.createOp(
      ir.def(op),
      this.outgoing(ir.operands(op)),
      concatMap(outer, (each) => each),
      attrs,
      ir.loc(op),
    );
    ir.insert(copy, ir.blockOf(op), op);
    ir.createRegions(copy, ir.regionCount(op));
    for (let i = 0; i < ir.regionCount(op); i++) ir.moveBlocks(ir.region(op, i), ir.region(copy, i));
    this.regions(copy);
    build.before(op);
    const results = ir.results(copy);
    return types.map((type, i) => this.incoming(results.splice(0, outer[i].length), type, op));
  }

  private signature(func: Op): void {
    const { inputs, results } = signatureOf(this.ir, func);
    const isIllegal = (type: Type): unknown => this.partsOfType(type, func);
    if (!inputs.some(isIllegal) && !results.some(isIllegal)) return;
    const spread = (types: readonly Type[]): Type[] => concatMap(types, (type) => this.outerTypes(type, func));
    this.ir.setAttrs(func, this.spreadAttrs(func, inputs, results));
    setSignature(this.ir, func, spread(inputs), spread(results));
  }

  /** What was said of a converted parameter or result does not hold for its parts, but for narrowc's own notes. */
  private spreadAttrs(op: Op, inputs: readonly Type[], results: readonly Type[]): Dict {
    const spread = (attrs: Dict, list: AttrList, types: readonly Type[]): Dict => {
      if (!attrs.has(list)) return attrs;
      const dicts = types.flatMap((type, i) => {
        const said = attrsAt(this.ir, op, list, i);
        const kept = this.partsOfType(type, op) ? said.filter((name) => name.startsWith("nc.")) : said;
        return this.outerTypes(type, op).map((_, part) => (part ? noAttrs : kept));
      });
      return attrs.with(list, attrListOf(dicts));
    };
    return spread(spread(this.ir.attrs(op), "arg_attrs", inputs), "res_attrs", results);
  }

  private refuse(op: Op, values: readonly Value[]): never {
    const type = this.ir.types(values).find((each) => this.partsOfType(each, op));
    return this.ir.fail(op, `'${this.ir.def(op).name}' uses the type '${type}', which cannot be converted in this op`);
  }
}
