// The verifier: one walk that checks ops, blocks, dominance and symbols.
import { DominatorTree } from "./dominance.ts";
import type { Block, Op, Region, Value } from "./handles.ts";
import type { Ir } from "./ir.ts";
import { type OpDef, Trait } from "./op-def.ts";
import { signatureFault, structureFault } from "./verify-op.ts";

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
  new Verifier(ir).op(root);
}

class Verifier {
  private readonly scopes: Scope[] = [];
  /** The block of each value whose definition the walk has passed. */
  private readonly homes: Int32Array;
  /** The block that the walk is in, and the entry of its region. */
  private block = NOWHERE;
  private entry = NOWHERE;
  private symbols = new Map<string, Op>();
  private readonly lookup = (name: string): Op | undefined => this.symbols.get(name);
  private symbolUsers: Op[] = [];

  constructor(private readonly ir: Ir) {
    this.homes = new Int32Array(ir.valueLimit);
  }

  op(op: Op): void {
    const { ir, homes } = this;
    const isPlain = ir.shapes.verified.get(ir.shapes.of(op)) === Verdict.Plain;
    if (!isPlain) this.declaration(op, ir.def(op));
    for (let i = 0, count = ir.operandCount(op); i < count; i++) this.use(op, ir.operand(op, i), i);
    if (!isPlain) this.parts(op, ir.def(op));
    for (let value = ir.result(op), end = value + ir.resultCount(op); value < end; value++) homes[value] = this.block;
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

  private declaration(op: Op, def: OpDef): void {
    const { ir } = this;
    if (def.has(Trait.Unknown)) return;
    const shape = ir.shapes.of(op);
    if (!ir.shapes.verified.get(shape))
      this.report(op, signatureFault(def, ir.attrs(op), ir.types(ir.operands(op)), ir.types(ir.results(op))));
    this.report(op, structureFault(ir, op, def) ?? def.verify?.(ir, op));
    const dependsOnPlace =
      def.has(Trait.Terminator | Trait.Symbol) || def.parents || def.verifySymbols || def.successors;
    if (shape) ir.shapes.verified.set(shape, dependsOnPlace ? Verdict.GoodTypes : Verdict.Plain);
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
      for (const arg of ir.args(block)) this.homes[arg] = block;
      for (let inner = ir.firstOp(block); inner; inner = ir.nextOp(inner)) this.op(inner);
      if (!needsTerminator) continue;
      const last = ir.lastOp(block) ?? ir.fail(op, "empty block: expect at least a terminator");
      if (!ir.def(last).has(Trait.Terminator | Trait.Unknown))
        ir.fail(last, `block with no terminator, has ${ir.def(last).name}`);
    }
    this.scopes.pop();
    this.block = outerBlock;
    this.entry = outerEntry;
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
    // Most values come from earlier in the same block, or from the entry block.
    const home = this.homes[value];
    if (home !== this.block && home !== this.entry) this.distantUse(user, value, position);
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
    ir.walk(table, (op) => {
      const name = ir.attrs(op).string("sym_name");
      const earlier = name !== undefined && symbols.get(name);
      if (earlier)
        ir.fail(op, `redefinition of symbol named '${name}'`, [
          ir.note(earlier, "see existing symbol definition here"),
        ]);
      if (name !== undefined) symbols.set(name, op);
      return "skip";
    });
    this.symbols = symbols;
    for (const op of this.symbolUsers) this.report(op, ir.def(op).verifySymbols!(ir, op, this.lookup));
    this.symbolUsers = outerUsers;
  }
}
