// Makes the root for each parameter, global and alloca of a module.
import * as llvm from "../../dialects/llvm/index.ts";
import { recordedParameters, uniformBinding } from "../../dialects/nc/parameters.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import { attrsAt, symbolName, symbolsOf } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import { fromByteString } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { offsetBits } from "./encoding.ts";
import { type Image, imageOf, relocate, wordsOf } from "./initializers.ts";
import { parameterName } from "./parameters.ts";
import { MAX_ROOT_BYTES, Root, type RootSpec } from "./roots.ts";

const PARAMETER_SPACES = { buffer: "storage", local: "workgroup", scalar: "uniform" } as const;

const quoted = (name: string): string => `'${fromByteString(name)}'`;

export class RootTable {
  /** The roots that have memory, in the order made. */
  readonly all: Root[] = [];
  readonly null: Root;
  private readonly symbols: Map<string, Op>;
  /** For each name that is taken, the next number to try after it. */
  private readonly taken = new Map<string, number>();
  private readonly shared = new Map<string, Root>();
  /** The current function's copies of globals that it may write, or that hold pointers, which may be to such. */
  private own = new Map<string, Root>();
  private tags = 0;

  constructor(
    private readonly ir: Ir,
    private readonly layout: DataLayout,
    module: Op,
  ) {
    this.symbols = symbolsOf(ir, module);
    this.null = new Root({ space: "null", origin: module, description: "null" });
    for (const [name, op] of this.symbols) if (ir.def(op) !== llvm.global) this.taken.set(name, 1);
  }

  readonly tagOf = (root: Root): number => {
    if (root !== this.null) root.tag ||= ++this.tags;
    return root.tag;
  };

  add(name: string, spec: RootSpec): Root {
    if ((spec.size ?? 0) > MAX_ROOT_BYTES) this.ir.fail(spec.origin, `${spec.description} is larger than 2 GiB`);
    let symbol = name;
    while (this.taken.has(symbol)) {
      symbol = `${name}_${this.taken.get(name)}`;
      this.taken.set(name, this.taken.get(name)! + 1);
    }
    this.taken.set(symbol, 1);
    const root = new Root(spec, symbol);
    this.all.push(root);
    return root;
  }

  untraced(origin: Op, description: string): Root {
    return new Root({ space: "untraced", origin, description });
  }

  /** Starts on a function. Gives the root of each pointer parameter, by position. */
  enter(func: Op): (Root | undefined)[] {
    const { ir } = this;
    this.own = new Map();
    const parameters = recordedParameters(ir, func);
    const owner = symbolName(ir, func);
    const uniforms = parameters && uniformBinding(parameters);
    return ir.args(ir.body(func)).map((arg, position) => {
      if (ir.type(arg).kind !== "pointer") return undefined;
      const parameter = parameters?.[position];
      const name = parameter?.name ?? parameterName(ir, func, position);
      const scalar = parameter?.kind === "scalar" ? parameter : undefined;
      const { size, isByValue } = parameter
        ? { size: scalar?.size, isByValue: !!scalar }
        : this.pointee(func, position);
      return this.add(name, {
        space: parameter ? PARAMETER_SPACES[parameter.kind] : "parameter",
        origin: func,
        description: `parameter ${quoted(name)}`,
        size,
        isByValue,
        placement: {
          owner,
          parameter: position,
          binding: parameter?.kind === "buffer" ? parameter.binding : scalar && uniforms,
          offset: scalar?.offset,
          constantId: parameter?.kind === "local" ? parameter.constantId : undefined,
        },
      });
    });
  }

  private pointee(func: Op, position: number): Pick<RootSpec, "size" | "isByValue"> {
    const attrs = attrsAt(this.ir, func, "arg_attrs", position);
    const type = attrs.typeAt("llvm.byval") ?? attrs.typeAt("llvm.byref") ?? attrs.typeAt("llvm.sret");
    return {
      size: type ? this.layout.stride(type) : attrs.int("llvm.dereferenceable"),
      isByValue: attrs.has("llvm.byval"),
    };
  }

  ofAlloca(alloca: Op): Root {
    const { ir } = this;
    const count = ir.constantBits(ir.operand(alloca, 0));
    if (count === undefined) {
      ir.fail(
        alloca,
        "an alloca or array whose length is not a constant cannot be compiled for a shader; give it a fixed length",
      );
    }
    const name = ir.names.get(ir.result(alloca));
    const size = Number(count) * this.layout.stride(ir.attrs(alloca).typeAt("elem_type")!);
    const description = name ? `the variable ${quoted(name)}` : "a private variable";
    return this.add(name ?? "scratch", { space: "private", origin: alloca, description, size });
  }

  /** `user` takes the symbol's address. */
  ofGlobal(symbol: string, user: Op): Root {
    // Globals may point to one another, in long chains or in cycles.
    const unfilled: [Root, Image][] = [];
    const find = (name: string, at: Op): Root =>
      this.shared.get(name) ?? this.own.get(name) ?? this.makeGlobal(name, at, unfilled);
    const found = find(symbol, user);
    for (const [root, image] of unfilled) {
      for (const relocation of image.relocations) {
        const target = find(relocation.symbol, root.origin);
        const start = BigInt(this.tagOf(target)) << BigInt(offsetBits(this.layout.bitSize(relocation.type)));
        relocate(image, this.layout, relocation, start + BigInt(relocation.offset));
        root.pointees.push(target);
      }
      root.initial = wordsOf(image);
    }
    return found;
  }

  private makeGlobal(name: string, user: Op, unfilled: [Root, Image][]): Root {
    const { ir, layout } = this;
    const origin = this.symbols.get(name)!;
    if (ir.def(origin) !== llvm.global) return this.untraced(user, `the address of the function ${quoted(name)}`);
    const attrs = ir.attrs(origin);
    const spec = {
      origin,
      description: `the global ${quoted(name)}`,
      size: layout.stride(attrs.typeAt("global_type")!),
    };
    const contents = llvm.initialContents(ir, origin);
    if (attrs.int("addr_space") === llvm.AddressSpace.Local)
      return this.remember(this.shared, name, this.makeLocal(name, spec, contents));
    if (!contents) return this.untraced(origin, `${spec.description}, which is defined elsewhere`);
    const isConstant = attrs.has("constant") || attrs.int("addr_space") === llvm.AddressSpace.Constant;
    const root = this.add(name, { space: isConstant ? "constant" : "private", ...spec });
    const image = imageOf(ir, layout, origin, contents);
    if (image) unfilled.push([root, image]);
    else root.initial = [0];
    return this.remember(isConstant && !image?.relocations.length ? this.shared : this.own, name, root);
  }

  private makeLocal(name: string, spec: Omit<RootSpec, "space">, contents: llvm.Contents | undefined): Root {
    const { origin, description, size } = spec;
    if (!size) this.ir.fail(origin, `${description} has no length; give it one, or make it a 'local' parameter`);
    const image = contents && imageOf(this.ir, this.layout, origin, contents);
    if (image && (image.relocations.length || image.bytes.some(Boolean))) {
      this.ir.fail(origin, `${description} is workgroup memory, which can only start as zero; fill it in the kernel`);
    }
    const root = this.add(name, { space: "workgroup", ...spec });
    root.startsZeroed = contents !== undefined && contents.kind !== "undefined";
    return root;
  }

  private remember(table: Map<string, Root>, name: string, root: Root): Root {
    table.set(name, root);
    return root;
  }
}
