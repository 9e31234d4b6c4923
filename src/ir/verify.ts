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

/** Throws a `CompileError` at the first fault. */
export function verify(ir: Ir, root: Op = ir.module): void {
  new Verifier(ir).op(root);
}

class Verifier {
  private readonly scopes: Scope[] = [];
  private readonly passed: Uint8Array;
  /** The block that the walk is in, and the entry of its region. */
  private block: Block | undefined = undefined;
  private entry: Block | undefined = undefined;
  private symbols = new Map<string, Op>();
  private readonly lookup = (name: string): Op | undefined => this.symbols.get(name);
  private symbolUsers: Op[] = [];

  constructor(private readonly ir: Ir) {
    this.passed = new Uint8Array(ir.opLimit);
  }

  op(op: Op): void {
    const { ir } = this;
    const def = ir.def(op);
    if (!def.has(Trait.Unknown)) this.declaration(op, def);
    for (let i = 0, count = ir.operandCount(op); i < count; i++) this.use(op, ir.operand(op, i), i);
    if (ir.edgeCount(op)) this.edges(op);
    if (def.verifySymbols) this.symbolUsers.push(op);
    if (def.has(Trait.SymbolTable)) this.symbolTable(op, def);
    else for (let i = 0, count = ir.regionCount(op); i < count; i++) this.region(op, def, ir.region(op, i));
    this.passed[op] = 1;
  }

  private report(op: Op, fault: string | undefined): void {
    if (fault) this.ir.fail(op, `'${this.ir.def(op).name}' op ${fault}`);
  }

  private declaration(op: Op, def: OpDef): void {
    const { ir } = this;
    const shape = ir.shapes.of(op);
    const isGood = ir.shapes.verified.get(shape);
    if (isGood && !def.has(Trait.Terminator | Trait.Symbol) && !def.parents) return;
    if (!isGood)
      this.report(op, signatureFault(def, ir.attrs(op), ir.types(ir.operands(op)), ir.types(ir.results(op))));
    this.report(op, structureFault(ir, op, def) ?? def.verify?.(ir, op));
    if (shape) ir.shapes.verified.set(shape, 1);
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
    const outer = { block: this.block, entry: this.entry };
    this.entry = entry;
    this.scopes.push(scope);
    for (let block: Block | undefined = entry; block; block = ir.nextBlock(block)) {
      scope.block = this.block = block;
      for (let inner = ir.firstOp(block); inner; inner = ir.nextOp(inner)) this.op(inner);
      if (!needsTerminator) continue;
      const last = ir.lastOp(block) ?? ir.fail(op, "empty block: expect at least a terminator");
      if (!ir.def(last).has(Trait.Terminator | Trait.Unknown))
        ir.fail(last, `block with no terminator, has ${ir.def(last).name}`);
    }
    this.scopes.pop();
    this.block = outer.block;
    this.entry = outer.entry;
  }

  /** Most values come from earlier in the same block, or from the entry block. */
  private isPlainlyVisible(block: Block, definer: Op | undefined): boolean {
    return (block === this.block || block === this.entry) && (!definer || this.passed[definer] === 1);
  }

  private use(user: Op, value: Value, position: number): void {
    const { ir, scopes } = this;
    const block = ir.definingBlock(value);
    const definer = ir.definingOp(value);
    if (this.isPlainlyVisible(block, definer)) return;
    const region = block > 0 ? ir.regionOf(block) : 0;
    for (let depth = scopes.length - 1; depth >= 0; depth--) {
      const scope = scopes[depth];
      if (scope.region === region) {
        if (scope.block === block && (!definer || this.passed[definer])) return;
        if (scope.owner.has(Trait.Graph | Trait.Unknown) && !ir.nextBlock(ir.firstBlock(scope.region)!)) return;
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
