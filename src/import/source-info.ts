// What debug info and OpenCL's metadata say of the source: where each op came from, and what values were called.
import * as nc from "../dialects/nc/index.ts";
import { stringAttr } from "../ir/attributes.ts";
import { attrListOf, attrsAt } from "../ir/functions.ts";
import type { Op } from "../ir/handles.ts";
import { intern } from "../ir/interned.ts";
import { type LocationAttr, locationAttr } from "../ir/location.ts";
import { MAX_NESTING } from "../support/limits.ts";
import type { Body } from "./body.ts";
import type { Operand } from "./constants.ts";
import { type Attachments, asText, attached, type Node } from "./metadata.ts";

/** What the reader does with debug info. */
export interface DebugInfo {
  /** Starts a function that has these attachments. */
  open(func: Op, attachments: Attachments): void;
  /** A record or intrinsic of a kind such as "value" or "declare". With no operand, the first node stands in its place. */
  record(kind: string, operand: Operand | undefined, nodes: readonly (Node | undefined)[]): void;
  /** Gives a `!DILocation` to an op, or with no op to the record just read. */
  locate(op: Op | undefined, location: Node): void;
  /** Ends a function that has a body. */
  close(func: Op): void;
}

/** As `--arg` spells them. */
const OPENCL_TYPES: Record<string, string> = {
  char: "i8",
  uchar: "u8",
  short: "i16",
  ushort: "u16",
  int: "i32",
  uint: "u32",
  long: "i64",
  ulong: "u64",
  half: "f16",
  __bf16: "bf16",
  float: "f32",
  double: "f64",
};

/** The scalar in an OpenCL type such as `uint4*`. */
function openclScalar(type: string): string | undefined {
  const scalar = /^(__bf16|[a-z]+)\d*(?:$|[ *])/.exec(type)?.[1];
  return scalar && Object.hasOwn(OPENCL_TYPES, scalar) ? OPENCL_TYPES[scalar] : undefined;
}

/** The scalar at the end of typedefs, qualifiers, pointers and arrays. */
function debugScalar(start: Node | undefined): string | undefined {
  let type = start;
  for (let steps = 0; type && type.kind !== "DIBasicType" && steps < MAX_NESTING; steps++) type = type.node("baseType");
  const encoding = type?.text("encoding");
  const size = type?.number("size");
  if (!encoding || !size) return undefined;
  if (encoding === "DW_ATE_float") return type?.text("name") === "__bf16" ? "bf16" : `f${size}`;
  return `${encoding.startsWith("DW_ATE_signed") ? "i" : "u"}${size}`;
}

/** The line and column of a `!DILocation` or `!DISubprogram`, in the file of its scope. */
export function fileLocation(node: Node): LocationAttr {
  const file = (node.kind === "DILocation" ? node.node("scope") : node)?.node("file")?.text("filename") ?? "";
  return locationAttr({ form: "file", file, line: node.number("line") ?? 0, column: node.number("column") ?? 0 });
}

/** Keeps only what errors and emitters use. */
export class SourceInfo implements DebugInfo {
  private readonly locations = new Map<Node, LocationAttr>();
  private attachments: Attachments = [];
  /** The function's own parameters that records have named so far. */
  private variables: Node[] = [];
  private named: [Operand, string][] = [];

  constructor(private readonly body: Body) {}

  open(func: Op, attachments: Attachments): void {
    this.attachments = attachments;
    this.variables = [];
    this.named = [];
    const subprogram = attached(attachments, "dbg");
    if (subprogram) this.locate(func, subprogram);
  }

  record(kind: string, operand: Operand | undefined, nodes: readonly (Node | undefined)[]): void {
    const variable = kind === "label" ? undefined : nodes[operand ? 0 : 1];
    const name = variable?.text("name");
    if (name && typeof operand === "number") this.named.push([operand, name]);
    if (variable?.field("arg") && variable.node("scope") === attached(this.attachments, "dbg"))
      this.variables.push(variable);
  }

  locate(op: Op | undefined, location: Node): void {
    if (!op) return;
    const { ir } = this.body;
    ir.setLoc(
      op,
      ir.statedLoc(
        ir.offsetOf(ir.loc(op)),
        intern(this.locations, location, () => fileLocation(location)),
      ),
    );
  }

  close(func: Op): void {
    const { ir } = this.body;
    const parameters = ir.args(ir.body(func));
    const listed = (kind: string) => attached(this.attachments, kind)?.items;
    const names = listed("kernel_arg_name");
    const types = listed("kernel_arg_base_type") ?? listed("kernel_arg_type");
    const declared = this.declaredParameters(parameters.length);
    const attrs = parameters.map((parameter, i) => {
      const name = asText(names?.[i]) || ir.names.get(parameter) || declared[i]?.text("name");
      const spelt = asText(types?.[i]);
      const type = (spelt && openclScalar(spelt)) || (declared[i] && debugScalar(declared[i].node("type")));
      if (name) ir.names.set(parameter, name);
      return attrsAt(ir, func, "arg_attrs", i)
        .with(nc.PARAMETER_NAME, name ? stringAttr(name) : undefined)
        .with(nc.PARAMETER_TYPE, type ? stringAttr(type) : undefined);
    });
    ir.setAttr(func, "arg_attrs", attrListOf(attrs));
    for (const [operand, name] of this.named) {
      const value = this.body.finalValue(operand);
      if (!parameters.includes(value)) ir.names.set(value, name);
    }
  }

  /** The source's parameters, unless the calling convention has split some or added one for the result. */
  private declaredParameters(count: number): (Node | undefined)[] {
    const subprogram = attached(this.attachments, "dbg");
    const declared: (Node | undefined)[] = [];
    if (subprogram?.node("type")?.node("types")?.items.length !== count + 1) return declared;
    for (const variable of [...(subprogram.node("retainedNodes")?.nodes ?? []), ...this.variables]) {
      const position = variable.number("arg");
      if (position && position <= count) declared[position - 1] = variable;
    }
    return declared;
  }
}
