// Ops of one shape print the same but for what the shape leaves out. The first is printed by its syntax,
// and later ones copy its text around those holes.

import type { Attr, FloatAttr, IntAttr } from "../ir/attributes.ts";
import { symbolName } from "../ir/functions.ts";
import { type Block, type Op, SideTable, type Value } from "../ir/handles.ts";
import { literalOf } from "../ir/shapes.ts";
import type { Printer } from "./printer.ts";

/** Any other hole is an index into what `namedBy` lists. */
enum Hole {
  End = -1,
  /** Also the end. */
  Body = -2,
  Literal = -3,
  Symbol = -4,
  /** From here down, the printer's gaps. */
  Gap = -5,
}

export class Stencils {
  /** Each stencil is a run of triples: the start and end of text in the output, and the hole that follows it. */
  private readonly pieces: number[] = [0];
  private readonly byKind = new SideTable<number>();
  /** What the op at hand names: values, and minus its successors. */
  private readonly named: number[] = [];
  private namedCount = 0;
  /** Where the text since the last hole starts; -1 unless a stencil is being made. */
  private textStart = -1;
  /** What that stencil is for, and where it starts among the pieces. */
  private kind = 0;
  private first = 0;
  /** The constant's number or the function's name, until it is printed. A syntax that spells it in its own way gets no stencil. */
  private awaited: Attr | string | undefined = undefined;

  constructor(private readonly p: Printer) {}

  /** Prints the op, if there is a stencil for its kind. Ops of one kind have one shape. */
  print(kind: number, op: Op): boolean {
    const { p, pieces, named } = this;
    let at = this.byKind.get(kind);
    if (!at) return false;
    const { ir } = p;
    const operands = ir.operandCount(op);
    if (ir.edge(op, 0) || ir.region(op)) this.namedBy(op);
    for (; ; at += 3) {
      p.repeat(pieces[at], pieces[at + 1]);
      const hole = pieces[at + 2];
      if (hole === Hole.End) return true;
      if (hole >= 0 && hole < operands) p.name(ir.operand(op, hole));
      else if (hole >= 0 && named[hole] > 0) p.name(named[hole] as Value);
      else if (hole >= 0) p.label(-named[hole] as Block);
      else if (hole === Hole.Literal) p.write(ir.attrs(op).literal!.literal);
      else if (hole === Hole.Symbol) p.symbol(symbolName(ir, op));
      else if (hole <= Hole.Gap) p.gap(p.gaps[Hole.Gap - hole]);
      else return !!p.body(op);
    }
  }

  /** What is printed from here to `end` becomes the kind's stencil, unless something spoils it. */
  begin(kind: number, op: Op): void {
    const { ir } = this.p;
    this.kind = kind;
    this.first = this.pieces.length;
    this.textStart = kind ? this.p.length : -1;
    this.awaited = !kind ? undefined : ir.regionCount(op) ? symbolName(ir, op) : literalOf(ir, op);
    if (kind) this.namedCount = this.namedBy(op);
  }

  end(beforeBody = false): void {
    if (this.awaited !== undefined) this.spoil();
    if (this.textStart < 0) return;
    this.cut(this.p.length, beforeBody ? Hole.Body : Hole.End);
    this.byKind.set(this.kind, this.first);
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

  gapHole(index: number): void {
    if (this.textStart >= 0) this.cut(this.p.length, Hole.Gap - index);
  }

  symbolHole(start: number, name: string): void {
    if (this.textStart < 0 || name !== this.awaited) return;
    this.cut(start, Hole.Symbol);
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
    this.awaited = undefined;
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
    if (ir.regionCount(op)) for (const arg of ir.args(ir.body(op) ?? 0)) named[count++] = arg;
    return count;
  }
}
