// What only a faithful import keeps: the metadata of instructions, globals and the module, and comdats.
import * as llvm from "../../dialects/llvm/index.ts";
import * as records from "../../dialects/llvm/records.ts";
import { type Attr, arrayAttr, denseArrayAttr, intAttr, stringAttr, unitAttr } from "../../ir/attributes.ts";
import type { Builder } from "../../ir/builder.ts";
import { type Dict, dict } from "../../ir/dict.ts";
import type { Op } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import { i32, i64 } from "../../ir/types.ts";
import type { Body } from "../body.ts";
import { asNumber, asText, attached, type Metadata, type Node } from "../metadata.ts";
import { COMDAT_TABLE, type Global, type Header } from "../symbols.ts";
import { AliasInfo } from "./alias-info.ts";
import { DebugNodes } from "./debug-nodes.ts";
import { DebugOps } from "./debug-ops.ts";
import { passthrough, withFunctionAttributes } from "./function-attributes.ts";
import { loopAnnotation } from "./loops.ts";

const FLAG_BEHAVIORS = ["", "error", "warning", "require", "override", "append", "append_unique", "max", "min"];

const listAttr = (elements: readonly (Attr | undefined)[]): Attr | undefined => {
  const present = elements.filter((each) => each !== undefined);
  return present.length ? arrayAttr(present) : undefined;
};

function branchWeights({ items: [kind, ...rest] }: Node): Attr | undefined {
  const weights = rest.filter((item) => item !== "expected").map(asNumber);
  return kind !== "branch_weights" || weights.includes(undefined)
    ? undefined
    : denseArrayAttr(i32, weights as number[]);
}

const dereferenceable = (node: Node, mayBeNull?: true): Attr =>
  records.dereferenceable.of({ bytes: asNumber(node.items[0]) ?? 0, mayBeNull });

export class Details {
  readonly debug: DebugOps;
  private readonly nodes: DebugNodes;
  private readonly aliasInfo: AliasInfo;
  /** For each kind of attachment, the attribute that it becomes. */
  private readonly annotations = new Map<string, readonly [string, (node: Node) => Attr | undefined]>([
    ["tbaa", ["tbaa", (node) => listAttr([this.aliasInfo.tag(node)])]],
    ["alias.scope", ["alias_scopes", (node) => listAttr(this.aliasInfo.scopes(node))]],
    ["noalias", ["noalias_scopes", (node) => listAttr(this.aliasInfo.scopes(node))]],
    ["llvm.access.group", ["access_groups", (node) => listAttr(this.aliasInfo.accessGroups(node))]],
    ["llvm.loop", ["loop_annotation", (node) => loopAnnotation(node, this.nodes, this.aliasInfo)]],
    ["prof", ["branch_weights", branchWeights]],
    ["nontemporal", ["nontemporal", () => unitAttr]],
    ["invariant.load", ["invariant", () => unitAttr]],
    ["invariant.group", ["invariantGroup", () => unitAttr]],
    ["dereferenceable", ["dereferenceable", (node) => dereferenceable(node)]],
    ["dereferenceable_or_null", ["dereferenceable", (node) => dereferenceable(node, true)]],
  ]);

  private readonly converted = new Map<string, Map<Node, Attr | undefined>>();

  constructor(
    private readonly body: Body,
    private readonly metadata: Metadata,
  ) {
    this.nodes = new DebugNodes(body.p);
    this.aliasInfo = new AliasInfo(this.nodes);
    this.debug = new DebugOps(body, this.nodes);
  }

  annotate(op: Op, kind: string, node: Node): void {
    const { ir } = this.body;
    const [name, convert] = this.annotations.get(kind) ?? [];
    if (!name || !ir.def(op).attrs.has(name)) return;
    const known = intern(this.converted, kind, () => new Map());
    this.debug.later(op, () => ir.setAttr(op, name, intern(known, node, convert!)));
  }

  declareScope(list: Node | undefined): void {
    const [scope] = list ? this.aliasInfo.scopes(list) : [];
    this.body.emit(llvm.noaliasScopeDecl, [], [], dict({ scope }));
  }

  functionAttrs({ name, attrs, functionAttributes, attachments }: Header): Dict {
    const [kind, count] = attached(attachments, "prof")?.items ?? [];
    const entries = kind === "function_entry_count" ? intAttr(i64, asNumber(count) ?? 0) : undefined;
    // LLVM resets the attributes of an intrinsic, to which its optimiser adds this one.
    const kept = functionAttributes.filter((each) => each.name !== "mustprogress" || !name.startsWith("llvm."));
    return withFunctionAttributes(attrs, kept).with("function_entry_count", entries);
  }

  globalAttrs({ attrs, attachments, functionAttributes }: Global): Dict {
    const expressions = attachments.map(([kind, node]) => (kind === "dbg" ? this.nodes.translate(node) : undefined));
    return attrs
      .with("dbg_exprs", listAttr(expressions))
      .with("target_specific_attrs", passthrough(functionAttributes));
  }

  /** Adds the comdats that these symbols name. */
  addComdats(b: Builder, symbols: readonly { readonly attrs: Dict }[]): void {
    const { p, ir } = this.body;
    const names = new Set(symbols.flatMap(({ attrs }) => attrs.find("comdat", "symbol")?.nested ?? []));
    if (!names.size) return;
    const table = b.op(llvm.comdat, [], [], dict({ sym_name: stringAttr(COMDAT_TABLE) }));
    b.within(ir.createBlock(ir.region(table)), () => {
      for (const name of names) {
        const comdat = p.readEntity(p.outline.comdats.get(name)!, () => {
          p.expect("comdat");
          return p.member(llvm.comdatKind, "a kind of comdat, such as 'any'");
        });
        b.op(llvm.comdatSelector, [], [], dict({ sym_name: stringAttr(name), comdat }));
      }
    });
  }

  addModuleMetadata(b: Builder): void {
    const { ir } = this.body;
    const listed = (name: string): Node[] => this.metadata.named(`llvm.${name}`)?.nodes ?? [];
    const strings = (node: Node): Attr[] => node.items.map((item) => stringAttr(asText(item) ?? ""));
    for (const options of listed("linker.options"))
      b.op(llvm.linkerOptions, [], [], dict({ options: arrayAttr(strings(options)) }));
    const flags = listAttr(listed("module.flags").map(moduleFlag));
    if (flags) b.op(llvm.moduleFlags, [], [], dict({ flags }));
    for (const name of ["ident", "commandline"]) {
      if (listed(name).length === 1) ir.setAttr(ir.module, `llvm.${name}`, strings(listed(name)[0])[0]);
    }
    ir.setAttr(
      ir.module,
      "llvm.dependent_libraries",
      listAttr(listed("dependent-libraries").map((library) => strings(library)[0])),
    );
  }
}

function moduleFlag({ items: [behavior, key, given] }: Node): Attr | undefined {
  const number = asNumber(given);
  const text = asText(given);
  const value = number !== undefined ? intAttr(i32, number) : text !== undefined ? stringAttr(text) : undefined;
  return (
    value &&
    records.moduleFlag.of({
      behavior: FLAG_BEHAVIORS[asNumber(behavior) ?? 0] || "error",
      key: asText(key) ?? "",
      value,
    })
  );
}
