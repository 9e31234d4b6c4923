// Turns `!llvm.loop` metadata into a `#llvm.loop_annotation`.

import type { RecordDef } from "../../dialects/llvm/record.ts";
import * as records from "../../dialects/llvm/records.ts";
import { type Attr, intAttr } from "../../ir/attributes.ts";
import type { Param } from "../../ir/dialect-attributes.ts";
import { i32 } from "../../ir/types.ts";
import { asNode, asNumber, asText, type Node } from "../metadata.ts";
import type { AliasInfo } from "./alias-info.ts";
import type { DebugNodes } from "./debug-nodes.ts";

/** The properties of one loop that no field has taken yet. */
class Properties {
  readonly left = new Map<string, Node>();
  /** Counts those that were not of the form that MLIR knows. */
  malformed = 0;

  constructor(
    readonly nodes: DebugNodes,
    readonly aliasInfo: AliasInfo,
  ) {}

  take(name: string): Node | undefined {
    const key = `llvm.${name}`;
    const property = this.left.get(key);
    this.left.delete(key);
    return property;
  }
}

type Source = (properties: Properties) => Param;

const valued =
  (name: string, convert: (value: number) => Param): Source =>
  (properties) => {
    const value = asNumber(properties.take(`loop.${name}`)?.items[1]);
    return value === undefined ? undefined : convert(value);
  };
const present =
  (name: string): Source =>
  (properties) =>
    properties.take(name) && true;
const truth = (name: string): Source => valued(name, Boolean);
const number = (name: string): Source => valued(name, (value) => intAttr(i32, value));
const unlessEnabled = (name: string): Source => valued(`${name}.enable`, (value) => !value);
const disabled =
  (name: string): Source =>
  (properties) =>
    properties.take(`loop.${name}.enable`) ? false : present(`loop.${name}.disable`)(properties);

function followups(transformation: string, names: string): Record<string, Source> {
  const source =
    (name: string): Source =>
    (properties) => {
      const property = properties.take(`loop.${transformation}.followup_${name}`);
      if (property && property.items.length !== 2) properties.malformed++;
      const loop = asNode(property?.items[1]);
      return loop && properties.nodes.within(loop, () => loopAnnotation(loop, properties.nodes, properties.aliasInfo));
    };
  const field = (name: string): string =>
    `followup_${name}`.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(names.split(" ").map((name) => [field(name), source(name)]));
}

const fieldsOf = (sources: Record<string, Source>, properties: Properties): Record<string, Param> =>
  Object.fromEntries(Object.entries(sources).map(([name, source]) => [name, source(properties)]));

const unlessEmpty = (record: RecordDef, params: Record<string, Param>): Attr | undefined =>
  Object.values(params).some((value) => value !== undefined) ? record.of(params) : undefined;

const hint =
  (record: RecordDef, sources: Record<string, Source>): Source =>
  (properties) => {
    const before = properties.malformed;
    const params = fieldsOf(sources, properties);
    return properties.malformed === before ? unlessEmpty(record, params) : undefined;
  };

const ANNOTATION: Record<string, Source> = {
  disableNonforced: present("loop.disable_nonforced"),
  vectorize: hint(records.loopVectorize, {
    disable: unlessEnabled("vectorize"),
    predicateEnable: truth("vectorize.predicate.enable"),
    scalableEnable: truth("vectorize.scalable.enable"),
    width: number("vectorize.width"),
    ...followups("vectorize", "vectorized epilogue all"),
  }),
  interleave: hint(records.loopInterleave, { count: number("interleave.count") }),
  unroll: hint(records.loopUnroll, {
    disable: disabled("unroll"),
    count: number("unroll.count"),
    runtimeDisable: present("loop.unroll.runtime.disable"),
    full: present("loop.unroll.full"),
    ...followups("unroll", "unrolled remainder all"),
  }),
  unrollAndJam: hint(records.loopUnrollAndJam, {
    disable: disabled("unroll_and_jam"),
    count: number("unroll_and_jam.count"),
    ...followups("unroll_and_jam", "outer inner remainder_outer remainder_inner all"),
  }),
  licm: hint(records.loopLicm, {
    disable: present("licm.disable"),
    versioningDisable: present("loop.licm_versioning.disable"),
  }),
  distribute: hint(records.loopDistribute, {
    disable: unlessEnabled("distribute"),
    ...followups("distribute", "coincident sequential fallback all"),
  }),
  pipeline: hint(records.loopPipeline, {
    disable: truth("pipeline.disable"),
    initiationinterval: number("pipeline.initiationinterval"),
  }),
  peeled: hint(records.loopPeeled, { count: number("peeled.count") }),
  unswitch: hint(records.loopUnswitch, { partialDisable: present("loop.unswitch.partial.disable") }),
  mustProgress: present("loop.mustprogress"),
  isVectorized: truth("isvectorized"),
  parallelAccesses: (properties) =>
    properties.take("loop.parallel_accesses")?.nodes.flatMap((groups) => properties.aliasInfo.accessGroups(groups)),
};

/** As in MLIR, a loop with any property that is not known gets no annotation. */
export function loopAnnotation(loop: Node, nodes: DebugNodes, aliasInfo: AliasInfo): Attr | undefined {
  if (loop.items[0] !== loop) return undefined;
  const properties = new Properties(nodes, aliasInfo);
  const locations: Node[] = [];
  for (const property of loop.nodes.slice(1)) {
    if (property.kind === "DILocation") locations.push(property);
    else properties.left.set(asText(property.items[0]) ?? "", property);
  }
  const params = fieldsOf(ANNOTATION, properties);
  if (properties.left.size) return undefined;
  const [startLoc, endLoc] = locations.map((each) => (each.node("inlinedAt") ? undefined : nodes.location(each)));
  return unlessEmpty(records.loopAnnotation, { ...params, startLoc, endLoc });
}
