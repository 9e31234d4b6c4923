// Turns debug info nodes into attributes. Attributes cannot be cyclic, so a type or subprogram that holds itself is
// marked with an id, and a stub with that id stands in the inner place.
import * as di from "../../dialects/llvm/debug-records.ts";
import type { RecordDef } from "../../dialects/llvm/record.ts";
import { type Attr, DistinctAttr, intAttr, unitAttr } from "../../ir/attributes.ts";
import type { DialectAttr, Param } from "../../ir/dialect-attributes.ts";
import { intern } from "../../ir/interned.ts";
import { type LocationAttr, locationAttr } from "../../ir/location.ts";
import { i64 } from "../../ir/types.ts";
import { asNode, asNumber, asText, type Datum, type Node } from "../metadata.ts";
import type { Reader } from "../reader.ts";
import { fileLocation } from "../source-info.ts";

/** Gives one field of an attribute. */
type Source = (node: Node, nodes: DebugNodes) => Param;

/** A number, string, keyword or flag, which is absent at its default. */
const plain =
  (name: string): Source =>
  (node) => {
    const value = node.field(name);
    return value === "true" || (value === "false" || typeof value === "object" ? undefined : value || undefined);
  };
const or =
  (source: Source, fallback: Param): Source =>
  (node, nodes) =>
    source(node, nodes) ?? fallback;
const child =
  (name: string): Source =>
  (node, nodes) =>
    nodes.translate(node.node(name));
const formula =
  (name: string): Source =>
  (node) =>
    expressionAttr(node.node(name));
const flags =
  (name: string): Source =>
  (node) =>
    node
      .text(name)
      ?.replace(/DI(SP)?Flag/g, "")
      .replace(/^Zero$/, "") || undefined;

/** A list, which is dropped whole if MLIR lacks a member of it. */
const children =
  (name: string): Source =>
  (node, nodes) => {
    const list = node.node(name)?.items.map((item) => (item ? nodes.translate(asNode(item)) : di.nullType.of({})));
    return list?.length && !list.includes(undefined) ? list : undefined;
  };

const bound =
  (name: string): Source =>
  (node, nodes) => {
    const value = node.field(name);
    const number = asNumber(value);
    return number !== undefined
      ? intAttr(i64, number)
      : (expressionAttr(asNode(value)) ?? nodes.translate(asNode(value)));
  };

const same = (make: (name: string) => Source, names: string): Record<string, Source> =>
  Object.fromEntries(names.split(" ").map((name) => [name, make(name)]));

const id: Source = (node, nodes) => (node.distinct ? nodes.idOf(node) : undefined);
const sizes = { sizeInBits: plain("size"), alignInBits: plain("align") };
const placed = { ...same(child, "scope file"), ...same(plain, "name line") };
const bounds = same(bound, "count lowerBound upperBound stride");

/** For each kind of node: its attribute, and where each field comes from, in the order that MLIR visits them. */
const KINDS: Record<string, readonly [RecordDef, Record<string, Source>]> = {
  DIFile: [di.file, { name: or(plain("filename"), ""), directory: or(plain("directory"), "") }],
  DIBasicType: [
    di.basicType,
    { tag: or(plain("tag"), "DW_TAG_base_type"), ...same(plain, "name encoding"), sizeInBits: plain("size") },
  ],
  DIDerivedType: [
    di.derivedType,
    {
      ...same(plain, "tag name"),
      ...same(child, "baseType extraData"),
      ...sizes,
      offsetInBits: plain("offset"),
      dwarfAddressSpace: (node) => node.number("dwarfAddressSpace"),
    },
  ],
  DICompositeType: [
    di.compositeType,
    {
      elements: children("elements"),
      baseType: child("baseType"),
      tag: plain("tag"),
      ...placed,
      flags: flags("flags"),
      ...sizes,
      ...same(formula, "dataLocation rank allocated associated"),
    },
  ],
  DISubroutineType: [di.subroutineType, { callingConvention: plain("cc"), types: children("types") }],
  DISubrange: [di.subrange, bounds],
  DIGenericSubrange: [di.genericSubrange, bounds],
  DICompileUnit: [
    di.compileUnit,
    {
      id,
      sourceLanguage: or(plain("language"), "DW_LANG_C"),
      file: child("file"),
      isOptimized: or(plain("isOptimized"), false),
      emissionKind: (node) =>
        (node.text("emissionKind") ?? "NoDebug").replace("FullDebug", "Full").replace("NoDebug", "None"),
      ...same(plain, "producer nameTableKind splitDebugFilename"),
    },
  ],
  DISubprogram: [
    di.subprogram,
    {
      id,
      ...placed,
      type: child("type"),
      retainedNodes: children("retainedNodes"),
      compileUnit: child("unit"),
      ...same(plain, "linkageName scopeLine"),
      subprogramFlags: flags("spFlags"),
    },
  ],
  DINamespace: [
    di.namespace,
    { name: plain("name"), scope: child("scope"), exportSymbols: or(plain("exportSymbols"), false) },
  ],
  DIModule: [di.module, { ...placed, ...same(plain, "configMacros includePath apinotes isDecl") }],
  DIImportedEntity: [
    di.importedEntity,
    { elements: children("elements"), tag: plain("tag"), ...placed, entity: child("entity") },
  ],
  DILabel: [di.label, placed],
  DILexicalBlock: [di.lexicalBlock, { ...placed, column: plain("column") }],
  DILexicalBlockFile: [di.lexicalBlockFile, { ...placed, discriminator: or(plain("discriminator"), 0) }],
  DILocalVariable: [
    di.localVariable,
    { ...placed, arg: plain("arg"), alignInBits: plain("align"), type: child("type"), flags: flags("flags") },
  ],
  DIGlobalVariable: [
    di.globalVariable,
    {
      ...placed,
      line: or(plain("line"), 0),
      // mlir-translate repeats the name here.
      linkageName: (node) => node.text("linkageName") && node.text("name"),
      type: child("type"),
      isLocalToUnit: plain("isLocal"),
      isDefined: plain("isDefinition"),
      alignInBits: plain("align"),
    },
  ],
  DIGlobalVariableExpression: [di.globalVariableExpression, { var: child("var"), expr: formula("expr") }],
};

/** A `!DIExpression`, whose numbers and encodings belong to the operation before them. */
export function expressionAttr(node: Node | undefined): DialectAttr | undefined {
  if (node?.kind !== "DIExpression") return undefined;
  const groups: Datum[][] = [];
  for (const item of node.items) {
    if (asText(item)?.startsWith("DW_OP_")) groups.push([item]);
    else groups.at(-1)?.push(item);
  }
  const operations = groups.map(([opcode, ...args]) => (args.length ? `${opcode}(${args.join(", ")})` : `${opcode}`));
  return di.expression.of({ operations: operations.length ? operations : undefined });
}

/** A node that is being translated. */
interface Frame {
  /** The depths of the frames whose stubs stand inside it. */
  readonly stubs: Set<number>;
  /** Nodes whose attributes hold this one's stub, and so are good only until it ends. */
  readonly dependents: Node[];
}

export class DebugNodes {
  private readonly done = new Map<Node, Attr | undefined>();
  private readonly provisional = new Map<Node, { attr: Attr | undefined; depth: number }>();
  private readonly frames: Frame[] = [];
  private readonly depths = new Map<Node, number>();
  private readonly locations = new Map<Node, LocationAttr>();
  private readonly ids = new Map<Node, Attr>();
  private readonly recursionIds = new Map<Node, Attr>();

  constructor(private readonly p: Reader) {}

  idOf(node: Node): Attr {
    return intern(this.ids, node, () => new DistinctAttr(unitAttr));
  }

  /** A `!DILocation`, with its scope and the calls that it was inlined through. */
  location(node: Node): LocationAttr {
    // Inside a cycle, the scope may be a stub.
    return this.frames.length ? this.locate(node) : intern(this.locations, node, this.locate);
  }

  private readonly locate = (node: Node): LocationAttr => {
    const callee = locationAttr({
      form: "fused",
      parts: [fileLocation(node)],
      metadata: this.translate(node.node("scope")),
    });
    const call = node.node("inlinedAt");
    return call
      ? locationAttr({ form: "callsite", callee, caller: this.within(call, () => this.location(call)) })
      : callee;
  };

  /** Bounds the depth, with an error at the node. */
  within<T>(node: Node, translate: () => T): T {
    return this.p.readAt(node.at, () => this.p.nested(translate));
  }

  /** Undefined for what MLIR has no attribute for. */
  translate(node: Node | undefined): Attr | undefined {
    if (!node || !Object.hasOwn(KINDS, node.kind) || this.done.has(node)) return node && this.done.get(node);
    const [record] = KINDS[node.kind];
    const depth = this.depths.get(node);
    if (
      depth !== undefined &&
      (record === di.compositeType || record === di.subprogram) &&
      !this.provisional.has(node)
    ) {
      this.remember(
        node,
        record.of({ recId: intern(this.recursionIds, node, () => new DistinctAttr(unitAttr)), isRecSelf: true }),
        depth,
      );
    }
    const known = this.provisional.get(node);
    if (!known) return this.within(node, () => this.translateAnew(node));
    this.frames[this.frames.length - 1].stubs.add(known.depth);
    return known.attr;
  }

  private remember(node: Node, attr: Attr | undefined, depth: number): void {
    this.provisional.set(node, { attr, depth });
    this.frames[depth].dependents.push(node);
  }

  private translateAnew(node: Node): Attr | undefined {
    const [record, sources] = KINDS[node.kind];
    const frame: Frame = { stubs: new Set(), dependents: [] };
    const depth = this.frames.push(frame) - 1;
    this.depths.set(node, depth);
    const params = Object.fromEntries(Object.entries(sources).map(([name, source]) => [name, source(node, this)]));
    this.depths.delete(node);
    this.frames.pop();
    if (frame.stubs.delete(depth)) params.recId = this.recursionIds.get(node);
    const attr = record.isComplete(params) ? record.of(params) : undefined;
    for (const dependent of frame.dependents) this.provisional.delete(dependent);
    for (const stub of frame.stubs) this.frames[depth - 1].stubs.add(stub);
    if (frame.stubs.size) this.remember(node, attr, Math.max(...frame.stubs));
    else this.done.set(node, attr);
    return attr;
  }
}
