// Loads, stores and copies of every width, at every alignment, in both byte orders, against a model in BigInt.
import { describe, expect, test } from "vitest";
import { launch, scalar } from "../../support/interpret.ts";
import { transformed } from "../../support/opt.ts";

const GUARD = 8;
const SLOT = 56;
const WHOLE = 32;

/** Each way to reach a byte: a constant, or a run-time count of bytes or of pairs, with what is said of its alignment. */
const WAYS = [
  ...[0, 1, 2, 3].map((at) => ({ offset: () => at, align: 1, step: (base) => `${base}[${at}] : (!p) -> !p, i8` })),
  { offset: (n) => n, align: 1, step: (base) => `${base}[%n] : (!p, i32) -> !p, i8` },
  { offset: (n) => 2 * n, align: 2, step: (base) => `${base}[%n] : (!p, i32) -> !p, i16` },
  { offset: (n) => 4 * (n & 1), align: 4, step: (base) => `${base}[%words] : (!p, i32) -> !p, i8` },
];

function kernel(order, body) {
  const accesses = WAYS.map(({ step, align }, i) => {
    const lines = `
      %slot = llvm.getelementptr %out[${i * SLOT + GUARD}] : (!p) -> !p, i8
      %to = llvm.getelementptr ${step("%slot")}
      %from = llvm.getelementptr ${step("%in")}
      ${body(`{alignment = ${align}}`)}`;
    return lines.replace(/%(slot|to|from|x|y)\b/g, `%$1_${i}`);
  });
  return `!p = !llvm.ptr<1>
    module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "${order}">} {
      func.func @k(%out: !p, %in: !p, %n: i32, %words: i32) attributes {gpu.kernel} {
        ${accesses.join("\n")}
        return
      }
    }`;
}

const pattern = (length, seed) => Uint8Array.from({ length }, (_, i) => (i * i * 7 + i * 61 + seed) ^ 0xb5);

function read(bytes, at, size, order) {
  const part = [...bytes.subarray(at, at + size)];
  return (order === "big" ? part : part.reverse()).reduce((value, byte) => (value << 8n) | BigInt(byte), 0n);
}

function write(bytes, at, size, order, value) {
  for (let i = 0; i < size; i++)
    bytes[at + (order === "big" ? size - 1 - i : i)] = Number((value >> BigInt(8 * i)) & 255n);
}

/** `model` writes what one way should. The input ends with the last word that may be read, so reading on is caught. */
function check(target, order, body, inputSize, model) {
  const ir = transformed(kernel(order, body), `legalize-memory{target=${target}}`);
  const word = (byte) => scalar(Uint8Array.from(order === "big" ? [0, 0, 0, byte] : [byte, 0, 0, 0]));
  for (let n = 0; n < 4; n++) {
    const input = pattern(Math.ceil(inputSize(Math.max(...WAYS.map((way) => way.offset(n))), n) / 4) * 4, 3);
    const [got, wanted] = [pattern(WAYS.length * SLOT, 9), pattern(WAYS.length * SLOT, 9)];
    launch(ir, [got, input, word(n), word(4 * (n & 1))]);
    for (const [i, { offset }] of WAYS.entries()) model(wanted, input, i * SLOT + GUARD, offset(n), n);
    expect(Buffer.from(got).toString("hex")).toBe(Buffer.from(wanted).toString("hex"));
  }
}

const upTo = (count) => Array.from({ length: count }, (_, i) => i + 1);
/** Whole bytes, and one bit more. */
const BYTE_EDGES = upTo(256).filter((width) => width % 8 <= 1);
const resized = (width, op, from, to) =>
  width === 256 ? "%y = arith.andi %x, %x : i256" : `%y = arith.${op} %x : ${from} to ${to}`;

describe.each([
  ["wgsl", "little", upTo(256)],
  ["wgsl", "big", upTo(256)],
  ["opencl", "little", BYTE_EDGES],
  ["opencl", "big", BYTE_EDGES],
])("%s, %s-endian", (target, order, widths) => {
  test("a store writes its bytes and no others", () => {
    for (const width of widths) {
      const body = (align) => `
        %x = llvm.load %in {alignment = 4} : !p -> i256
        ${resized(width, "trunci", "i256", `i${width}`)}
        llvm.store %y, %to ${align} : i${width}, !p`;
      check(
        target,
        order,
        body,
        () => WHOLE,
        (out, input, slot, offset) =>
          write(out, slot + offset, Math.ceil(width / 8), order, BigInt.asUintN(width, read(input, 0, WHOLE, order))),
      );
    }
  });

  test("a load reads its bytes and no word past them", () => {
    for (const width of widths) {
      const size = Math.ceil(width / 8);
      const body = (align) => `
        %x = llvm.load %from ${align} : !p -> i${width}
        ${resized(width, "extui", `i${width}`, "i256")}
        llvm.store %y, %slot {alignment = 4} : i256, !p`;
      check(
        target,
        order,
        body,
        (offset) => offset + size,
        (out, input, slot, offset) =>
          write(out, slot, WHOLE, order, BigInt.asUintN(width, read(input, offset, size, order))),
      );
    }
  });

  test("a copy moves its bytes and no others", () => {
    for (const size of upTo(WHOLE)) {
      const body = () => `
        %x = arith.constant ${size} : i32
        %y = llvm.getelementptr %in[%n] : (!p, i32) -> !p, i8
        "llvm.intr.memmove"(%to, %y, %x) <{isVolatile = false}> : (!p, !p, i32) -> ()`;
      check(
        target,
        order,
        body,
        (_, n) => n + size,
        (out, input, slot, offset, n) => out.set(input.subarray(n, n + size), slot + offset),
      );
    }
  });
});
