// The verifier: one walk that checks ops, blocks, dominance and symbols.
import { ints } from "../support/ints.ts";
import { DominatorTree } from "./dominance.ts";
import type { Block, Op, Region, Value } from "./handles.ts";
import type { Ir } from "./ir.ts";
import { type OpDef, Trait } from "./op-def.ts";
import { declarationFault, structureFault } from "./verify-op.ts";

/** A region that the walk is in. */
interface Scope {
  readonly region: Region;
  readonly owner: OpDef;
  block: Block;
  dominators: DominatorTree | undefined;
}

/** What is known of a shape. For a plain one, only its operands' dominance is left to check. */
enum Verdict {
  GoodTypes = 1,
  Plain,
}

const NEARBY = 4;
const NOWHERE = -1 as Block;

/** Throws a `CompileError` at the first fault. */
export function verify(ir: Ir, root: Op = ir.module): void {
  new Verifier(ir).ops(root, ir.nextOp(root));
}

class Verifier {
  private readonly scopes: Scope[] = [];
  /** The block of each value whose definition the walk has passed. */
  private readonly homes: Int32Array;
  /** The block that the walk is in, and the entry of its region. */
  private block = NOWHERE;
  private entry = NOWHERE;
  /** The last other block that was found to dominate it. */
  private above = NOWHERE;
  private symbolUsers: Op[] = [];

  constructor(private readonly ir: Ir) {
    this.homes = ints(ir.valueLimit);
  }

  /** From `first` up to `end`, or to the end of the block. */
  ops(first: Op | undefined, end: Op | undefined): void {
    const { ir, homes, block, entry } = this;
    const { verified } = ir.shapes;
    for (let op = first; op && op !== end; op = ir.nextOp(op)) {
      const isPlain = verified.get(ir.notedShape(op)) === Verdict.Plain || this.declaration(op, ir.def(op));
      for (let i = 0, count = ir.operandCount(op); i < count; i++) {
        // Most values come from earlier in the same block, or from the entry block.
        const home = homes[ir.operand(op, i)];
        if (home !== block && home !== entry) this.use(op, ir.operand(op, i), i);
      }
      if (!isPlain) this.parts(op, ir.def(op));
      for (let value = ir.result(op), last = value + ir.resultCount(op); value < last; value++) homes[value] = block;
    }
  }

  private parts(op: Op, def: OpDef): void {
    const { ir } = this;
    if (ir.edgeCount(op)) this.edges(op);
    if (def.verifySymbols) this.symbolUsers.push(op);
    if (def.has(Trait.SymbolTable)) this.symbolTable(op, def);
    else for (let i = 0, count = ir.regionCount(op); i < count; i++) this.region(op, def, ir.region(op, i));
  }

  private report(op: Op, fault: string | undefined): void {
    if (fault) this.ir.fail(op, `'${this.ir.def(op).name}' op ${fault}`);
  }

  /** Checks the op alone, and says whether it is plain. */
  private declaration(op: Op, def: OpDef): boolean {
    const { ir } = this;
    if (def.has(Trait.Unknown)) return false;
    const shape = ir.shapes.of(op);
    const verdict = ir.shapes.verified.get(shape);
    if (verdict === Verdict.Plain) return true;
    this.report(
      op,
      (verdict ? undefined : declarationFault(ir, op, def)) ?? structureFault(ir, op, def) ?? def.verify?.(ir, op),
    );
    if (verdict || !shape) return false;
    const dependsOnPlace =
      def.has(Trait.Terminator | Trait.Symbol | Trait.Function) || def.parents || def.verifySymbols || def.successors;
    ir.shapes.verified.set(shape, dependsOnPlace ? Verdict.GoodTypes : Verdict.Plain);
    return false;
  }

  private edges(op: Op): void {
    const { ir } = this;
    if (ir.nextOp(op)) ir.fail(op, "operation with block successors must terminate its parent block");
    let position = ir.operandCount(op);
    for (let i = 0, count = ir.edgeCount(op); i < count; i++) {
      const edge = ir.edge(op, i);
      if (ir.regionOf(ir.target(edge)) !== ir.regionOf(ir.blockOf(op)))
        ir.fail(op, "branching to block of a different region");
      for (let k = 0; k < ir.edgeArgCount(edge); k++) this.use(op, ir.edgeArg(edge, k), position++);
    }
  }

  private region(op: Op, owner: OpDef, region: Region): void {
    const { ir } = this;
    const entry = ir.firstBlock(region);
    if (!entry) return;
    if (ir.firstIncoming(entry)) ir.fail(op, "entry block of region may not have predecessors");
    const needsTerminator = !owner.has(Trait.Graph | Trait.Unknown) || ir.nextBlock(entry);
    const scope: Scope = { region, owner, block: entry, dominators: undefined };
    const { block: outerBlock, entry: outerEntry } = this;
    this.entry = entry;
    this.scopes.push(scope);
    for (let block: Block | undefined = entry; block; block = ir.nextBlock(block)) {
      scope.block = this.block = block;
      this.above = NOWHERE;
      const args = ir.args(block);
      for (let i = 0; i < args.length; i++) this.homes[args[i]] = block;
      this.ops(ir.firstOp(block), undefined);
      if (!needsTerminator) continue;
      const last = ir.lastOp(block) ?? ir.fail(op, "empty block: expect at least a terminator");
      if (!ir.def(last).has(Trait.Terminator | Trait.Unknown))
        ir.fail(last, `block with no terminator, has ${ir.def(last).name}`);
    }
    this.scopes.pop();
    this.block = outerBlock;
    this.entry = outerEntry;
    this.above = NOWHERE;
  }

  /** Whether `below` can be entered only through `above`, a few steps up. That spares most functions a dominator tree. */
  private leadsOnlyTo(above: Block, below: Block): boolean {
    const { ir } = this;
    for (let block = below, steps = 0; steps < NEARBY; steps++) {
      const edge = ir.firstIncoming(block);
      if (!edge || ir.nextIncoming(edge)) return false;
      block = ir.origin(edge);
      if (block === above) return true;
    }
    return false;
  }

  private use(user: Op, value: Value, position: number): void {
    const home = this.homes[value] as Block;
    if (home === this.block || home === this.entry || home === this.above) return;
    this.distantUse(user, value, position);
    if (home) this.above = home;
  }

  private distantUse(user: Op, value: Value, position: number): void {
    const { ir, scopes } = this;
    const block = ir.definingBlock(value);
    const definer = ir.definingOp(value);
    const region = block > 0 ? ir.regionOf(block) : 0;
    for (let depth = scopes.length - 1; depth >= 0; depth--) {
      const scope = scopes[depth];
      if (scope.region === region) {
        if (scope.block === block && this.homes[value]) return;
        if (scope.owner.has(Trait.Graph | Trait.Unknown) && !ir.nextBlock(ir.firstBlock(scope.region)!)) return;
        if (block !== scope.block && this.leadsOnlyTo(block, scope.block)) return;
        scope.dominators ??= new DominatorTree(ir, scope.region);
        if (
          scope.block === block ? !scope.dominators.isReachable(block) : scope.dominators.dominates(block, scope.block)
        )
          return;
        break;
      }
      if (scope.owner.has(Trait.Isolated)) {
        if (!scopes.some((outer) => outer.region === region)) break;
        this.report(user, "using value defined outside the region");
      }
    }
    ir.fail(
      user,
      `operand #${position} does not dominate this use`,
      definer ? [ir.note(definer, "operand defined here")] : [],
    );
  }

  private symbolTable(table: Op, def: OpDef): void {
    const { ir, symbolUsers: outerUsers } = this;
    const symbols = new Map<string, Op>();
    this.symbolUsers = [];
    for (const region of ir.regions(table)) this.region(table, def, region);
    for (const region of ir.regions(table)) {
      for (const block of ir.blocks(region))
        for (let op = ir.firstOp(block); op; op = ir.nextOp(op)) this.declare(op, symbols);
    }
    const lookup = (name: string): Op | undefined => symbols.get(name);
    for (const op of this.symbolUsers) this.report(op, ir.def(op).verifySymbols!(ir, op, lookup));
    this.symbolUsers = outerUsers;
  }

  private declare(op: Op, symbols: Map<string, Op>): void {
    const { ir } = this;
    const name = ir.attrs(op).symbolName?.value;
    if (name === undefined) return;
    const earlier = symbols.get(name);
    if (earlier)
      ir.fail(op, `redefinition of symbol named '${name}'`, [ir.note(earlier, "see existing symbol definition here")]);
    symbols.set(name, op);
  }
}
