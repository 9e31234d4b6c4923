// Vector loads and stores, copies by a workgroup, and the memory functions of the C library.

import type { Build } from "../../../dialects/build.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { boolAttr, intAttr, opaqueAttr, stringAttr, symbolAttr, typeAttr } from "../../../ir/attributes.ts";
import { dict, noAttrs } from "../../../ir/dict.ts";
import { symbolsOf } from "../../../ir/functions.ts";
import type { Value } from "../../../ir/handles.ts";
import type { OpDef } from "../../../ir/op-def.ts";
import { f16, f32, i8, i32, i64, pointerType, scalarOf, type Type, widthOf, withScalar } from "../../../ir/types.ts";
import type { Term } from "../term.ts";
import { action, anyOf, type Builtin, builtin, type Call, pattern, table } from "./builtin.ts";
import { convertFloat } from "./conversions.ts";
import { ALL_MEMORY, localCount, localIndex, synchronize } from "./work-items.ts";

/** The address of `pointer[index]`. */
export function element(pointer: Term, type: Type, index: Term): Term {
  const wide = index.width < 32 ? index.to(i64) : index;
  return pointer.with(llvm.buildGep(pointer.b, pointer.value, type, [{ value: wide.value }]));
}

/** This and `store` count on the alignment of one lane. */
export function load(type: Type, pointer: Term, attrs = noAttrs): Term {
  return pointer.with(llvm.buildLoad(pointer.b, type, pointer.value, widthOf(type) / 8, attrs));
}

export function store(value: Term, pointer: Term, attrs = noAttrs): void {
  llvm.buildStore(value.b, value.value, pointer.value, value.width / 8, attrs);
}

/** The address of vector number `index`. Where they are `padded`, three lanes take the room of four. */
function vectorAt(pointer: Term, type: Type, index: Term, padded = false): Term {
  const lanes = type.kind === "vector" ? type.length : 1;
  return element(pointer, scalarOf(type), index.mul(padded && lanes === 3 ? 4 : lanes));
}

const vectorAccesses = anyOf(
  pattern(/^vload\d+$/, () =>
    builtin("ip>n", ({ result }, index, pointer) => load(result, vectorAt(pointer, result, index))),
  ),
  pattern(/^vstore\d+$/, () =>
    action("nip", (_, value, index, pointer) => store(value, vectorAt(pointer, value.type, index))),
  ),
  pattern(/^vload(a?)_half\d*$/, (aligned) =>
    builtin("ip>f", ({ result }, index, pointer) => {
      const type = withScalar(result, f16);
      return load(type, vectorAt(pointer, type, index, !!aligned)).to(f32);
    }),
  ),
  pattern(/^vstore(a?)_half\d*(?:_(rt[ezpn]))?$/, (aligned, rounding) =>
    action("fip", (_, value, index, pointer) => {
      const halves = convertFloat(value, f16, rounding);
      store(halves, vectorAt(pointer, halves.type, index, !!aligned));
    }),
  ),
);

/** Runs `body` for `first`, `first + step` and so on, while `goesOn` holds. Gives the index at which it stops. */
function count(first: Term, step: Term | 1, goesOn: (i: Term) => Term, body?: (i: Term) => void): Term {
  const [last] = first.b.while(
    [first.value],
    ([i]) => goesOn(first.with(i)).value,
    ([i]) => {
      body?.(first.with(i));
      return [first.with(i).add(step).value];
    },
  );
  return first.with(last);
}

/** Adds workgroup memory to the module, and gives the name that it gets. */
export function defineShared(b: Build, wanted: string, type: Type): string {
  const { ir } = b;
  const taken = symbolsOf(ir, ir.module);
  let name = wanted;
  for (let suffix = 1; taken.has(name); suffix++) name = `${wanted}_${suffix}`;
  const attrs = dict({
    sym_name: stringAttr(name),
    global_type: typeAttr(type),
    addr_space: intAttr(i32, llvm.AddressSpace.Local),
    linkage: llvm.linkage.of("internal"),
    value: opaqueAttr("#llvm.undef"),
  });
  b.within(ir.body(ir.module), () => b.op(llvm.global, [], [], attrs));
  return name;
}

export function addressOfShared(b: Build, name: string): Value {
  return b.value(llvm.addressof, [], pointerType(llvm.AddressSpace.Local), dict({ global_name: symbolAttr(name) }));
}

/** Each invocation copies its share at once, so waiting is a barrier. The stride applies to global memory. */
function groupCopy(call: Call, to: Term, from: Term, length: Term, stride: Term): void {
  const type = call.pointees[0] ?? i8;
  const at = (pointer: Term, i: Term): Term => {
    const isLocal = pointer.type === pointerType(llvm.AddressSpace.Local);
    return element(pointer, type, isLocal ? i : i.mul(stride));
  };
  count(
    localIndex(call, length.type),
    localCount(call, length.type),
    (i) => i.lt(length),
    (i) => store(load(type, at(from, i)), at(to, i)),
  );
}

export const memoryBuiltins = anyOf(
  vectorAccesses,
  table({
    async_work_group_copy: builtin("ppi.>.", (call, to, from, length, event) => {
      groupCopy(call, to, from, length, length.like(1));
      return event;
    }),
    async_work_group_strided_copy: builtin("ppii.>.", (call, to, from, length, stride, event) => {
      groupCopy(call, to, from, length, stride);
      return event;
    }),
    wait_group_events: action("ip", ({ b }) => synchronize(b, "workgroup", ALL_MEMORY)),
    prefetch: action("pi", () => {}),
  }),
);

function transfer(def: OpDef, signature: string): Builtin {
  return builtin(signature, ({ b }, to, source, length) => {
    const operands = [to, def === llvm.memset ? source.to(i8) : source, length].map((each) => each.value);
    b.op(def, operands, [], dict({ isVolatile: boolAttr(false) }));
    return to;
  });
}

const byteAt = (pointer: Term, i: Term): Term => load(i8, element(pointer, i8, i)).unsigned();

const memcmp = builtin("ppi>i", ({ b, result }, left, right, length) => {
  const zero = length.like(0).to(result);
  const [, difference] = b.while(
    [length.like(0).value, zero.value],
    ([i, found]) => length.unsigned().gt(length.with(i)).and(zero.with(found).eq(0)).value,
    ([position]) => {
      const i = length.with(position);
      return [i.add(1).value, byteAt(left, i).to(result).sub(byteAt(right, i)).value];
    },
  );
  return zero.with(difference);
});

export const stringFunctions = table({
  memcpy: transfer(llvm.memcpy, "ppi>p"),
  memmove: transfer(llvm.memmove, "ppi>p"),
  memset: transfer(llvm.memset, "pii>p"),
  memcmp,
  bcmp: memcmp,
  strlen: builtin("p>i", ({ b, result }, text) => count(text.with(b.int(result, 0)), 1, (i) => byteAt(text, i).ne(0))),
});
