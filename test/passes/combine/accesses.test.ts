import { describe, expect, test } from "vitest";
import { combine, int, load, store } from "./harness.ts";

const accessesIn = (text) =>
  [...text.matchAll(/llvm\.(load|store) .*alignment = (\d+) : i64.* : (?:!llvm\.ptr -> )?([^,\n]+)/g)].map(
    ([, kind, alignment, type]) => `${kind} ${type} @${alignment}`,
  );
const SHIFT_OR_MERGE = /\.(shl|lshr|or)\b/;
const cast = (name, from, to) => `%w = llvm.${name} %v : i${from} to i${to}\n${store("%w", `i${to}`)}`;
const doubled = (type) => `${load("%v", type)}%w = llvm.add %v, %v : ${type}\n${store("%w", type)}`;

describe.each([false, true])("with big-endian %s", (bigEndian) => {
  const run = (body, options = "") => combine(body, { bigEndian, options });

  test("expand-odd-access takes the largest piece first, at its true alignment", () => {
    const pieces = ["i32 @8", "i16 @4", "i8 @2"];
    expect(accessesIn(run(doubled("i56")).text)).toEqual(
      ["load", "store"].flatMap((kind) => pieces.map((piece) => `${kind} ${piece}`)),
    );
    expect(accessesIn(run(doubled("i96"), "target=wgsl").text)).toHaveLength(6);
  });

  test.each([3, 9, 20, 24, 33, 40, 65, 120, 200])("expand-odd-access keeps the bytes of i%i", (width) => {
    expect(run(doubled(`i${width}`)).text).not.toMatch(new RegExp(`(load|store).*i${width}\\b`));
  });

  test("forward-odd-copy moves pieces with no shift between them", () => {
    for (const from of [12, 17, 24, 56, 88]) {
      expect(run(load("%v", `i${from}`) + store("%v", `i${from}`)).text).not.toMatch(SHIFT_OR_MERGE);
      for (const to of [5, 16, 20, 24, 32, 48, 64, 90, 128].filter((to) => to !== from)) {
        for (const name of to < from ? ["trunc"] : ["zext", "sext"]) {
          const { text, fired } = run(load("%v", `i${from}`) + cast(name, from, to), "only=forward-odd-copy");
          expect(fired).toEqual(["forward-odd-copy"]);
          expect(text).not.toMatch(SHIFT_OR_MERGE);
        }
      }
    }
  });

  test("no piece is loaded after a store that may alias it", () => {
    const clobber = `${int("%z", 0, "i64")}llvm.store %z, %in {alignment = 8 : i64} : i64, !llvm.ptr\n`;
    expect(run(load("%v", "i56") + clobber + store("%v", "i56")).fired).toEqual(["forward-odd-copy"]);
    expect(run(load("%v", "i56") + clobber + cast("trunc", 56, 16)).fired).toEqual(["narrow-truncated-load"]);
  });

  test("forward-odd-copy looks through one cast only", () => {
    const twice = `%u = llvm.sext %v : i24 to i32\n%w = llvm.zext %u : i32 to i64\n${store("%w", "i64")}`;
    expect(run(load("%v", "i24") + twice).fired).toEqual(["expand-odd-access"]);
  });

  test("narrow-truncated-load reads only the low bytes, unless more is used", () => {
    const narrowed = (body) => run(load("%v", "i56") + body, "only=narrow-truncated-load");
    expect(accessesIn(narrowed(cast("trunc", 56, 16)).text)[0]).toBe(bigEndian ? "load i16 @1" : "load i16 @8");
    expect(narrowed(cast("trunc", 56, 12)).fired).toHaveLength(1);
    expect(narrowed(cast("trunc", 56, 50)).fired).toEqual([]);
    expect(narrowed(store("%v", "i56") + cast("trunc", 56, 16)).fired).toEqual([]);
  });

  test("vector-truncated-store writes three lanes where the target can", () => {
    const stored = (from, to, options = "") => run(load("%v", `i${from}`) + cast("trunc", from, to), options);
    expect(accessesIn(stored(128, 96).text)[1]).toBe("store vector<3xi32> @8");
    expect(stored(256, 96).fired).toEqual(["vector-truncated-store"]);
    for (const lane of [8, 16, 64]) {
      expect(stored(4 * lane, 3 * lane).fired).not.toContain("vector-truncated-store");
      expect(stored(4 * lane, 3 * lane, "target=opencl").fired).toEqual(["vector-truncated-store"]);
    }
  });

  test("widen-extended-load reads on only where the object goes on", () => {
    const widened = (setup, from, width = 24) =>
      run(setup + load("%v", `i${width}`, from) + cast("zext", width, 64), "only=widen-extended-load");
    const at = (base, offset) => `%p = llvm.getelementptr ${base}[${offset}] : (!llvm.ptr) -> !llvm.ptr, i8\n`;
    const table = "%g = llvm.mlir.addressof @table : !llvm.ptr\n";
    const unrun = (body) => combine(body + load("%v", "i24", "%p") + cast("zext", 24, 32), { inputs: [] }).fired;
    expect(accessesIn(widened("", "%safe").text)[0]).toBe("load i32 @8");
    expect(widened("", "%safe", 50).fired).toHaveLength(1);
    expect(widened("", "%in").fired).toEqual([]);
    expect(unrun(at("%safe", 4))).toContain("widen-extended-load");
    expect(unrun(at("%safe", 5))).not.toContain("widen-extended-load");
    expect(unrun(table + at("%g", 1))).toContain("widen-extended-load");
    expect(unrun(table + at("%g", 2))).not.toContain("widen-extended-load");
  });

  test("widen-extended-load keeps poison in the extra byte out", () => {
    const slot = `%s = llvm.alloca %i1 x i64 {alignment = 8 : i64} : (i32) -> !llvm.ptr
      %poison = llvm.mlir.poison : i32
      llvm.store %poison, %s : i32, !llvm.ptr
      ${int("%n", 77777, "i24")}llvm.store %n, %s : i24, !llvm.ptr\n`;
    expect(run(slot + load("%v", "i24", "%s") + cast("zext", 24, 32)).fired).toContain("widen-extended-load");
  });
});

test("volatile accesses and whole powers of two are left", () => {
  const volatile = (body) => body.replace(/llvm\.(load|store)/g, "$& volatile");
  for (const body of [
    volatile(load("%v", "i56") + store("%v", "i56")),
    volatile(load("%v", "i56") + cast("trunc", 56, 16)),
    volatile(load("%v", "i24", "%safe") + cast("zext", 24, 32)),
    volatile(load("%v", "i128") + cast("trunc", 128, 96)),
    load("%v", "i128") + cast("trunc", 128, 16),
  ])
    expect(combine(body).fired).toEqual([]);
  expect(combine(load("%v", "i24") + volatile(store("%v", "i24"))).text).toMatch(/store volatile .*i24/);
});

test("the options choose among the rules", () => {
  const copy = load("%v", "i56") + store("%v", "i56");
  expect(combine(copy, { options: "disable=forward-odd-copy,truncated-shift" }).fired).toEqual(["expand-odd-access"]);
  expect(combine(copy, { options: "target=wgsl gains-only" }).fired).toEqual([]);
  expect(combine(copy, { options: "target=opencl gains-only" }).fired).toEqual(["forward-odd-copy"]);
  expect(() => combine(copy, { options: "only=expand" })).toThrow(/'expand' is not one of .*expand-odd-access/);
});
