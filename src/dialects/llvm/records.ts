// The llvm dialect's attributes for functions, modules, loops and alias analysis.
import {
  attribute,
  boolean,
  bracketed,
  type Field,
  flag,
  integer,
  keyword,
  listOf,
  nested,
  RecordDef,
  required,
  symbolic,
  text,
} from "./record.ts";

const aliased = { aliased: true };
const inOrder = { separator: ", " };

export const MEMORY_KINDS = ["other", "argMem", "inaccessibleMem", "errnoMem", "targetMem0", "targetMem1"];

export const memoryEffects = new RecordDef(
  "memory_effects",
  Object.fromEntries(MEMORY_KINDS.map((kind) => [kind, required(keyword)])),
);
export const vecTypeHint = new RecordDef("vec_type_hint", { hint: required(attribute), is_signed: flag });
export const vscaleRange = new RecordDef("vscale_range", {
  minRange: required(attribute),
  maxRange: required(attribute),
});
export const dereferenceable = new RecordDef("dereferenceable", { bytes: required(integer), mayBeNull: flag });
export const framePointerKind = new RecordDef("framePointerKind", { kind: symbolic }, inOrder);
export const uwtableKind = new RecordDef("uwtableKind", { kind: symbolic }, inOrder);
export const targetFeatures = new RecordDef(
  "target_features",
  { features: required(bracketed("[", "]", text)) },
  inOrder,
);
export const constantRange = new RecordDef(
  "constant_range",
  { type: attribute, lower: integer, upper: integer },
  inOrder,
);
export const workgroupAttribution = new RecordDef(
  "mlir.workgroup_attribution",
  { count: attribute, type: attribute },
  inOrder,
);
export const moduleFlag = new RecordDef(
  "mlir.module_flag",
  { behavior: keyword, key: text, value: attribute },
  inOrder,
);
export const mmraTag = new RecordDef("mmra_tag", { prefix: text, suffix: text }, { ...aliased, separator: ":" });

export const accessGroup = new RecordDef("access_group", { id: required(attribute) }, aliased);
export const aliasScopeDomain = new RecordDef(
  "alias_scope_domain",
  { id: required(attribute), description: text },
  aliased,
);
export const aliasScope = new RecordDef(
  "alias_scope",
  { id: required(attribute), domain: required(nested(() => aliasScopeDomain)), description: text },
  aliased,
);

export const tbaaRoot = new RecordDef("tbaa_root", { id: text }, { ...aliased, mayBeBare: true });
export const tbaaMember = new RecordDef("tbaa_member", { type: attribute, offset: integer }, inOrder);
export const tbaaTypeDesc = new RecordDef(
  "tbaa_type_desc",
  {
    id: required(text),
    members: required(
      bracketed(
        "{",
        "}",
        nested(() => tbaaMember),
      ),
    ),
  },
  aliased,
);
const tbaaType = required(nested(() => tbaaTypeDesc));
export const tbaaTag = new RecordDef(
  "tbaa_tag",
  { base_type: tbaaType, access_type: tbaaType, offset: required(integer), constant: flag },
  aliased,
);

/** A hint for one loop transformation. Each of `followups` is a field with the hints for a loop that it makes. */
function loopHint(name: string, fields: Record<string, Field>, ...followups: string[]): RecordDef {
  const later = followups.map((each) => [`followup${each}`, nested(() => loopAnnotation)]);
  return new RecordDef(`loop_${name}`, { ...fields, ...Object.fromEntries(later) }, aliased);
}

const disable = boolean;

export const loopVectorize = loopHint(
  "vectorize",
  { disable, predicateEnable: boolean, scalableEnable: boolean, width: attribute },
  "Vectorized",
  "Epilogue",
  "All",
);
export const loopInterleave = loopHint("interleave", { count: required(attribute) });
export const loopUnroll = loopHint(
  "unroll",
  { disable, count: attribute, runtimeDisable: boolean, full: boolean },
  "Unrolled",
  "Remainder",
  "All",
);
export const loopUnrollAndJam = loopHint(
  "unroll_and_jam",
  { disable, count: attribute },
  "Outer",
  "Inner",
  "RemainderOuter",
  "RemainderInner",
  "All",
);
export const loopLicm = loopHint("licm", { disable, versioningDisable: boolean });
export const loopDistribute = loopHint("distribute", { disable }, "Coincident", "Sequential", "Fallback", "All");
export const loopPipeline = loopHint("pipeline", { disable, initiationinterval: attribute });
export const loopPeeled = loopHint("peeled", { count: attribute });
export const loopUnswitch = loopHint("unswitch", { partialDisable: boolean });

export const loopAnnotation: RecordDef = loopHint("annotation", {
  disableNonforced: boolean,
  vectorize: nested(() => loopVectorize),
  interleave: nested(() => loopInterleave),
  unroll: nested(() => loopUnroll),
  unrollAndJam: nested(() => loopUnrollAndJam),
  licm: nested(() => loopLicm),
  distribute: nested(() => loopDistribute),
  pipeline: nested(() => loopPipeline),
  peeled: nested(() => loopPeeled),
  unswitch: nested(() => loopUnswitch),
  mustProgress: boolean,
  isVectorized: boolean,
  startLoc: attribute,
  endLoc: attribute,
  parallelAccesses: listOf(nested(() => accessGroup)),
});
