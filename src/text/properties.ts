// The differences between an op as it is stored and its generic form: default values, enumerations spelt as integers,
// and the arguments of edges, which the generic form lists among the operands.
import { denseArrayAttr } from "../ir/attributes.ts";
import type { Dict } from "../ir/dict.ts";
import type { Op, Value } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import { type OpDef, Trait } from "../ir/op-def.ts";
import { SEGMENT_SIZES } from "../ir/segments.ts";
import { i32 } from "../ir/types.ts";
import type { OpState, Parser } from "./parser.ts";

const CASE_SIZES = "case_operand_segments";

export function storedAttrs(def: OpDef, written: Dict): Dict {
  let attrs = written;
  for (let i = 0; i < written.size; i++) {
    const spec = def.attrs.get(written.names[i]);
    if (!spec) continue;
    const value = written.values[i];
    const attr =
      (value.kind === "int" &&
        spec.enumeration?.spec.generic === value.type &&
        spec.enumeration.fromValue(value.value)) ||
      value;
    if (attr === spec.fallback) attrs = attrs.with(written.names[i], undefined);
    else if (attr !== value) attrs = attrs.with(written.names[i], attr);
  }
  return attrs;
}

/** Hands the operands of a generic branch to its edges. A switch's first edge is its default. */
export function splitEdgeArgs(p: Parser, state: OpState): void {
  const { def, attrs, operands } = state;
  const trailing = def.spec.trailingOperands?.(attrs);
  if (trailing !== undefined) state.set(SEGMENT_SIZES, undefined);
  if (def.has(Trait.Unknown) || !def.successors || !state.successors.length) return;
  const stated = attrs.ints(SEGMENT_SIZES) ?? [];
  const own = trailing === undefined ? def.operands.length : stated[0];
  const listed =
    def.successors === 1 ? [operands.length - own] : trailing === undefined ? stated.slice(own) : stated.slice(1, -1);
  const sizes = def.successors === "variadic" ? [listed[0], ...(attrs.ints(CASE_SIZES) ?? [])] : listed;
  if (
    sizes.length !== state.successors.length ||
    sizes.some((size) => size < 0) ||
    sizes.reduce((sum, size) => sum + size, own + (trailing ?? 0)) !== operands.length
  ) {
    p.fail(
      `'${def.name}' op requires '${SEGMENT_SIZES}' that divide its operands among its ${state.successors.length} successors`,
      state.at,
    );
  }
  state.successorArgs = sizes.map((size) => operands.splice(own, size));
  state.attrs = attrs.with(SEGMENT_SIZES, undefined).with(CASE_SIZES, undefined);
}

export interface GenericForm {
  readonly operands: readonly Value[];
  readonly properties: Dict | undefined;
  readonly attrs: Dict;
}

/** An unknown op keeps its `<{…}>` under this name, which no attribute can have. */
export const UNKNOWN_PROPERTIES = "";

export function genericForm(ir: Ir, op: Op): GenericForm {
  const def = ir.def(op);
  const stored = ir.attrs(op);
  const edgeArgs = ir.edges(op).map((edge) => ir.edgeArgs(edge));
  const own = ir.operands(op);
  const trailing = def.spec.trailingOperands && own.splice(own.length - def.spec.trailingOperands(stored));
  const segments = [own, ...edgeArgs, trailing ?? []];
  const operands = segments.flat();
  if (def.has(Trait.Unknown))
    return {
      operands,
      properties: stored.find(UNKNOWN_PROPERTIES, "dict"),
      attrs: stored.with(UNKNOWN_PROPERTIES, undefined),
    };
  const isProperty = (name: string): boolean => def.attrs.has(name) || name === SEGMENT_SIZES;
  let properties = stored.filter(isProperty);
  for (const [name, spec] of def.attrs)
    if (spec.fallback && !spec.implicit && !properties.has(name)) properties = properties.with(name, spec.fallback);
  if (trailing)
    properties = properties.with(
      SEGMENT_SIZES,
      denseArrayAttr(
        i32,
        segments.map((segment) => segment.length),
      ),
    );
  else if (edgeArgs.length && def.successors !== 1) {
    const [first, ...rest] = edgeArgs.map((args) => args.length);
    const isSwitch = def.successors === "variadic";
    const sizes = [
      ...def.operands.map(() => 1),
      first,
      ...(isSwitch ? [rest.reduce((sum, size) => sum + size, 0)] : rest),
    ];
    properties = properties
      .with(SEGMENT_SIZES, denseArrayAttr(i32, sizes))
      .with(CASE_SIZES, isSwitch ? denseArrayAttr(i32, rest) : undefined);
  }
  return {
    operands,
    properties: properties.size ? properties : undefined,
    attrs: stored.filter((name) => !isProperty(name)),
  };
}
