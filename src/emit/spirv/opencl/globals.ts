// Declares the module's variables, each after those whose addresses it holds.
import * as llvm from "../../../dialects/llvm/index.ts";
import { symbolName } from "../../../ir/functions.ts";
import type { Op } from "../../../ir/handles.ts";
import { fromByteString } from "../../../ir/interned.ts";
import type { Ir } from "../../../ir/ir.ts";
import { i8, pointerType } from "../../../ir/types.ts";
import { link } from "../linkage.ts";
import type { Module } from "../module.ts";
import { Decoration, LinkageType, Opcode, StorageClass } from "../numbers.ts";
import type { Pointer } from "../types.ts";
import { chunked, chunkedType } from "./chunks.ts";
import { castPointer, type Maker } from "./pointers.ts";

export function isExported(ir: Ir, symbol: Op): boolean {
  return ir.attrs(symbol).string("sym_visibility") !== "private";
}

/** The type of a global's variable. */
function variableType({ ir, types }: Module, global: Op): Pointer {
  const space = ir.attrs(global).int("addr_space");
  const storage = space ? types.storageOf(space) : StorageClass.CrossWorkgroup;
  const type = ir.attrs(global).typeAt("global_type")!;
  return types.pointer(storage === StorageClass.Generic ? StorageClass.CrossWorkgroup : storage, chunkedType(type));
}

function addressedSymbols(contents: llvm.Contents | undefined, found: string[] = []): string[] {
  if (contents?.kind === "address") found.push(contents.symbol);
  if (contents?.kind === "members") for (const member of contents.members) addressedSymbols(member, found);
  return found;
}

export class Globals {
  /** Those whose initializers have been read, and those that are declared. */
  private readonly started = new Map<Op, llvm.Contents | undefined>();
  private readonly written = new Set<Op>();

  constructor(private readonly module: Module) {}

  /** Declares the variable, unless that is done, and gives its type. */
  declare(wanted: Op): Pointer {
    const { module, started, written } = this;
    for (const stack = [wanted]; stack.length; ) {
      const global = stack.at(-1)!;
      module.site = global;
      if (!started.has(global)) this.start(global, stack);
      else {
        if (!written.has(global)) writeGlobal(module, global, started.get(global));
        written.add(stack.pop()!);
      }
    }
    return variableType(module, wanted);
  }

  /** Puts the variables whose addresses it holds on the stack. */
  private start(global: Op, stack: Op[]): void {
    const { module, started, written } = this;
    const advice = "which SPIR-V cannot express; store it at run time";
    started.set(global, llvm.initialContents(module.ir, global));
    for (const name of addressedSymbols(started.get(global))) {
      const needed = module.symbols.get(name)!;
      if (module.ir.def(needed) !== llvm.global)
        module.fail(`this initializer holds the address of '${fromByteString(name)}', ${advice}`);
      if (started.has(needed) && !written.has(needed))
        module.fail(`this initializer leads back to its own address, ${advice}`);
      stack.push(needed);
    }
  }
}

function writeGlobal(module: Module, global: Op, contents: llvm.Contents | undefined): void {
  const { ir } = module;
  const attrs = ir.attrs(global);
  const pointer = variableType(module, global);
  const id = module.symbolId(global);
  module.globals.add(
    Opcode.Variable,
    pointer.id,
    id,
    pointer.storage,
    contents && initializer(module, contents, pointer),
  );
  module.name(id, symbolName(ir, global));
  if (attrs.has("constant")) module.decorate(id, Decoration.Constant);
  if (attrs.has("alignment")) module.decorate(id, Decoration.Alignment, attrs.int("alignment"));
  if (!contents) link(module, global, LinkageType.Import);
  else if (isExported(ir, global)) link(module, global, LinkageType.Export);
}

/** A variable with no initializer counts as imported, unless it is a workgroup's. */
function initializer(module: Module, contents: llvm.Contents, { storage, pointee }: Pointer): number | undefined {
  if (contents.kind === "undefined")
    return storage === StorageClass.Workgroup ? undefined : module.constants.zero(pointee);
  return module.constants.of(chunked(contents, pointee), (address) => constantAddress(module, address));
}

function constantAddress(module: Module, address: llvm.Contents): number {
  const { types, constants } = module;
  const { type } = address;
  const maker: Maker = {
    module,
    emitAs: (opcode, typeId, a, b) =>
      constants.computed(Opcode.SpecConstantOp, typeId, b ? [opcode, a, b] : [opcode, a]),
  };
  if (address.kind === "scalar")
    return maker.emitAs(Opcode.ConvertUToPtr, types.id(type), constants.scalar(module.sizeType, address.bits));
  const { symbol, offset } = address as Extract<llvm.Contents, { kind: "address" }>;
  const global = module.symbols.get(symbol)!;
  const own = variableType(module, global);
  const bytes = types.pointer(own.storage, i8);
  let id = castPointer(maker, module.symbolId(global), own, bytes);
  // A variable is no constant itself, so one step is always taken.
  if (offset || own === bytes)
    id = maker.emitAs(Opcode.PtrAccessChain, bytes.id, id, constants.splat(module.sizeType, offset));
  if (type.kind === "pointer") return castPointer(maker, id, bytes, types.plain(type));
  const plain = types.plain(pointerType(module.ir.attrs(global).int("addr_space")));
  return maker.emitAs(Opcode.ConvertPtrToU, types.id(type), castPointer(maker, id, bytes, plain));
}
