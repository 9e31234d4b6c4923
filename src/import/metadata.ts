// Reads metadata nodes, each when it is first looked into.

import { intern } from "../ir/interned.ts";
import { Ascii } from "../support/ascii.ts";
import { Class } from "../text/scanner.ts";
import type { Constant, Constants } from "./constants.ts";
import { integerOf } from "./expressions.ts";
import type { Reader } from "./reader.ts";

/** A string is a quoted one or a keyword; flags are keywords joined by `|`. */
export type Datum = Node | Constant | string | number | bigint | undefined;

interface Content {
  /** Such as `DILocation`; empty for a tuple. */
  readonly kind: string;
  readonly distinct: boolean;
  readonly items: readonly Datum[];
  readonly fields: ReadonlyMap<string, Datum>;
}

export class Node {
  private content: Content | undefined = undefined;

  constructor(
    /** Where it is defined. */
    readonly at: number,
    private readonly read: () => Content,
  ) {}

  private get loaded(): Content {
    this.content ??= this.read();
    return this.content;
  }

  get kind(): string {
    return this.loaded.kind;
  }

  get distinct(): boolean {
    return this.loaded.distinct;
  }

  get items(): readonly Datum[] {
    return this.loaded.items;
  }

  /** Those of its items that are nodes. */
  get nodes(): Node[] {
    return this.items.filter((item) => item instanceof Node);
  }

  field(name: string): Datum {
    return this.loaded.fields.get(name);
  }

  node(name: string): Node | undefined {
    return asNode(this.field(name));
  }

  text(name: string): string | undefined {
    return asText(this.field(name));
  }

  number(name: string): number | undefined {
    return asNumber(this.field(name));
  }
}

export const asNode = (datum: Datum): Node | undefined => (datum instanceof Node ? datum : undefined);
export const asText = (datum: Datum): string | undefined => (typeof datum === "string" ? datum : undefined);
export const asConstant = (datum: Datum): Constant | undefined =>
  typeof datum === "object" && !(datum instanceof Node) ? datum : undefined;
export const asNumber = (datum: Datum): number | undefined =>
  typeof datum === "number" || typeof datum === "bigint" ? Number(datum) : integerOf(asConstant(datum));

/** The nodes on an instruction, function or global, by their names such as `dbg`. */
export type Attachments = readonly (readonly [name: string, node: Node])[];

export const attached = (attachments: Attachments, name: string): Node | undefined =>
  attachments.find((each) => each[0] === name)?.[1];

export class Metadata {
  private readonly p: Reader;
  private readonly nodes = new Map<string, Node>();

  constructor(private readonly constants: Constants) {
    this.p = constants.p;
  }

  /** `!0`, or `!llvm.ident`, without its `!`. */
  named(name: string): Node | undefined {
    const known = this.nodes.get(name);
    if (known) return known;
    const entity = this.p.outline.metadata.get(name);
    return (
      entity &&
      intern(this.nodes, name, () => new Node(entity.at, () => this.p.readEntity(entity, () => this.content())))
    );
  }

  /** `!name !node`. */
  attachment(): [string, Node] {
    return [this.p.name("!"), this.node()];
  }

  /** A reference, or a node in place. The latter is only skipped for now, since it may name a function's own values. */
  node(): Node {
    const { p } = this;
    const { at } = p;
    if (p.next === Ascii.Bang && p.isClass(at + 1, Class.Digit)) {
      const name = p.name("!");
      return this.named(name) ?? p.fail(`use of undefined metadata '!${name}'`, at);
    }
    p.accept("distinct");
    if (p.next !== Ascii.Bang) p.expected("a metadata node");
    p.moveTo(p.skipClass(p.at + 1, Class.Identifier));
    if (!p.sees("{") && !p.sees("(")) p.expected("a metadata node");
    p.skipBrackets();
    return new Node(at, () => p.readAt(at, () => this.content()));
  }

  private content(): Content {
    const { p } = this;
    const distinct = p.accept("distinct");
    p.expect("!");
    const fields = new Map<string, Datum>();
    if (p.sees("{")) return { kind: "", distinct, fields, items: p.list("{", "}", () => this.operand()) };
    const kind = p.keyword("a metadata node");
    const items: Datum[] = [];
    p.list("(", ")", () => {
      if (p.byte(p.identifierEnd()) !== Ascii.Colon) return items.push(this.field());
      const name = p.keyword();
      p.expect(":");
      return fields.set(name, this.field());
    });
    return { kind, distinct, items, fields };
  }

  /** A member of a tuple, or an argument of type `metadata`. */
  operand(): Datum {
    const { p } = this;
    if (p.accept("null")) return undefined;
    if (p.matches(p.at, '!"')) return p.name("!");
    return p.next === Ascii.Bang || p.sees("distinct") ? this.node() : this.constants.operand(p.valueType());
  }

  private field(): Datum {
    const { p } = this;
    if (p.next === Ascii.Quote) return p.string();
    if (p.seesNumber) return p.bigInteger();
    if (p.sees("{")) return void p.skipBrackets();
    const keyword = p.peekKeyword();
    if (!keyword || /^(null|distinct|i\d+|ptr|half|float|double)$/.test(keyword)) return this.operand();
    let flags = p.keyword();
    while (p.accept("|")) flags += `|${p.seesNumber ? p.integer() : p.keyword()}`;
    return flags;
  }
}
