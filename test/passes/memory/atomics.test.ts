// Atomics, volatile accesses, and bytes that share a word with another invocation's.
import { describe, expect, test } from "vitest";
import { launch } from "../../support/interpret.ts";
import { expectOut, kernel, lowered, loweredText } from "../../support/memory.ts";

const G = "ptr addrspace(1)";

describe("atomicrmw", () => {
  const KINDS = "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat".split(" ");

  /** Each of four invocations updates byte 2 on, and keeps the old value that it saw. */
  const updating = (kind, type, layout) =>
    kernel(
      "",
      `%n = trunc i64 %i to ${type}
       %operand = mul ${type} %n, -77
       %at = getelementptr ${type}, ${G} %out, i64 1
       %old = atomicrmw ${kind} ${G} %at, ${type} %operand monotonic
       %slot = getelementptr [2 x i32], ${G} %out, i64 1, i64 %i
       store ${type} %old, ${G} %slot`,
      `target datalayout = "${layout}"`,
    );

  test.each(KINDS)("%s gives what the interpreter gives, at each width and in both byte orders", (kind) => {
    const start = Uint32Array.of(0x81f29374, 0x85060788, 1, 2, 3, 4);
    for (const source of ["i8", "i16", "i32"].flatMap((type) =>
      ["e", "E"].map((layout) => updating(kind, type, layout)),
    )) {
      const wanted = start.slice();
      launch(source, [wanted], { global: 4 });
      expectOut(source, [start], [...wanted], { global: 4 });
    }
  });

  test.each([
    ["fadd", 7.5],
    ["fsub", -4.5],
    ["fmax", 3],
    ["fmin", 0],
  ])("%s goes through compare-exchange", (kind, wanted) => {
    const source = kernel("", `%x = uitofp i64 %i to float\n %old = atomicrmw ${kind} ${G} %out, float %x seq_cst`);
    expectOut(source, [Float32Array.of(1.5)], [wanted], { global: 4 });
    expect(loweredText(source, "opencl")).not.toContain("atomicrmw");
  });
});

test.each(["i8", "i32"])("cmpxchg on %s tells whether it succeeded", (type) => {
  const body = `
    %pair = cmpxchg weak ${G} %out, ${type} 5, ${type} 9 acq_rel monotonic
    %won = extractvalue { ${type}, i1 } %pair, 1
    %flag = zext i1 %won to i32
    %slot = getelementptr [1 x i32], ${G} %out, i64 1, i64 %i
    store i32 %flag, ${G} %slot`;
  expectOut(kernel("", body), [Uint32Array.of(5, 7, 7)], [9, 1, 0], { global: 2 });
});

describe("bytes", () => {
  const storing = (offsets) =>
    kernel(
      "",
      offsets
        .map(
          (at) => `%p${at} = getelementptr [4 x i8], ${G} %out, i64 %i, i64 ${at}\n store i8 ${at + 1}, ${G} %p${at}`,
        )
        .join("\n"),
    );

  test("that fill a word are one plain store", () => {
    const source = storing([2, 0, 3, 1]);
    expectOut(source, [new Uint32Array(2)], [0x04030201, 0x04030201], { global: 2 });
    expect(loweredText(source).match(/nc\.(store|load|atomic) /g)).toEqual(["nc.store "]);
  });

  test("that fill part of one share their atomics", () => {
    const source = storing([0, 3]);
    expectOut(source, [Uint32Array.of(0xffffffff)], [0x04ffff01]);
    expect(loweredText(source).match(/nc\.(store|load|atomic) /g)).toEqual(["nc.atomic ", "nc.atomic "]);
  });

  test("of different invocations do not race", () => {
    const body = `%n = trunc i64 %i to i24\n %x = mul i24 %n, 65793\n %p = getelementptr [3 x i8], ${G} %out, i64 %i\n store i24 %x, ${G} %p, align 1`;
    const wanted = Array.from({ length: 24 }, (_, i) => Math.floor(i / 3));
    expectOut(kernel("", body), [new Uint8Array(24).fill(255)], wanted, { global: 8, local: 8 });
  });

  test("that are poison leave their neighbours in private memory intact", () => {
    const body = `
      %own = alloca [4 x i8], align 4
      %p = getelementptr i8, ptr %own, i64 %i
      %q = getelementptr i8, ptr %own, i64 1
      %bad = shl i8 1, 9
      store i8 7, ptr %p
      store i8 %bad, ptr %q
      %x = load i8, ptr %own
      store i8 %x, ${G} %out`;
    expectOut(kernel("", body), [Uint32Array.of(0)], [7]);
  });
});

test("a volatile byte is written by one exchange", () => {
  const source = kernel("", `%p = getelementptr i8, ${G} %out, i64 %i\n store volatile i8 3, ${G} %p`);
  expectOut(source, [Uint8Array.of(9, 9, 9, 9)], [3, 3, 3, 9], { global: 3 });
  expect(loweredText(source)).toContain("compare_exchange");
});

test("a volatile variable of an invocation's own may be of any width", () => {
  const body = `%own = alloca i96\n store volatile i96 -2, ptr %own\n %x = load volatile i96, ptr %own\n store i96 %x, ${G} %out`;
  expectOut(kernel("", body), [new Int32Array(3)], [-2, -1, -1]);
});

test.each([
  [
    "wgsl",
    `%old = atomicrmw add ${G} %out, i64 1 monotonic`,
    "an atomic access of 64 bits ('i64') cannot be done whole",
  ],
  ["wgsl", `store volatile i24 1, ${G} %out`, "a volatile access of 24 bits ('i24') cannot be done whole"],
  [
    "wgsl",
    `%p = getelementptr i8, ${G} %out, i64 %i\n %x = load volatile i32, ${G} %p, align 1`,
    "that is not aligned",
  ],
  ["opencl", `store volatile i24 1, ${G} %out`, "a volatile or atomic access of 'i24' cannot be done whole"],
  ["opencl", `%old = atomicrmw xchg ${G} %out, i128 1 monotonic`, "of 'i128' cannot be done whole"],
])("for %s, %s is an error", (target, body, message) => {
  expect(() => lowered(kernel("", body), target)).toThrow(message);
});
