// Ops of one shape print the same but for the values and blocks that they name. The first is printed by its syntax,
// and later ones copy its text around those holes.

import type { Attr, FloatAttr, IntAttr } from "../ir/attributes.ts";
import { type Block, type Op, SideTable, type Value } from "../ir/handles.ts";
import { literalOf } from "../ir/shapes.ts";
import type { Printer } from "./printer.ts";

/** Any other hole is an index into what `namedBy` lists. */
enum Hole {
  End = -1,
  Literal = -2,
}

export class Stencils {
  /** Each stencil is a run of triples: the start and end of text in the output, and the hole that follows it. */
  private readonly pieces: number[] = [0];
  private readonly byShape = new SideTable<number>();
  /** What the op at hand names: values, and minus its successors. */
  private readonly named: number[] = [];
  private namedCount = 0;
  /** Where the text since the last hole starts; -1 unless a stencil is being made. */
  private textStart = -1;
  /** Where that stencil starts among the pieces. */
  private first = 0;
  /** The constant's number, until it is printed. A syntax that spells it in its own way gets no stencil. */
  private awaited: Attr | undefined = undefined;

  constructor(private readonly p: Printer) {}

  /** Prints the op, if there is a stencil for its shape. */
  print(shape: number, op: Op): boolean {
    const { p, pieces, named } = this;
    let at = this.byShape.get(shape);
    if (!at) return false;
    this.namedBy(op);
    for (; ; at += 3) {
      p.repeat(pieces[at], pieces[at + 1]);
      if (pieces[at + 2] === Hole.End) return true;
      const filling = pieces[at + 2] === Hole.Literal ? 0 : named[pieces[at + 2]];
      if (filling === 0) p.literal(literalOf(p.ir, op)!);
      else if (filling > 0) p.value(filling as Value);
      else p.label(-filling as Block);
    }
  }

  /** What is printed from here to `end` becomes the shape's stencil, unless something spoils it. */
  begin(shape: number, op: Op): void {
    this.first = this.pieces.length;
    this.textStart = shape ? this.p.length : -1;
    this.awaited = shape ? literalOf(this.p.ir, op) : undefined;
    if (shape) this.namedCount = this.namedBy(op);
  }

  end(shape: number): void {
    if (this.awaited) this.spoil();
    this.awaited = undefined;
    if (this.textStart < 0) return;
    this.pieces.push(this.textStart, this.p.length, Hole.End);
    this.byShape.set(shape, this.first);
    this.textStart = -1;
  }

  /** The printer has just named something, from `start` on. */
  hole(start: number, named: number): void {
    if (this.textStart < 0) return;
    const index = this.named.indexOf(named);
    if (index < 0 || index !== this.named.lastIndexOf(named, this.namedCount - 1)) return void this.spoil();
    this.cut(start, index);
  }

  /** Whether this is the number that the shape at hand leaves open. */
  isLiteral(attr: Attr): attr is IntAttr | FloatAttr {
    return attr === this.awaited;
  }

  literalHole(start: number): void {
    if (this.textStart >= 0) this.cut(start, Hole.Literal);
    this.awaited = undefined;
  }

  private cut(start: number, hole: number): void {
    this.pieces.push(this.textStart, start, hole);
    this.textStart = this.p.length;
  }

  /** The op's text depends on more than its shape. */
  spoil(): void {
    if (this.textStart >= 0) this.pieces.length = this.first;
    this.textStart = -1;
  }

  private namedBy(op: Op): number {
    const { named } = this;
    const { ir } = this.p;
    let count = 0;
    for (let i = 0, operands = ir.operandCount(op); i < operands; i++) named[count++] = ir.operand(op, i);
    for (let i = 0, edges = ir.edgeCount(op); i < edges; i++) {
      const edge = ir.edge(op, i);
      named[count++] = -ir.target(edge);
      for (let k = 0, args = ir.edgeArgCount(edge); k < args; k++) named[count++] = ir.edgeArg(edge, k);
    }
    return count;
  }
}
