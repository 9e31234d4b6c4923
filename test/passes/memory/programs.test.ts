// Random programs of pointer arithmetic, accesses and copies leave the same bytes before and after lowering.
import fc from "fast-check";
import { expect, test } from "vitest";
import { launch } from "../../support/interpret.ts";
import { transformed } from "../../support/opt.ts";

const SIZE = 256;
const WIDTHS = [8, 8, 8, 16, 16, 24, 32, 32, 40, 64, 128];

/** Writes a kernel that stays in bounds: each pointer knows its highest offset and the alignment that it surely has. */
class Program {
  lines = [];
  count = 0;
  pointers = ["%a", "%b", "%own"].map((name) => ({ name, high: 0, align: 8 }));
  sum = "%zero";

  constructor(choices) {
    this.choices = choices;
  }

  below = (limit) => (this.choices.pop() ?? 0) % limit;
  pick = (list) => list[this.below(list.length)];
  pointer = () => this.pick(this.pointers.slice(-6).concat(this.pointers.slice(0, 3)));
  constant = (value, type = "i64") => this.value(`arith.constant ${value} : ${type}`);
  convert = (value, from, to) =>
    from === to ? value : this.value(`arith.${from < to ? "extui" : "trunci"} ${value} : i${from} to i${to}`);

  value(text) {
    this.lines.push(`%v${++this.count} = ${text}`);
    return `%v${this.count}`;
  }

  /** A run-time number from 0 to `mask`. */
  dynamic(mask, width = 64) {
    const shifted = this.value(`arith.shrui %seed, ${this.constant(this.below(56))} : i64`);
    return this.convert(this.value(`arith.andi ${shifted}, ${this.constant(mask)} : i64`), 64, width);
  }

  absorb(value, width) {
    const scaled = this.value(`arith.muli ${this.sum}, ${this.constant(1000003, "i128")} : i128`);
    this.sum = this.value(`arith.xori ${scaled}, ${this.convert(value, width, 128)} : i128`);
  }

  derive(from, name, distance, align) {
    if (from.high + distance <= SIZE / 2) this.pointers.push({ name, high: from.high + distance, align });
  }

  near() {
    const [from, bytes] = [this.pointer(), this.below(9)];
    const name = this.value(`llvm.getelementptr ${from.name}[${bytes}] : (!p) -> !p, i8`);
    return { name, high: from.high + bytes, align: Math.min(from.align, (bytes | 8) & -(bytes | 8)) };
  }

  stated = ({ align }) => Math.max(1, align >> this.below(3));

  step() {
    const [from, stride, width] = [this.pointer(), this.pick([1, 2, 3, 4, 8]), this.pick([8, 32, 64])];
    const [factor, addend] = [this.pick([1, 2, 4]), this.below(3)];
    const product = this.value(
      `arith.muli ${this.dynamic(3, width)}, ${this.constant(factor, `i${width}`)} : i${width}`,
    );
    const index = this.value(`arith.addi ${product}, ${this.constant(addend, `i${width}`)} : i${width}`);
    const name = this.value(
      `llvm.getelementptr ${from.name}[${index}] : (!p, i${width}) -> !p, !llvm.array<${stride} x i8>`,
    );
    const steps = (stride * factor) | (stride * addend) | from.align;
    this.derive(from, name, stride * (3 * factor + addend), steps & -steps);
  }

  choose() {
    const [a, b] = [this.pointer(), this.pointer()];
    const name = this.value(`arith.select ${this.dynamic(1, 1)}, ${a.name}, ${b.name} : !p`);
    this.derive(a.high > b.high ? a : b, name, 0, Math.min(a.align, b.align));
  }

  compare() {
    const [a, b] = [this.pointer(), this.near()];
    this.absorb(this.value(`llvm.icmp "${this.pick(["eq", "ne"])}" ${a.name}, ${b.name} : !p`), 1);
  }

  spill() {
    const from = this.pointer();
    const slot = this.value(`llvm.getelementptr %slots[${this.dynamic(1)}] : (!llvm.ptr, i64) -> !llvm.ptr, !p`);
    this.lines.push(`llvm.store ${from.name}, ${slot} : !p, !llvm.ptr`);
    this.derive(from, this.value(`llvm.load ${slot} : !llvm.ptr -> !p`), 0, from.align);
  }

  viaInteger() {
    const from = this.pointer();
    const address = this.value(`llvm.ptrtoint ${from.name} : !p to i64`);
    const moved = this.value(`arith.addi ${address}, ${this.dynamic(7)} : i64`);
    this.derive(from, this.value(`llvm.inttoptr ${moved} : i64 to !p`), 7, 1);
  }

  load() {
    const [from, width] = [this.near(), this.pick(WIDTHS)];
    this.absorb(this.value(`llvm.load ${from.name} {alignment = ${this.stated(from)}} : !p -> i${width}`), width);
  }

  store() {
    const [to, width] = [this.near(), this.pick(WIDTHS)];
    this.absorb(this.dynamic(255), 64);
    const value = this.convert(this.sum, 128, width);
    this.lines.push(`llvm.store ${value}, ${to.name} {alignment = ${this.stated(to)}} : i${width}, !p`);
  }

  transfer() {
    const [to, from] = [this.near(), this.near()];
    const length = this.pick([
      () => this.constant(this.below(12)),
      () => this.constant(this.below(100)),
      () => this.dynamic(this.pick([7, 31, 28])),
    ])();
    const aligned = (pointer) => `{llvm.align = ${this.stated(pointer)}}`;
    const [name, second, type, attrs] = this.below(3)
      ? ["memmove", from.name, "!p", aligned(from)]
      : ["memset", this.dynamic(255, 8), "i8", "{}"];
    const properties = `<{isVolatile = false, arg_attrs = [${aligned(to)}, ${attrs}, {}]}>`;
    this.lines.push(`"llvm.intr.${name}"(${to.name}, ${second}, ${length}) ${properties} : (!p, ${type}, i64) -> ()`);
  }

  /** Carries a pointer round a loop, until it meets another. */
  walk() {
    const [from, stride, n] = [this.pointer(), this.pick([1, 2, 4]), ++this.count];
    const align = Math.min(from.align, stride);
    const type = `i${8 * stride}`;
    const end = this.value(`llvm.getelementptr ${from.name}[${this.dynamic(3)}] : (!p, i64) -> !p, ${type}`);
    this.lines.push(`cf.br ^loop${n}(${from.name} : !p)`, `^loop${n}(%at${n}: !p):`);
    const old = this.value(`llvm.load %at${n} {alignment = ${align}} : !p -> ${type}`);
    const changed = this.value(`arith.addi ${old}, ${this.constant(77, type)} : ${type}`);
    this.lines.push(`llvm.store ${changed}, %at${n} {alignment = ${align}} : ${type}, !p`);
    const next = this.value(`llvm.getelementptr %at${n}[1] : (!p) -> !p, ${type}`);
    const more = this.value(`llvm.icmp "ule" ${next}, ${end} : !p`);
    this.lines.push(`cf.cond_br ${more}, ^loop${n}(${next} : !p), ^done${n}`, `^done${n}:`);
    this.derive(from, next, 4 * stride, align);
  }

  text(order) {
    const steps = [
      "step",
      "step",
      "choose",
      "compare",
      "spill",
      "viaInteger",
      "load",
      "load",
      "store",
      "store",
      "store",
      "store",
      "transfer",
      "walk",
    ];
    while (this.choices.length) this[this.pick(steps)]();
    return `!p = !llvm.ptr<4>
      module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "${order}">} {
      func.func @k(%a: !p, %b: !p, %in: !p, %out: !p) attributes {gpu.kernel} {
        %zero = arith.constant 0 : i128
        %size = arith.constant ${SIZE} : i64
        %two = arith.constant 2 : i64
        %seed = llvm.load %in : !p -> i64
        %slots = llvm.alloca %two x !p : (i64) -> !llvm.ptr
        %array = llvm.alloca %size x i8 {alignment = 8} : (i64) -> !llvm.ptr
        %own = llvm.addrspacecast %array : !llvm.ptr to !p
        "llvm.intr.memcpy"(%own, %in, %size) <{isVolatile = false}> : (!p, !p, i64) -> ()
        ${this.lines.join("\n")}
        "llvm.intr.memcpy"(%in, %own, %size) <{isVolatile = false}> : (!p, !p, i64) -> ()
        llvm.store ${this.sum}, %out : i128, !p
        return
      }}`;
  }
}

function bytesAfter(ir, seed) {
  const buffers = [1, 2, 3, 4].map((n) =>
    Uint8Array.from({ length: SIZE }, (_, i) => Math.imul(seed + i, 0x9e3779b1 * n) >>> 24),
  );
  launch(ir, buffers);
  return buffers.map((buffer) => Buffer.from(buffer).toString("hex"));
}

test.each([
  ["wgsl", "little", 100],
  ["wgsl", "big", 30],
  ["opencl", "little", 30],
])("random programs keep their meaning for %s, %s-endian", (target, order, numRuns) => {
  const choices = fc.array(fc.noBias(fc.nat(9999)), { minLength: 20, maxLength: 200, size: "max" });
  const property = fc.property(choices, (list) => {
    const source = new Program([...list]).text(order);
    const [before, after] = [transformed(source), transformed(source, `legalize-memory{target=${target}}`)];
    for (const seed of [1, 77777, 123456789]) expect(bytesAfter(after, seed), source).toEqual(bytesAfter(before, seed));
  });
  fc.assert(property, { seed: 6, numRuns });
});
