// The direct calls among the functions of one symbol table.
import { isDeclaration, symbolsOf } from "../ir/functions.ts";
import type { Op } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import { Trait } from "../ir/op-def.ts";

interface Node {
  readonly callees: Op[];
  /** For Tarjan's algorithm: the order of discovery, the lowest reachable such number, and the next callee to try. */
  number: number;
  low: number;
  next: number;
}

const DONE = Number.POSITIVE_INFINITY;

export class CallGraph {
  readonly symbols: ReadonlyMap<string, Op>;
  /** The functions that have a body, each after those that it calls, but for recursion. */
  readonly bottomUp: Op[] = [];
  readonly recursive = new Set<Op>();
  private readonly nodes = new Map<Op, Node>();

  constructor(
    private readonly ir: Ir,
    table: Op,
  ) {
    this.symbols = symbolsOf(ir, table);
    for (const symbol of this.symbols.values()) {
      if (!ir.def(symbol).has(Trait.Function) || isDeclaration(ir, symbol)) continue;
      const callees: Op[] = [];
      for (const op of ir.opsWith(symbol, Trait.Call)) {
        const callee = this.calleeOf(op);
        if (callee) callees.push(callee);
      }
      this.nodes.set(symbol, { callees, number: 0, low: 0, next: 0 });
    }
    this.findCycles();
  }

  /** The function with a body that this op calls, if it is such a call. */
  calleeOf(op: Op): Op | undefined {
    const { ir } = this;
    const name = ir.def(op).has(Trait.Call) ? ir.attrs(op).symbol("callee") : undefined;
    const callee = name === undefined ? undefined : this.symbols.get(name);
    return callee && ir.def(callee).has(Trait.Function) && !isDeclaration(ir, callee) ? callee : undefined;
  }

  /** One entry for each call. */
  calleesOf(func: Op): readonly Op[] {
    return this.nodes.get(func)!.callees;
  }

  private findCycles(): void {
    const open: Op[] = [];
    let count = 0;
    for (const [start, first] of this.nodes) {
      const path = first.number ? [] : [start];
      while (path.length) {
        const func = path[path.length - 1];
        const node = this.nodes.get(func)!;
        if (!node.number) {
          node.number = node.low = ++count;
          open.push(func);
        }
        const callee = this.nodes.get(node.callees[node.next]);
        if (callee?.number === 0) path.push(node.callees[node.next]);
        else if (callee) {
          node.low = Math.min(node.low, callee.low);
          node.next++;
        } else {
          path.pop();
          if (node.low === node.number) this.close(open.splice(open.lastIndexOf(func)));
        }
      }
    }
  }

  private close(component: readonly Op[]): void {
    for (const func of component) {
      this.nodes.get(func)!.low = DONE;
      this.bottomUp.push(func);
      if (component.length > 1 || this.calleesOf(func).includes(func)) this.recursive.add(func);
    }
  }
}
