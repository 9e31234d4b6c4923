// Builds the module from the entities of an LLVM IR file, in the order that mlir-translate gives them.

import * as builtin from "../dialects/builtin/index.ts";
import * as llvm from "../dialects/llvm/index.ts";
import { arrayAttr, intAttr, opaqueAttr, stringAttr } from "../ir/attributes.ts";
import { Builder } from "../ir/builder.ts";
import { layoutFor } from "../ir/data-layout.ts";
import { type Dict, dict } from "../ir/dict.ts";
import type { Op } from "../ir/handles.ts";
import { fromByteString } from "../ir/interned.ts";
import type { Ir } from "../ir/ir.ts";
import type { OpDef } from "../ir/op-def.ts";
import { i32 } from "../ir/types.ts";
import type { Word } from "../text/scanner.ts";
import { Body } from "./body.ts";
import { constantAttr } from "./constant-ops.ts";
import { type Constant, Constants, symbolNamed } from "./constants.ts";
import { layoutForTriple, readLayout } from "./data-layout.ts";
import { integerOf } from "./expressions.ts";
import type { Details } from "./faithful/details.ts";
import { INSTRUCTIONS, readStatements } from "./instructions.ts";
import { intrinsicOp } from "./intrinsics.ts";
import { Metadata } from "./metadata.ts";
import type { Reader } from "./reader.ts";
import { Repeats } from "./repeats.ts";
import { type DebugInfo, SourceInfo } from "./source-info.ts";
import { type Global, type Header, type Opening, readGlobal, readHeader } from "./symbols.ts";

const STRUCTORS = new Map([
  ["llvm.global_ctors", llvm.globalCtors],
  ["llvm.global_dtors", llvm.globalDtors],
]);
/** Lists that only a linker reads. */
const LINKER_LISTS = ["llvm.used", "llvm.compiler.used", "llvm.global.annotations"];

const symbolOf = (constant: Constant | undefined) =>
  constant?.form === "op" ? constant.attrs.find("global_name", "symbol") : undefined;

export class Importer {
  readonly constants: Constants;
  readonly metadata: Metadata;
  readonly body: Body;
  /** What only a faithful import keeps. */
  readonly details: Details | undefined;
  readonly debug: DebugInfo;
  readonly repeats: Repeats;
  /** The functions, by their names in MLIR. */
  readonly headers = new Map<string, Header>();
  readonly openings = new Map<Word, Opening>();
  private readonly ir: Ir;
  private readonly builder: Builder;

  /** What the aliases of data stand for, where they are replaced by that. */
  private readonly aliasees = new Map<string, Constant>();

  constructor(readonly p: Reader) {
    this.ir = p.ir;
    this.builder = new Builder(p.ir);
    this.constants = new Constants(p);
    this.metadata = new Metadata(this.constants);
    this.body = new (p.faithful?.Body ?? Body)(this.constants);
    this.details = p.faithful && new p.faithful.Details(this.body, this.metadata);
    this.repeats = new Repeats(this.body);
    this.debug = this.details?.debug ?? new SourceInfo(this.body);
  }

  isOpcode(keyword: string): boolean {
    return INSTRUCTIONS.has(keyword);
  }

  module(): Ir {
    const { p, ir, builder } = this;
    ir.module = ir.createOp(builtin.module, [], [], this.readSettings(), 0);
    ir.createRegions(ir.module, 1);
    builder.atEnd(ir.createBlock(ir.region(ir.module)));
    for (const [name, { at }] of p.outline.types) p.namedType(name, at);
    for (const entity of p.outline.functions) this.declare(p.readAt(entity.bodyAt, () => readHeader(this, entity)));
    this.constants.resolve = (name, at) => this.resolve(name, at);
    const globals = this.readGlobals();
    this.details?.addComdats(builder, [...globals, ...this.headers.values()]);
    for (const global of globals.sort((a, b) => Number(a.isAlias) - Number(b.isAlias))) {
      if (STRUCTORS.has(global.name)) this.addStructors(STRUCTORS.get(global.name)!, global);
      else this.addGlobal(global);
    }
    this.details?.addModuleMetadata(builder);
    for (const header of this.headers.values()) if (this.isWanted(header)) this.addFunction(header);
    return ir;
  }

  /** Reads the layout, triple and assembly, which become the module's attributes. */
  private readSettings(): Dict {
    const { p } = this;
    const assembly: string[] = [];
    const settings = new Map<string, { value: string; at: number }>();
    for (const entity of p.outline.settings) {
      p.readEntity(entity, () => {
        const key = p.sees("=") ? "" : p.keyword("'datalayout', 'triple' or 'asm'");
        if (key === "asm") assembly.push(p.string());
        else if (p.accept("=") && ["", "datalayout", "triple"].includes(key))
          settings.set(key, { at: p.at, value: p.string() });
        else p.fail("expected 'target datalayout = \"…\"' or 'target triple = \"…\"'", entity.at);
      });
    }
    const [layout, triple = ""] = [settings.get("datalayout"), settings.get("triple")?.value];
    const { spec, misaligned } = readLayout(layout?.value || (p.faithful ? "" : layoutForTriple(triple)), (message) =>
      p.fail(message, layout?.at),
    );
    p.layout = layoutFor(spec);
    if (!p.faithful) p.misaligned = misaligned;
    return dict({
      "dlti.dl_spec": spec,
      "llvm.target_triple": stringAttr(triple),
      "llvm.module_asm": p.faithful ? arrayAttr(assembly.map((line) => stringAttr(line))) : undefined,
    });
  }

  private declare(header: Header): void {
    const { name, entity } = header;
    const symbol = symbolNamed(name);
    if (this.headers.has(symbol) || this.p.outline.globals.has(name))
      this.p.fail(`redefinition of '@${fromByteString(name)}'`, entity.at);
    this.headers.set(symbol, header);
  }

  private resolve(name: string, at: number): Constant | undefined {
    if (!this.headers.has(symbolNamed(name)) && !this.p.outline.globals.has(name))
      this.p.fail(`use of undefined value '@${fromByteString(name)}'`, at);
    return this.aliasees.get(name);
  }

  private readGlobals(): Global[] {
    const { p } = this;
    const read = (): Global[] =>
      [...p.outline.globals].map(([name, entity]) => p.readEntity(entity, () => readGlobal(this, name, entity)));
    const globals = read();
    if (p.faithful) return globals;
    for (const global of globals) if (global.isAlias) this.dissolve(global);
    // An initializer may have named an alias before we knew it for one.
    return (this.aliasees.size ? read() : globals).filter(
      ({ name, isAlias }) => !isAlias && !LINKER_LISTS.includes(name),
    );
  }

  /** Targets have no aliases. That of a function, which rustc makes of equal functions, becomes a copy; any other is replaced. */
  private dissolve({ name, attrs, value }: Global): void {
    const target = symbolOf(value)?.name ?? "";
    const original = this.headers.get(target);
    if (!original?.bodyAt) return void this.aliasees.set(name, this.aliasees.get(target) ?? value!);
    const own = ["sym_name", "linkage", "visibility_"].reduce(
      (all, key) => all.with(key, attrs.get(key)),
      original.attrs.with("comdat", undefined),
    );
    this.headers.set(symbolNamed(name), { ...original, name, attrs: own });
  }

  private add(def: OpDef, attrs: Dict, at: number): Op {
    this.builder.loc = at;
    return this.builder.op(def, [], [], attrs);
  }

  private addGlobal(global: Global): void {
    const { ir } = this;
    const { isAlias, value, at } = global;
    const attrs = this.details?.globalAttrs(global) ?? global.attrs;
    const attr = value && !isAlias ? constantAttr(value) : undefined;
    const op = this.add(isAlias ? llvm.alias : llvm.global, attrs.with("value", attr), at);

    if (!value || attr) return;
    const block = ir.createBlock(ir.region(op));
    this.body.constantOps.startIn(block);
    ir.insert(ir.createOp(llvm.returnOp, [this.body.constantOps.valueOf(value, at)], [], dict({}), at), block);
  }

  private addStructors(def: OpDef, { value, at }: Global): void {
    const entries = (value?.form === "aggregate" ? value.parts : []).map((entry) =>
      entry.form === "aggregate" ? entry.parts : [],
    );
    const functions = entries.map(
      ([, func]) => symbolOf(func) ?? this.p.fail("expected a priority and a function in each entry", at),
    );
    const attrs = dict({
      [def === llvm.globalCtors ? "ctors" : "dtors"]: arrayAttr(functions),
      priorities: arrayAttr(entries.map(([priority]) => intAttr(i32, integerOf(priority) ?? 0))),
      data: arrayAttr(entries.map(([, , data]) => symbolOf(data) ?? opaqueAttr("#llvm.zero"))),
    });
    if (entries.length || this.p.faithful) this.add(def, attrs, at);
  }

  /** The declaration of an intrinsic says nothing that its calls do not. */
  private isWanted({ name }: Header): boolean {
    return (
      !name.startsWith("llvm.") ||
      (!!this.p.faithful && intrinsicOp(name) === llvm.callIntrinsic && !name.startsWith("llvm.dbg."))
    );
  }

  private addFunction(header: Header): void {
    const { p, ir, body } = this;
    const { entity, bodyAt, attachments } = header;
    const func = this.add(llvm.func, this.details?.functionAttrs(header) ?? header.attrs, entity.at);
    this.debug.open(func, attachments);
    if (bodyAt === undefined) return;
    const entry = body.open(ir.region(func));
    header.parameters.forEach(({ name, at }, i) => void body.define(name, ir.addArg(entry, header.type.inputs[i]), at));
    p.readEntity({ at: entity.at, bodyAt, end: entity.end }, () => {
      readStatements(this);
      body.close();
    });
    this.debug.close(func);
  }
}
