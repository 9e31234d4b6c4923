// A kernel's record of its parameters as the source had them, which outlives the passes that change its signature.
import { arrayAttr, intAttr, stringAttr } from "../../ir/attributes.ts";
import { type Dict, noAttrs } from "../../ir/dict.ts";
import type { Op } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { i64 } from "../../ir/types.ts";
import type { Parameter } from "../../target/reflection.ts";

export const PARAMETERS = "nc.parameters";
/** On a parameter of an exported function: its index in the source, before the pointers left the signature. */
export const PARAMETER_POSITION = "nc.position";

/** In the order of their names, which is how a dictionary grows fastest. */
const FIELDS = ["access", "binding", "constantId", "element", "kind", "name", "offset", "size", "type"];

const decoded = new Map<Dict, Parameter>();

function encode(parameter: Parameter): Dict {
  let record = noAttrs;
  for (const name of FIELDS) {
    const field: string | number | undefined = parameter[name as keyof Parameter];
    if (field !== undefined)
      record = record.with(name, typeof field === "string" ? stringAttr(field) : intAttr(i64, field));
  }
  return record;
}

function decode(record: Dict): Parameter {
  const name = record.string("name")!;
  const number = (field: string): number => record.int(field)!;
  switch (record.string("kind")) {
    case "local":
      return { kind: "local", name, constantId: number("constantId") };
    case "scalar":
      return { kind: "scalar", name, type: record.string("type")!, offset: number("offset"), size: number("size") };
    default: {
      const access = record.string("access") === "read" ? "read" : "read_write";
      const element = record.string("element");
      return { kind: "buffer", name, binding: number("binding"), access, ...(element && { element }) };
    }
  }
}

/** Turns the buffers that `isWritten` picks by position into ones that the kernel may write. */
export function recordWrites(ir: Ir, kernel: Op, isWritten: (position: number) => boolean): void {
  const records = recordsOf(ir, kernel)?.map((record, i) =>
    record.has("access") && isWritten(i) ? record.with("access", stringAttr("read_write")) : record,
  );
  if (records) ir.setAttr(kernel, PARAMETERS, arrayAttr(records));
}

function recordsOf(ir: Ir, kernel: Op): readonly Dict[] | undefined {
  return ir.attrs(kernel).find(PARAMETERS, "array")?.elements as readonly Dict[] | undefined;
}

export function recordParameters(ir: Ir, kernel: Op, parameters: readonly Parameter[]): void {
  ir.setAttr(kernel, PARAMETERS, arrayAttr(parameters.map(encode)));
}

/** Their names are byte strings. Undefined until `describe-parameters` has run. */
export function recordedParameters(ir: Ir, kernel: Op): Parameter[] | undefined {
  return recordsOf(ir, kernel)?.map((record) => intern(decoded, record, decode));
}

/** The uniform buffer follows the others. */
export function uniformBinding(parameters: readonly Parameter[]): number {
  return parameters.filter((parameter) => parameter.kind === "buffer").length;
}
