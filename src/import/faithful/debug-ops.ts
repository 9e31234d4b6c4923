// Keeps all debug info: locations with their scopes, and an op for each record, where mlir-translate puts it.

import * as llvm from "../../dialects/llvm/index.ts";
import { dict } from "../../ir/dict.ts";
import type { Block, Op, Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { type LocationAttr, locationAttr } from "../../ir/location.ts";
import type { Body } from "../body.ts";
import type { Operand } from "../constants.ts";
import { type Attachments, attached, type Node } from "../metadata.ts";
import { type DebugInfo, fileLocation } from "../source-info.ts";
import { firstEdgeOrder } from "./body.ts";
import { type DebugNodes, expressionAttr } from "./debug-nodes.ts";

interface DebugRecord {
  readonly at: number;
  /** The op of the instruction that it stands before. */
  readonly before: Op;
  readonly kind: string;
  readonly operand: Operand;
  readonly variable: Node | undefined;
  readonly expression: Node | undefined;
  location: Node | undefined;
}

export class DebugOps implements DebugInfo {
  // The attribute of a cyclic node depends on where the cycle is entered, so all waits for mlir-translate's order.
  private readonly work = new Map<Op, (() => void)[]>();
  private readonly records = new Map<Block, DebugRecord[]>();
  private last: DebugRecord | undefined = undefined;

  constructor(
    private readonly body: Body,
    private readonly nodes: DebugNodes,
  ) {}

  /** Runs `task` when the function ends, if the op is still there. */
  later(op: Op, task: () => void): void {
    intern(this.work, op, () => []).push(task);
  }

  private state(op: Op, location: LocationAttr): void {
    const { ir } = this.body;
    ir.setLoc(op, ir.statedLoc(ir.offsetOf(ir.loc(op)), location));
  }

  open(func: Op, attachments: Attachments): void {
    const subprogram = attached(attachments, "dbg");
    if (subprogram)
      this.state(
        func,
        locationAttr({ form: "fused", parts: [fileLocation(subprogram)], metadata: this.nodes.translate(subprogram) }),
      );
  }

  record(kind: string, operand: Operand | undefined, [variable, expression]: readonly (Node | undefined)[]): void {
    const { body } = this;
    // MLIR has no op for the records of assignment tracking.
    this.last =
      operand && kind !== "assign"
        ? { at: body.at, before: body.ir.opLimit as Op, kind, operand, variable, expression, location: undefined }
        : undefined;
    if (this.last) intern(this.records, body.block!, () => []).push(this.last);
    if (kind !== "label") return;
    const op = body.emit(llvm.dbgLabel, [], []);
    this.later(op, () => body.ir.setAttr(op, "label", this.nodes.translate(variable)));
  }

  locate(op: Op | undefined, location: Node): void {
    if (op) this.later(op, () => this.state(op, this.nodes.location(location)));
    else if (this.last) this.last.location = location;
  }

  close(func: Op): void {
    const { ir } = this.body;
    const blocks = this.work.size || this.records.size ? firstEdgeOrder(ir, ir.body(func)) : [];
    for (const op of blocks.flatMap((block) => ir.ops(block))) for (const task of this.work.get(op) ?? []) task();
    for (const record of blocks.flatMap((block) => this.records.get(block) ?? [])) this.add(record);
    this.work.clear();
    this.records.clear();
  }

  private add({ at, before, kind, operand, variable, expression, location }: DebugRecord): void {
    const { ir } = this.body;
    // mlir-translate loses the records that stand before a call of an intrinsic.
    const isLost = ir.def(before) !== llvm.dbgLabel && /^llvm\.(intr\.|call_intrinsic)/.test(ir.def(before).name);
    const varInfo = isLost ? undefined : this.nodes.translate(variable);
    if (!varInfo) return;
    const value = this.body.finalValue(operand);
    const definition = ir.definingOp(value);
    const place = definition && ir.isErased(definition) ? undefined : placeAfter(ir, value);
    if (!place) return;
    const locationExpr = expression?.items.length ? expressionAttr(expression) : undefined;
    const op = ir.createOp(
      kind === "declare" ? llvm.dbgDeclare : llvm.dbgValue,
      [value],
      [],
      dict({ varInfo, locationExpr }),
      at,
    );
    if (location) this.state(op, this.nodes.location(location));
    ir.insert(op, ir.blockOf(place), place);
  }
}

/** The op before which a record of `value` goes. An invoke's result has no such place if its edge joins others. */
function placeAfter(ir: Ir, value: Value): Op | undefined {
  const definition = ir.definingOp(value);
  if (!definition) {
    const first = ir.firstOp(ir.definingBlock(value))!;
    return ir.def(first) === llvm.landingpad ? ir.nextOp(first) : first;
  }
  if (ir.def(definition) !== llvm.invoke) return ir.nextOp(definition);
  const normal = ir.target(ir.edge(definition, 0));
  return ir.incoming(normal).length === 1 ? ir.lastOp(normal) : undefined;
}
