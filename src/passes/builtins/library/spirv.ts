// The `__spirv_` names that SYCL and the SPIR-V translator use, each in terms of the OpenCL C builtin that means the same.
import { i32 } from "../../../ir/types.ts";
import type { Term } from "../term.ts";
import { action, anyOf, type Builtin, builtin, type Family, lookUp, pattern, pure, table } from "./builtin.ts";
import { ALL_MEMORY, constantOr, inEachDimension, synchronize } from "./work-items.ts";

const QUERIES: Readonly<Record<string, string>> = {
  GlobalInvocationId: "get_global_id",
  LocalInvocationId: "get_local_id",
  WorkgroupId: "get_group_id",
  GlobalSize: "get_global_size",
  WorkgroupSize: "get_local_size",
  EnqueuedWorkgroupSize: "get_enqueued_local_size",
  NumWorkgroups: "get_num_groups",
  GlobalOffset: "get_global_offset",
  WorkDim: "get_work_dim",
  GlobalLinearId: "get_global_linear_id",
  LocalInvocationIndex: "get_local_linear_id",
  SubgroupId: "get_sub_group_id",
  SubgroupLocalInvocationId: "get_sub_group_local_id",
  SubgroupSize: "get_sub_group_size",
  SubgroupMaxSize: "get_max_sub_group_size",
  NumSubgroups: "get_num_sub_groups",
  NumEnqueuedSubgroups: "get_enqueued_num_sub_groups",
};

const ATOMICS: Readonly<Record<string, string>> = {
  Load: "load",
  Store: "store",
  Exchange: "exchange",
  IAdd: "fetch_add",
  FAddEXT: "fetch_add",
  ISub: "fetch_sub",
  SMin: "fetch_min",
  UMin: "fetch_min",
  FMinEXT: "fetch_min",
  SMax: "fetch_max",
  UMax: "fetch_max",
  FMaxEXT: "fetch_max",
  And: "fetch_and",
  Or: "fetch_or",
  Xor: "fetch_xor",
  IIncrement: "inc",
  IDecrement: "dec",
};

const SUBGROUP_SCOPE = 3;
const GROUP_FORMS = ["reduce", "scan_inclusive", "scan_exclusive"];

const isSubgroup = (scope: Term): boolean => constantOr(scope, 0) === SUBGROUP_SCOPE;
const groupOf = (scope: Term): string => (isSubgroup(scope) ? "sub_group" : "work_group");

/** Memory semantics name workgroup and then cross-workgroup memory from bit 8. */
const memoryOf = (semantics: Term): number => (constantOr(semantics, -1) >> 8) & ALL_MEMORY;

/** `original`, on the arguments that `adapt` makes of this one's. */
function adapted(
  original: Builtin | undefined,
  signature: string | undefined,
  adapt: (args: Term[]) => Term[],
): Builtin | undefined {
  return original && builtin(signature ?? original.signature, (call, ...args) => original.expand(call, ...adapt(args)));
}

export function spirvBuiltins(openCl: Family): Family {
  return anyOf(
    pattern(/^__spirv_ocl_(?:([su])_)?(\w+?)(?:_common)?$/, (sign, name) =>
      adapted(openCl(name.replace("fclamp", "clamp")), undefined, (args) =>
        args.map((arg) => arg.with(arg.value, sign !== "u")),
      ),
    ),
    pattern(/^__spirv_BuiltIn(\w+)$/, (name) => {
      const single = openCl(lookUp(QUERIES, name) ?? "");
      if (single?.signature !== "i>i") return single;
      return builtin("i?>i", (call, ...args) => (args.length ? single : inEachDimension(single)).expand(call, ...args));
    }),
    pattern(/^__spirv_Atomic(\w+)$/, (name) => {
      const signature = /^(Load|I..crement)$/.test(name) ? "pii>n" : name === "Store" ? "piin>" : "piin>n";
      return adapted(openCl(`atomic_${lookUp(ATOMICS, name)}`), signature, ([pointer, , , ...values]) => [
        pointer.with(pointer.value, name[0] !== "U"),
        ...values,
      ]);
    }),
    pattern(/^__spirv_AtomicCompareExchange(?:Weak)?$/, () =>
      adapted(openCl("atomic_cmpxchg"), "pi{5}>i", (args) => [args[0], args[5], args[4]]),
    ),
    pattern(/^__spirv_Group([IFSU])(Add|Min|Max)$/, (sign, operation) =>
      builtin("iin>n", (call, scope, form, x) => {
        const name = `${groupOf(scope)}_${GROUP_FORMS[constantOr(form, -1)]}_${operation.toLowerCase()}`;
        const collective = openCl(name) ?? call.b.ir.fail(call.op, "expected a constant group operation: 0, 1 or 2");
        return collective.expand(call, x.with(x.value, sign !== "U"));
      }),
    ),
    pattern(/^__spirv_Group(All|Any|Broadcast)$/, (name) =>
      builtin(name === "Broadcast" ? "ini>n" : "ii>i", (call, scope, x, from) => {
        const collective = openCl(`${groupOf(scope)}_${name.toLowerCase()}`)!;
        if (from) return collective.expand(call, x, ...from.lanes());
        return (collective.expand(call, x.unsigned().to(i32)) as Term).to(call.result);
      }),
    ),
    table({
      // No launch gives another value than the default.
      __spirv_SpecConstant: pure("in>n", (_, fallback) => fallback),
      __spirv_ControlBarrier: action("iii", ({ b }, scope, _, semantics) =>
        synchronize(b, isSubgroup(scope) ? "subgroup" : "workgroup", memoryOf(semantics)),
      ),
      __spirv_MemoryBarrier: action("ii", ({ b }, _, semantics) => synchronize(b, "invocation", memoryOf(semantics))),
    }),
  );
}
