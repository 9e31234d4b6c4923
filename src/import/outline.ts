// Finds where each top-level entity starts. LLVM IR refers forwards freely, so the reader then visits them in the order
// that it needs, and reads metadata only on demand.
import { Ascii } from "../support/ascii.ts";
import type { Lexer } from "./lexer.ts";

export interface Entity {
  /** Where it starts, and where what follows its `=` or keyword does. */
  readonly at: number;
  readonly bodyAt: number;
  /** Where the next one starts. */
  end: number;
}

export class Outline {
  readonly types = new Map<string, Entity>();
  readonly globals = new Map<string, Entity>();
  readonly comdats = new Map<string, Entity>();
  readonly metadata = new Map<string, Entity>();
  readonly attributeGroups = new Map<string, Entity>();
  readonly functions: Entity[] = [];
  /** `target …`, `module asm` and `source_filename`. */
  readonly settings: Entity[] = [];
  private last: Entity | undefined = undefined;

  constructor(private readonly p: Lexer) {}

  read(): void {
    const { p } = this;
    const tables = new Map([
      ["%", this.types],
      ["@", this.globals],
      ["$", this.comdats],
      ["!", this.metadata],
      ["#", this.attributeGroups],
      // Summaries for link-time optimisation, which nothing reads.
      ["^", new Map<string, Entity>()],
    ]);
    while (!p.atEnd) {
      const first = String.fromCharCode(p.next);
      const table = tables.get(first);
      if (table) this.name(first, table);
      else if (first === "(" || first === "[" || first === "{") p.skipBrackets();
      else this.word();
      if (!this.last) p.readAt(0, () => p.expected("a top-level entity of LLVM IR, such as 'define'"));
    }
  }

  private open(at: number): Entity {
    if (this.last) this.last.end = at;
    this.last = { at, bodyAt: this.p.at, end: this.p.bytes.length };
    return this.last;
  }

  private name(sigil: string, table: Map<string, Entity>): void {
    const { p } = this;
    const { at } = p;
    p.moveTo(p.nameEnd(at + 1));
    if (!p.accept("=")) return;
    const entity = this.open(at);
    p.at = at;
    const name = p.name(sigil);
    p.moveTo(entity.bodyAt);
    if (table.has(name) && sigil !== "#") p.fail(`redefinition of '${sigil}${name}'`, at);
    table.set(name, entity);
  }

  private word(): void {
    const { p } = this;
    const { at } = p;
    const keyword = p.peekKeyword();
    p.moveTo(Math.max(p.nameEnd(at), at + 1));
    if (keyword === "define" || keyword === "declare") this.functions.push(this.open(at));
    else if (keyword === "module" || keyword === "source_filename" || (keyword === "target" && !p.sees("(")))
      this.settings.push(this.open(at));
    else if ((keyword === "attributes" && p.next === Ascii.Hash) || keyword.startsWith("uselistorder")) this.open(at);
  }
}
