// Makes up launches for a function: edge values, random ones, and small ones that can serve as indices and counts.
import { volume } from "../../interpreter/invocation.ts";
import { type Formal, formalsOf, requiredWorkgroupSize } from "../../interpreter/signature.ts";
import { type DataLayout, dataLayoutOf } from "../../ir/data-layout.ts";
import { attrsAt, isKernel } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { f16, f32, f64, i8, i32, i64, type Type } from "../../ir/types.ts";
import { fromNumber } from "../../numeric/float.ts";
import { Random } from "../../support/random.ts";
import type { Argument, Launch, Size3 } from "../../target/reflection.ts";
import { bytesOfBits, type Scalar, scalarsIn } from "./scalars.ts";

export type Sizes = Pick<Launch, "global" | "local">;

const BUFFER_BYTES = 1024;
/** A buffer is at least this long for each invocation. */
const BYTES_EACH = 256;
const MOST_BYTES = 2 ** 20;
const SMALL = 8;
const EDGE_FLOATS = [0, -0, 1, -1, 0.5, 2.5, 65504, 2 ** 31, 2 ** 63, 2 ** -126, 2 ** -149, Infinity, -Infinity, NaN];
/** What the bytes behind a pointer are taken for, since it does not say. */
const GUESSES = [i32, i32, i64, i64, f32, f32, f64, f16, i8];

type Style = (random: Random, scalar: Scalar) => bigint;

const small: Style = (random, { type, width }) =>
  type.kind === "float"
    ? BigInt(fromNumber(type.format, random.between(-4000, 4000) / 1000))
    : BigInt.asUintN(width, BigInt(random.between(0, SMALL)));

const edgy: Style = (random, { type, width }) =>
  type.kind === "float" && random.oneIn(2)
    ? BigInt(fromNumber(type.format, random.pick(EDGE_FLOATS)))
    : random.edgyBits(width);

const uniform: Style = (random, { width }) => random.bits(width);

export class Inputs {
  private readonly random: Random;
  private readonly layout: DataLayout;
  private readonly formals: readonly Formal[];

  constructor(
    private readonly ir: Ir,
    private readonly entry: Op,
    seed: number,
  ) {
    this.random = new Random(seed);
    this.layout = dataLayoutOf(ir, entry);
    this.formals = formalsOf(ir, entry);
  }

  launch(stated?: Sizes): Launch {
    const { random } = this;
    const sizes = stated ?? this.sizes();
    const length = Math.min(MOST_BYTES, Math.max(BUFFER_BYTES, BYTES_EACH * volume(sizes.global)));
    const styles = random.pick([[small], [edgy], [small, edgy], [small, edgy, uniform]]);
    return { ...sizes, args: this.formals.map((formal, i) => this.argument(formal, i, length, random.pick(styles))) };
  }

  /** Some kernels race unless they run alone. */
  private sizes(): Sizes {
    const { ir, entry, random } = this;
    const isAlone = !isKernel(ir, entry) || random.oneIn(4);
    const local = requiredWorkgroupSize(ir, entry) ?? [isAlone ? 1 : SMALL / 2, 1, 1];
    const global: Size3 = isAlone || volume(local) >= SMALL ? local : [2 * local[0], local[1], local[2]];
    return { global, local };
  }

  private argument({ kind, type, least }: Formal, position: number, length: number, style: Style): Argument {
    const { ir, entry, layout } = this;
    if (kind === "local") return { kind, size: least ?? length };
    if (kind === "scalar") {
      const passed = attrsAt(ir, entry, "arg_attrs", position).typeAt("llvm.byval") ?? type;
      return { kind, bytes: passed ? this.value(passed, style) : new Uint8Array(0) };
    }
    const element = type?.kind === "memref" ? type.element : this.random.pick(GUESSES);
    const bytes = new Uint8Array(Math.min(least ?? length, 64 * MOST_BYTES));
    const stride = layout.stride(element) || 1;
    for (let at = 0; at + stride <= Math.min(bytes.length, MOST_BYTES); at += stride)
      bytes.set(this.value(element, style), at);
    return { kind, bytes };
  }

  private value(type: Type, style: Style): Uint8Array {
    let bits = 0n;
    for (const scalar of scalarsIn(this.layout, type)) bits |= style(this.random, scalar) << BigInt(scalar.bit);
    return bytesOfBits(this.layout, bits, this.layout.storeSize(type));
  }
}

/** Launches that are simpler than this one in one way, the boldest first. */
export function* simplerLaunches(launch: Launch): Generator<Launch> {
  const { global, local, args } = launch;
  if (volume(local) > 1) yield { args, global: [1, 1, 1], local: [1, 1, 1] };
  if (volume(global) > volume(local)) yield { args, global: local, local };
  for (const [i, arg] of args.entries()) {
    if (arg.kind === "local") continue;
    const { kind, bytes } = arg;
    const using = (simpler: Uint8Array): Launch => ({ ...launch, args: args.with(i, { kind, bytes: simpler }) });
    const used = bytes.findLastIndex(Boolean) + 1;
    const half = (length: number): number => 4 * Math.floor(length / 8);
    if (kind === "buffer" && bytes.length >= 8) yield using(bytes.slice(0, half(bytes.length)));
    if (used) yield using(new Uint8Array(bytes.length));
    if (used > 4) yield using(bytes.slice().fill(0, half(used) || 4));
  }
}
