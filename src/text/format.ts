// Assembly formats: one line that says how an op is both read and printed, as in MLIR's ODS.
//
//   $name                 an operand (or list of them), or an attribute, spelt as its declaration allows
//   `text`                a keyword or punctuation; `` removes the next space and ` ` adds one
//   type($name)           the type of an operand or result; those left out follow from `exactly` and `sameAs`
//   functional-type($a, $b)
//   attr-dict             the attributes not shown elsewhere; also attr-dict-with-keyword
//   ( … $name^ … )?       present only if the marked operand or attribute is; the first item decides when reading
//   successor             the next edge, with its arguments
//   region                the next region
//   custom<Name>          a `Directive`
import { type Attr, denseArrayAttr, spellScalar, stringAttr, unitAttr } from "../ir/attributes.ts";
import type { AttrSpec } from "../ir/constraints.ts";
import type { Op, Value } from "../ir/handles.ts";
import type { NamedValueSpec, OpDef } from "../ir/op-def.ts";
import { SEGMENT_SIZES, valuesNamed } from "../ir/segments.ts";
import { i32, type Type } from "../ir/types.ts";
import type { OpState, Parser } from "./parser.ts";
import type { Printer } from "./printer.ts";
import type { ValueRef } from "./scopes.ts";

/** Reads and prints what follows an op's name. `print` starts with its own space. */
export interface Syntax {
  parse(p: Parser, state: OpState): void;
  print(p: Printer, op: Op): void;
}

/** A part of a format that is written by hand. A space is printed before it unless the format removes that. */
export interface Directive {
  /** The attributes that it shows, which `attr-dict` leaves out. */
  readonly attrs?: readonly string[];
  parse(p: Parser, state: OpState, fields: Fields): void;
  print(p: Printer, op: Op): void;
}

class Format {
  constructor(
    readonly text: string,
    readonly directives: Readonly<Record<string, Directive>>,
  ) {}
}

/** For `OpSpec.syntax`: a format with directives. */
export function format(text: string, directives: Readonly<Record<string, Directive>>): object {
  return new Format(text, directives);
}

/** For `OpSpec.syntax`: one that is written by hand. */
export function customSyntax(syntax: Syntax): object {
  return syntax;
}

const syntaxes = new Map<OpDef, Syntax>();

export function syntaxOf(def: OpDef): Syntax | undefined {
  let syntax = syntaxes.get(def);
  if (syntax || def.spec.syntax === undefined) return syntax;
  const declared = typeof def.spec.syntax === "string" ? new Format(def.spec.syntax, {}) : def.spec.syntax;
  syntax = declared instanceof Format ? new CompiledFormat(def, declared) : (declared as Syntax);
  syntaxes.set(def, syntax);
  return syntax;
}

/** The operands and types read so far: one slot for each declared operand, then each result. A list's slot holds an array. */
export class Fields {
  readonly refs: (ValueRef | readonly ValueRef[] | undefined)[];
  readonly types: (Type | readonly Type[] | undefined)[];

  constructor(private readonly specs: readonly NamedValueSpec[]) {
    this.refs = new Array(specs.length);
    this.types = new Array(specs.length);
  }

  setOperand(name: string, refs: ValueRef | readonly ValueRef[]): void {
    this.refs[slotOf(this.specs, name)] = refs;
  }

  setType(name: string, types: Type | readonly Type[]): void {
    this.types[slotOf(this.specs, name)] = types;
  }
}

function slotOf(specs: readonly NamedValueSpec[], name: string | undefined): number {
  return specs.findIndex((spec) => spec.name === name);
}

interface Item {
  parse(p: Parser, state: OpState, fields: Fields): void;
  print(p: Printer, op: Op): void;
  /** Whether it comes next, for the first item of a group. */
  starts?(p: Parser): boolean;
  /** Whether the op has it, for the anchor of a group. */
  present?(p: Printer, op: Op): boolean;
}

const TOKENS = /`[^`]*`|[\w-]+\([^)]*\)|custom<\w+>|\)\?|[(^]|\$?[\w-]+/g;
const NO_REFS: readonly ValueRef[] = [];

class CompiledFormat implements Syntax {
  private readonly specs: readonly NamedValueSpec[];
  private readonly sources: readonly number[];
  private readonly items: readonly Item[];
  private readonly shown = [SEGMENT_SIZES];
  // The state of compilation.
  private readonly tokens: string[];
  private spacing: "none" | "after-punctuation" | "after-word" = "after-word";
  private edges = 0;
  private regions = 0;

  constructor(
    private readonly def: OpDef,
    private readonly declared: Format,
  ) {
    this.specs = [...def.operands, ...def.results];
    this.sources = this.specs.map((spec) => slotOf(this.specs, spec.source));
    this.tokens = declared.text.match(TOKENS) ?? [];
    this.items = this.sequence().items;
  }

  parse(p: Parser, state: OpState): void {
    const fields = new Fields(this.specs);
    const { items, specs, def } = this;
    for (let i = 0; i < items.length; i++) items[i].parse(p, state, fields);
    for (let slot = 0; slot < def.operands.length; slot++) {
      const refs = fields.refs[slot] ?? NO_REFS;
      const type = this.typeAt(p, state, fields, slot);
      if (!Array.isArray(refs)) state.operands.push(p.resolve(refs as ValueRef, type as Type));
      else if (Array.isArray(type)) for (const value of p.resolveAll(refs, type, state.at)) state.operands.push(value);
      else for (const ref of refs) state.operands.push(p.resolve(ref, type as Type));
    }
    if (def.isSegmented)
      state.set(
        SEGMENT_SIZES,
        denseArrayAttr(
          i32,
          def.operands.map((_, slot) => [fields.refs[slot] ?? []].flat().length),
        ),
      );
    const types: Type[] = [];
    for (let slot = def.operands.length; slot < specs.length; slot++) {
      const type = this.typeAt(p, state, fields, slot);
      if (Array.isArray(type)) for (const each of type) types.push(each);
      else types.push(type as Type);
    }
    state.types = types;
  }

  private typeAt(p: Parser, state: OpState, fields: Fields, slot: number): Type | readonly Type[] {
    const spec = this.specs[slot];
    const known = fields.types[slot] ?? spec.fixed;
    if (known) return known;
    if (this.sources[slot] < 0) return spec.count ? [] : p.fail(`expected the type of '${spec.name}'`, state.at);
    const found = this.typeAt(p, state, fields, this.sources[slot]);
    const source = Array.isArray(found) ? found[0] : found;
    return spec.derive ? spec.derive(source) : source;
  }

  print(p: Printer, op: Op): void {
    const { items } = this;
    for (let i = 0; i < items.length; i++) items[i].print(p, op);
  }

  private sequence(): { items: Item[]; anchor: Item } {
    const items: Item[] = [];
    let anchor = 0;
    for (let token = this.tokens.shift(); token && token !== ")?"; token = this.tokens.shift()) {
      if (token === "^") anchor = items.length - 1;
      else if (token === "``") this.spacing = "none";
      else items.push(this.item(token));
    }
    return { items, anchor: items[anchor] };
  }

  /** The space before an item, by ODS's rules. */
  private space(literal?: string): string {
    const tight = this.spacing === "after-punctuation" ? /^[>)}\],]$/ : /^[<>(){}[\],]$/;
    const space = this.spacing === "none" || (literal && tight.test(literal)) ? "" : " ";
    this.spacing =
      !literal || /^\w/.test(literal) ? "after-word" : /^[<({[]$/.test(literal) ? "none" : "after-punctuation";
    return space;
  }

  private item(token: string): Item {
    const names = [...token.matchAll(/\$(\w+)/g)].map((match) => match[1]);
    if (token === "(") return this.group();
    if (token[0] === "`") return this.literal(token.slice(1, -1));
    if (token.startsWith("attr-dict")) return this.attrDict(token !== "attr-dict");
    if (token[0] === "$") return this.def.attrs.has(names[0]) ? this.attribute(names[0]) : this.operand(names[0]);
    if (token.startsWith("type(")) return this.type(names[0]);
    if (token.startsWith("functional-type(")) return this.functionalType(names[0], names[1]);
    const space = this.space();
    if (token === "successor") {
      const position = this.edges++;
      return { parse: (p, state) => p.edge(state), print: (p, op) => p.write(space).edge(p.ir.edge(op, position)) };
    }
    if (token === "region") {
      const position = this.regions++;
      return {
        parse: (p, state) => {
          state.regions = [...state.regions, p.region()];
        },
        print: (p, op) => p.write(space).region(p.ir.region(op, position)),
      };
    }
    const directive = this.declared.directives[token.slice("custom<".length, -1)];
    if (!directive) throw new Error(`the format of ${this.def.name} has an unknown item, ${token}`);
    this.shown.push(...(directive.attrs ?? []));
    return { parse: directive.parse, print: (p, op) => directive.print(p.write(space), op) };
  }

  private group(): Item {
    const { items, anchor } = this.sequence();
    return {
      parse(p, state, fields) {
        if (items[0].starts!(p)) for (let i = 0; i < items.length; i++) items[i].parse(p, state, fields);
      },
      print(p, op) {
        if (anchor.present!(p, op)) for (let i = 0; i < items.length; i++) items[i].print(p, op);
      },
    };
  }

  private literal(text: string): Item {
    if (text === " ") {
      this.spacing = "none";
      return { parse() {}, print: (p) => p.write(" ") };
    }
    const spaced = this.space(text) + text;
    return { parse: (p) => p.expect(text), print: (p) => p.write(spaced), starts: (p) => p.sees(text) };
  }

  private attrDict(withKeyword: boolean): Item {
    const { shown } = this;
    if (this.spacing === "after-punctuation") this.spacing = "after-word";
    return {
      parse: (p, state) => (withKeyword ? p.attrDictWithKeyword(state) : p.attrDict(state)),
      print: (p, op) => p.attrDict(op, shown, withKeyword),
    };
  }

  /** Gets the value under a name that stands for exactly one, with no list made where its position is fixed. */
  private single(name: string): (p: Printer, op: Op) => Value {
    const slot = slotOf(this.specs, name);
    const operands = this.def.operands.length;
    const isFixed = this.specs.slice(slot < operands ? 0 : operands, slot).every((spec) => !spec.count);
    if (!isFixed) return (p, op) => valuesNamed(p.ir, op, name)[0];
    return slot < operands ? (p, op) => p.ir.operand(op, slot) : (p, op) => p.ir.result(op, slot - operands);
  }

  private operand(name: string): Item {
    const slot = slotOf(this.specs, name);
    const space = this.space();
    const { count } = this.specs[slot];
    const single = this.single(name);
    if (!count) {
      return {
        parse: (p, _, fields) => {
          fields.refs[slot] = p.operand();
        },
        print: (p, op) => p.write(space).value(single(p, op)),
      };
    }
    return {
      parse: (p, _, fields) => {
        fields.refs[slot] = count === "variadic" ? p.operands() : p.sees("%") ? [p.operand()] : [];
      },
      print: (p, op) => p.write(space).values(valuesNamed(p.ir, op, name)),
      starts: (p) => p.sees("%"),
      present: (p, op) => valuesNamed(p.ir, op, name).length > 0,
    };
  }

  private type(name: string): Item {
    const slot = slotOf(this.specs, name);
    const space = this.space();
    const single = this.single(name);
    if (!this.specs[slot].count) {
      return {
        parse: (p, _, fields) => {
          fields.types[slot] = p.type();
        },
        print: (p, op) => p.write(space).typeOf(single(p, op)),
      };
    }
    return {
      parse(p, _, fields) {
        const first = p.optionalType();
        fields.types[slot] = first ? [first, ...(p.accept(",") ? p.types() : [])] : [];
      },
      print: (p, op) => p.write(space).typesOf(valuesNamed(p.ir, op, name)),
      present: (p, op) => valuesNamed(p.ir, op, name).length > 0,
    };
  }

  /** `$operands` and `$results` stand for all of them, unless one is so named. */
  private functionalType(inputs: string, results: string): Item {
    const space = this.space();
    const sides = [this.slotsOf(inputs, this.def.operands), this.slotsOf(results, this.def.results)];
    const { specs } = this;
    const valuesOf = (p: Printer, op: Op, slots: number[]): Value[] =>
      slots.flatMap((slot) => valuesNamed(p.ir, op, specs[slot].name));
    return {
      parse(p, state, fields) {
        const type = p.functionType();
        [type.inputs, type.results].forEach((types, side) => {
          const rest = [...types];
          const spare = types.length - sides[side].length + 1;
          if (sides[side].some((slot) => specs[slot].count) ? spare < 0 : spare !== 1)
            p.fail("the function type has the wrong number of types", state.at);
          for (const slot of sides[side]) fields.types[slot] = specs[slot].count ? rest.splice(0, spare) : rest.shift();
        });
      },
      print: (p, op) => p.write(space).functionalType(valuesOf(p, op, sides[0]), valuesOf(p, op, sides[1])),
    };
  }

  private slotsOf(name: string, all: readonly NamedValueSpec[]): number[] {
    const slot = slotOf(this.specs, name);
    return slot >= 0 ? [slot] : all.map((spec) => this.specs.indexOf(spec));
  }

  private attribute(name: string): Item {
    const spec = this.def.attrs.get(name)!;
    this.shown.push(name);
    const present = (p: Printer, op: Op): boolean => p.ir.attrs(op).has(name);
    if (spec.kind === "unit") return { parse: (_, state) => state.set(name, unitAttr), print() {}, present };
    const space = this.space();
    const { read, write, starts } = attributeSyntax(name, spec);
    return {
      parse: (p, state) => state.set(name, read(p)),
      print: (p, op) => write(p.write(space), p.ir.attr(op, name) ?? spec.fallback!),
      starts,
      present,
    };
  }
}

interface AttributeSyntax {
  read(p: Parser): Attr;
  write(p: Printer, attr: Attr): unknown;
  starts(p: Parser): boolean;
}

/** An attribute in a format leaves out what its declaration already says. */
function attributeSyntax(name: string, { enumeration, type, kind }: AttrSpec): AttributeSyntax {
  if (enumeration) {
    return {
      read: (p) => p.enumeration(enumeration),
      write: (p, attr) => attr.kind === "enum" && p.write(enumeration.spec.spaced ? " " : "").write(attr.keyword),
      starts: (p) => enumeration.cases.has(p.peekKeyword()),
    };
  }
  if (name === "sym_name") {
    return {
      read: (p) => stringAttr(p.symbol()),
      write: (p, attr) => attr.kind === "string" && p.symbol(attr.value),
      starts: (p) => p.sees("@"),
    };
  }
  if (kind === "string")
    return { read: (p) => stringAttr(p.string()), write: (p, attr) => p.attr(attr), starts: (p) => p.sees('"') };
  if (kind === "dense-array") {
    return {
      read: (p) =>
        denseArrayAttr(
          type!,
          p.list("[", "]", () => p.bigInteger()),
        ),
      write: (p, attr) =>
        attr.kind === "dense-array" && p.write(`[${attr.bits.map((bits) => spellScalar(type!, bits)).join(", ")}]`),
      starts: (p) => p.sees("["),
    };
  }
  return {
    read: (p) => p.attribute(type),
    write: (p, attr) =>
      type && (attr.kind === "int" || attr.kind === "float") ? p.write(spellScalar(type, attr.bits)) : p.attr(attr),
    starts: (p) => (type ? p.seesNumber : ["#", "@", "[", '"'].some((first) => p.sees(first))),
  };
}
