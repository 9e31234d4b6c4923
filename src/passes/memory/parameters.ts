// Records each kernel's parameters while they are still the source's, and gives each its binding or offset.
//
// A value that the target cannot take as a parameter then arrives as bytes: the parameter becomes a `byval` pointer,
// loaded on entry. So no later pass changes the number of a kernel's parameters.
import * as llvm from "../../dialects/llvm/index.ts";
import * as nc from "../../dialects/nc/index.ts";
import { PARAMETERS, recordParameters } from "../../dialects/nc/parameters.ts";
import { type Attr, intAttr, typeAttr } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import { alignUp, type DataLayout, dataLayoutOf } from "../../ir/data-layout.ts";
import { type Dict, dict } from "../../ir/dict.ts";
import { attrListOf, attrsAt, functionsIn, isKernel, setSignature, signatureOf } from "../../ir/functions.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { fromByteString } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { arrayType, i8, i64, pointerType, structType, type Type } from "../../ir/types.ts";
import { FIRST_LOCAL_ID, type Parameter } from "../../target/reflection.ts";
import type { Target } from "../../target/target.ts";
import { isComposite, legalityOf } from "../composites/legality.ts";
import { definePass, targetOption } from "../pass.ts";

export const describeParameters = definePass({
  name: "describe-parameters",
  summary: "Gives each kernel parameter its binding, or its place in the uniform buffer",
  options: { target: targetOption },
  run: ({ ir, root }, { target }) => describeKernels(ir, root, target),
});

/** Leaves alone the kernels that are described already. */
export function describeKernels(ir: Ir, root: Op, target: Target): void {
  const legality = legalityOf(target, dataLayoutOf(ir, root));
  const isRefused = (type: Type): boolean =>
    type.kind !== "pointer" && (target.addressing === "logical" || !legality.stores(type));
  /** The last kernel with each list of parameter attributes, which holds their names. */
  const described = new Map<Attr | undefined, Op>();
  for (const kernel of functionsIn(ir, root)) {
    if (!isKernel(ir, kernel) || ir.attr(kernel, PARAMETERS)) continue;
    const signature = signatureOf(ir, kernel);
    const like = described.get(ir.attr(kernel, "arg_attrs"));
    if (like && signatureOf(ir, like) === signature && ir.parent(like) === ir.parent(kernel)) {
      ir.setAttr(kernel, PARAMETERS, ir.attr(like, PARAMETERS));
      continue;
    }
    const parameters = layOut(ir, kernel, target);
    recordParameters(ir, kernel, parameters);
    if (signature.inputs.some(isRefused)) passAsBytes(ir, kernel, parameters, isRefused);
    else if (statesNames(ir, kernel)) described.set(ir.attr(kernel, "arg_attrs"), kernel);
  }
}

export function statesNames(ir: Ir, func: Op): boolean {
  return signatureOf(ir, func).inputs.every((_, i) => attrsAt(ir, func, "arg_attrs", i).has(nc.PARAMETER_NAME));
}

export function parameterName(ir: Ir, func: Op, position: number): string {
  const stated = attrsAt(ir, func, "arg_attrs", position).string(nc.PARAMETER_NAME);
  return stated ?? ir.names.get(ir.args(ir.body(func))[position]) ?? `arg${position}`;
}

/** What a parameter passes by value; undefined for a pointer to the caller's memory. */
function passedType(type: Type, attrs: Dict): Type | undefined {
  return type.kind === "pointer" ? (attrs.typeAt("llvm.byval") ?? attrs.typeAt("llvm.byref")) : type;
}

function layOut(ir: Ir, kernel: Op, target: Target): Parameter[] {
  const layout = dataLayoutOf(ir, kernel);
  const logical = target.addressing === "logical";
  let bindings = 0;
  let locals = 0;
  let uniformBytes = 0;
  return signatureOf(ir, kernel).inputs.map((type, position): Parameter => {
    const attrs = attrsAt(ir, kernel, "arg_attrs", position);
    const name = parameterName(ir, kernel, position);
    const stated = attrs.string(nc.PARAMETER_TYPE);
    const passed = passedType(type, attrs);
    if (!passed && type === pointerType(llvm.AddressSpace.Local)) {
      return { kind: "local", name, constantId: logical ? FIRST_LOCAL_ID + locals++ : position };
    }
    if (!passed) {
      // On a shader target, `legalize-memory` finds out which buffers are written.
      const isConstant = logical || attrs.has("llvm.readonly") || type === pointerType(llvm.AddressSpace.Constant);
      const binding = logical ? bindings++ : position;
      return { kind: "buffer", name, binding, access: isConstant ? "read" : "read_write", element: stated };
    }
    if (logical && !isComposite(passed) && !layout.bitSize(passed)) {
      const parameter = `parameter '${fromByteString(name)}'`;
      ir.fail(kernel, `${parameter} has the type '${passed}', which ${target.name} kernels cannot take; pass a buffer`);
    }
    const size = isComposite(passed) ? layout.stride(passed) : layout.storeSize(passed);
    const offset = alignUp(uniformBytes, slotAlignment(layout, passed));
    uniformBytes = offset + (size || 1);
    // Hosts write a number with its low byte first.
    const spelling = isComposite(passed) || (layout.bigEndian && size > 1) ? "bytes" : (stated ?? `${passed}`);
    return { kind: "scalar", name, type: spelling, offset: logical ? offset : position, size };
  });
}

/** No two scalars share a word, and each is aligned so that a host can write it through a typed array. */
function slotAlignment(layout: DataLayout, type: Type): number {
  return Math.min(Math.max(4, layout.alignment(type)), 16);
}

function passAsBytes(ir: Ir, kernel: Op, parameters: readonly Parameter[], isRefused: (type: Type) => boolean): void {
  const entry = ir.body(kernel);
  const build = new Builder(ir).atStart(entry);
  build.loc = ir.loc(kernel);
  const dicts = parameters.map((_, position) => attrsAt(ir, kernel, "arg_attrs", position));
  const args = [...ir.args(entry)].map((arg, position): Value => {
    const type = ir.type(arg);
    const parameter = parameters[position];
    if (parameter.kind !== "scalar" || !isRefused(type)) return arg;
    const alignment = intAttr(i64, dataLayoutOf(ir, kernel).alignment(type));
    const bytes = typeAttr(structType([arrayType(parameter.size, i8)]));
    const notes = dicts[position].filter((name) => name.startsWith("nc."));
    dicts[position] = notes.with("llvm.byval", bytes).with("llvm.align", alignment);
    const pointer = ir.addArg(entry, pointerType());
    ir.inheritName(pointer, arg);
    if (ir.hasUses(arg)) ir.replaceUses(arg, build.value(llvm.load, [pointer], type, dict({ alignment })));
    return pointer;
  });
  ir.setArgs(entry, args);
  ir.setAttr(kernel, "arg_attrs", attrListOf(dicts));
  setSignature(ir, kernel, ir.types(args), signatureOf(ir, kernel).results);
}
