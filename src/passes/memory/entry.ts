// What a function's parameters and workgroup variables need once its accesses are lowered.
import type { KnownBits } from "../../analysis/known-bits.ts";
import { PARAMETER_POSITION, recordWrites } from "../../dialects/nc/parameters.ts";
import { intAttr } from "../../ir/attributes.ts";
import { attrListOf, attrsAt, isKernel, setSignature, signatureOf } from "../../ir/functions.ts";
import type { Block, Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { i32 } from "../../ir/types.ts";
import { askWorkItem, LOCAL_MEMORY, synchronize } from "../builtins/library/work-items.ts";
import { repeat } from "./copies.ts";
import { isPointer } from "./pointers.ts";
import { Ranges } from "./ranges.ts";
import type { RootTable } from "./root-table.ts";
import { type Root, WORD, wordsIn } from "./roots.ts";
import type { Words } from "./words.ts";

export class Entry {
  private readonly ir: Ir;
  private ranges: Ranges | undefined = undefined;

  constructor(
    private readonly func: Op,
    private readonly memory: Words,
    private readonly table: RootTable,
    private readonly known: KnownBits,
  ) {
    this.ir = known.ir;
  }

  /** `roots` has the root of each pointer parameter, by position. */
  finish(roots: readonly (Root | undefined)[]): void {
    recordWrites(this.ir, this.func, (position) => roots[position]!.written);
    for (const root of roots) {
      if (root?.space === "parameter") root.size = WORD * this.wordsReached(root);
      if (root?.isByValue && this.needsCopy(root)) this.copy(root);
    }
    const zeroed = [...this.memory.indices.keys()].filter((root) => root.startsZeroed);
    if (zeroed.length) this.clear(zeroed);
    if (roots.some(Boolean)) this.dropPointers();
  }

  /** A stated size is a lower bound, which a constant index may exceed. */
  private wordsReached(root: Root): number {
    let words = wordsIn(root.size ?? 0);
    for (const { index, block } of this.memory.indices.get(root) ?? []) {
      if (root.size !== undefined && !this.ir.constant(index)) continue;
      words = Math.max(words, this.largest(index, block, root) + 1);
    }
    return words;
  }

  private largest(index: Value, block: Block, root: Root): number {
    const { ir, func } = this;
    let outer = block;
    while (ir.regionOf(outer) !== ir.region(func)) outer = ir.blockOf(ir.ownerOf(ir.regionOf(outer)));
    this.ranges ??= new Ranges(this.known, func);
    const range = this.ranges.of(index, outer);
    if (range && range[1] >= 0) return range[1];
    const problem = `the length of the array behind ${root.description} is not known, and WGSL needs it`;
    return ir.fail(func, `${problem}; declare it as in 'int a[static 8]' in C, or '&[u32; 8]' in Rust`);
  }

  /** A value is the function's own to change, and a uniform buffer is read only at constant indices. */
  private needsCopy(root: Root): boolean {
    const isFixed = ({ index }: { index: Value }): boolean =>
      (this.ir.constantBits(index) ?? Infinity) < wordsIn(root.size!);
    return root.written || (root.space === "uniform" && !(this.memory.indices.get(root) ?? []).every(isFixed));
  }

  private buildAtStart(): void {
    const { ir, func } = this;
    const { build } = this.memory;
    build.leaveBlock();
    build.atStart(ir.body(func)).loc = ir.loc(func);
    while (ir.def(build.next!).has(Trait.Constant)) build.next = ir.nextOp(build.next!);
  }

  /** The accesses name `root`, so that becomes the copy and a new root takes its place. */
  private copy(root: Root): void {
    const { memory } = this;
    const { build } = memory;
    const passed = this.table.add(root.symbol, root);
    passed.holdsFloats = root.element !== i32;
    root.space = "private";
    root.placement = undefined;
    this.ir.checkGrowth(this.func, 2 * wordsIn(root.size!));
    this.buildAtStart();
    for (let i = 0; i < wordsIn(root.size!); i++) memory.store(root, build.word(i), memory.load(passed, build.word(i)));
  }

  /** The first invocation of the workgroup does it, while the others wait. */
  private clear(roots: readonly Root[]): void {
    const { ir, memory } = this;
    const { build } = memory;
    if (!isKernel(ir, this.func)) ir.fail(roots[0].origin, `only a kernel can initialize ${roots[0].description}`);
    this.buildAtStart();
    const id = (dimension: number): Value => askWorkItem(build, "local_id", dimension);
    build.if(build.compare("eq", build.or(build.or(id(0), id(1)), id(2)), 0n), [], () => {
      for (const root of roots) {
        repeat(build, build.word(wordsIn(root.size!)), false, (index) => memory.store(root, index, build.word(0)));
      }
      return [];
    });
    synchronize(build, "workgroup", LOCAL_MEMORY);
  }

  private dropPointers(): void {
    const { ir, func } = this;
    const kept = ir.args(ir.body(func)).filter((arg) => !isPointer(ir, arg));
    const dicts = kept.map((arg) => {
      const attrs = attrsAt(ir, func, "arg_attrs", ir.position(arg));
      return attrs.with(PARAMETER_POSITION, intAttr(i32, ir.position(arg)));
    });
    ir.setAttr(func, "arg_attrs", attrListOf(dicts));
    ir.setArgs(ir.body(func), kept);
    setSignature(ir, func, ir.types(kept), signatureOf(ir, func).results);
  }
}
