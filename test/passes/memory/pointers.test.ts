// Pointers become roots and offsets, and those that cannot are errors.
import { describe, expect, test } from "vitest";
import { launch, local, scalar } from "../../support/interpret.ts";
import { expectOut, kernel, lowered, loweredText, wgslOf } from "../../support/memory.ts";

const G = "ptr addrspace(1)";
const SPIR64 = 'target datalayout = "e-i64:64"';
const words = (...values) => Uint32Array.from(values);

describe("pointers", () => {
  test("chosen by a phi carry a tag", () => {
    const body = `
      br label %loop
    loop:
      %n = phi i32 [ 0, %entry ], [ %next, %loop ]
      %from = phi ${G} [ %a, %entry ], [ %to, %loop ]
      %to = phi ${G} [ %out, %entry ], [ %from, %loop ]
      %x = load i32, ${G} %from
      %y = mul i32 %x, 3
      store i32 %y, ${G} %to
      %next = add i32 %n, 1
      %more = icmp ult i32 %next, 3
      br i1 %more, label %loop, label %exit
    exit:`;
    expectOut(kernel(`${G} %a`, body), [words(0), words(2)], [54]);
  });

  test("are compared with null, and with one before the start", () => {
    const body = `
      %odd = trunc i64 %i to i1
      %maybe = select i1 %odd, ${G} %out, ${G} null
      %absent = icmp eq ${G} %maybe, null
      %last = getelementptr i32, ${G} %maybe, i64 2
      br i1 %absent, label %exit, label %loop
    loop:
      %p = phi ${G} [ %last, %entry ], [ %previous, %loop ]
      store i32 1, ${G} %p
      %previous = getelementptr i32, ${G} %p, i64 -1
      %inside = icmp uge ${G} %previous, %out
      br i1 %inside, label %loop, label %exit
    exit:`;
    expectOut(kernel("", body), [new Uint32Array(4)], [1, 1, 1, 0], { global: 2 });
  });

  test.each(["e-i64:64", "e-p:32:32"])("have differences and low bits under %s", (layout) => {
    const integer = layout.includes("p:32") ? "i32" : "i64";
    const body = `
      %p = getelementptr i8, ${G} %out, i32 %n
      %start = ptrtoint ${G} %out to ${integer}
      %here = ptrtoint ${G} %p to ${integer}
      %distance = sub ${integer} %here, %start
      %small = trunc ${integer} %distance to i8
      %above = add ${integer} %here, 3
      %rounded = and ${integer} %above, -4
      %q = inttoptr ${integer} %rounded to ${G}
      store i8 %small, ${G} %q`;
    expectOut(
      kernel("i32 %n", body, `target datalayout = "${layout}"`),
      [new Uint32Array(3), scalar(words(5))],
      [0, 0, 5],
    );
  });

  test.each(["e-i64:64", "e-p:32:32"])("are read from a table of strings under %s", (layout) => {
    const head = `target datalayout = "${layout}"
      @one = private addrspace(2) constant [4 x i8] c"one\\00"
      @three = private addrspace(2) constant [6 x i8] c"three\\00"
      @names = addrspace(2) constant [3 x ptr addrspace(2)] [ptr addrspace(2) @one, ptr addrspace(2) @three,
        ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @three, i64 2)]`;
    const body = `
      %slot = getelementptr ptr addrspace(2), ptr addrspace(2) @names, i64 %i
      %name = load ptr addrspace(2), ptr addrspace(2) %slot
      %second = getelementptr i8, ptr addrspace(2) %name, i64 1
      %letter = load i8, ptr addrspace(2) %second
      %to = getelementptr i8, ${G} %out, i64 %i
      store i8 %letter, ${G} %to`;
    expectOut(kernel("", body, head), [new Uint8Array(4)], [...Buffer.from("nhe\0")], { global: 3 });
  });

  test("follow a constant list that points into itself", () => {
    const head = `${SPIR64}
      @a = addrspace(2) constant { i24, ptr addrspace(2) } { i24 1, ptr addrspace(2) @b }
      @b = addrspace(2) constant { i24, ptr addrspace(2) } { i24 2, ptr addrspace(2) @a }`;
    const body = `
      %link = getelementptr { i24, ptr addrspace(2) }, ptr addrspace(2) @b, i64 0, i32 1
      %node = load ptr addrspace(2), ptr addrspace(2) %link
      %x = load i24, ptr addrspace(2) %node
      store i24 %x, ${G} %out`;
    expectOut(kernel("", body, head), [words(0xffffffff)], [0xff000001]);
  });

  test("survive being copied through private memory", () => {
    const body = `
      %first = alloca [2 x ptr addrspace(4)]
      %second = alloca [2 x ptr addrspace(4)]
      %third = alloca ptr addrspace(4)
      %x = addrspacecast ${G} %out to ptr addrspace(4)
      %y = addrspacecast ptr addrspace(3) %shared to ptr addrspace(4)
      store ptr addrspace(4) %y, ptr %first
      %other = getelementptr ptr addrspace(4), ptr %first, i64 1
      store ptr addrspace(4) %x, ptr %other
      call void @llvm.memcpy.p0.p0.i64(ptr %second, ptr %first, i64 16, i1 false)
      %slot = getelementptr ptr addrspace(4), ptr %second, i64 %i
      %bits = load i64, ptr %slot
      store i64 %bits, ptr %third
      %p = load ptr addrspace(4), ptr %third
      store i32 6, ptr addrspace(4) %p`;
    expectOut(kernel("ptr addrspace(3) %shared", body, SPIR64), [words(0), local(4)], [6], { global: 2 });
  });

  test("are null where memory was cleared, and survive a copy in halves", () => {
    const body = `
      %slots = alloca [2 x ${G}]
      %copy = alloca ${G}
      call void @llvm.memset.p0.i64(ptr %slots, i8 0, i64 16, i1 false)
      store ${G} %out, ptr %slots
      %slot = getelementptr ${G}, ptr %slots, i64 %i
      %halves = load <2 x i32>, ptr %slot
      store <2 x i32> %halves, ptr %copy
      %p = load ${G}, ptr %copy
      %absent = icmp eq ${G} %p, null
      %flag = zext i1 %absent to i32
      %to = getelementptr i32, ${G} %out, i64 %i
      %chosen = select i1 %absent, ${G} %to, ${G} %p
      store i32 %flag, ${G} %chosen`;
    expectOut(kernel("", body, SPIR64), [words(9, 9)], [0, 1], { global: 2 });
  });

  test("keep the wrapping of a 32-bit index", () => {
    const body = `
      %scaled = shl i32 %n, 2
      %moved = add i32 %scaled, 8
      %wide = zext i32 %moved to i64
      %p = getelementptr i8, ${G} %out, i64 %wide
      store i32 1, ${G} %p`;
    expectOut(kernel("i32 %n", body), [new Uint32Array(3), scalar(words(0x7fffffff))], [0, 1, 0]);
  });
});

describe("roots", () => {
  test("a private global starts afresh for each invocation", () => {
    const body = `
      %old = load i32, ptr @state
      %new = add i32 %old, 1
      store i32 %new, ptr @state
      %again = load i32, ptr @state
      %to = getelementptr i32, ${G} %out, i64 %i
      store i32 %again, ${G} %to`;
    const out = new Uint32Array(2);
    launch(lowered(kernel("", body, "@state = internal thread_local global i32 41")), [out], { global: 2 });
    expect([...out]).toEqual([42, 42]);
  });

  test("workgroup memory that the source zeroes starts as zero", () => {
    const body = `
      %bin = getelementptr i32, ptr addrspace(3) @bins, i64 1
      %old = atomicrmw add ptr addrspace(3) %bin, i32 1 monotonic
      %sum = atomicrmw add ${G} %out, i32 %old monotonic`;
    const source = kernel("", body, "@bins = internal addrspace(3) global [2 x i32] zeroinitializer");
    expectOut(source, [words(0)], [12], { global: 8, local: 4 });
  });

  test("a struct passed by value can be indexed and changed", () => {
    const body = `
      store i16 50, ptr %table
      %from = getelementptr i16, ptr %table, i64 %i
      %x = load i16, ptr %from
      %to = getelementptr i16, ${G} %out, i64 %i
      store i16 %x, ${G} %to`;
    const source = kernel("ptr byval({ [3 x i16] }) %table", body);
    expectOut(source, [new Uint16Array(4), scalar(Uint16Array.of(5, 6, 7))], [50, 6, 7, 0], { global: 3 });
  });

  test("scalars of any width and vectors come from the uniform buffer", () => {
    const body = `
      %a = zext i8 %byte to i128
      %b = bitcast <8 x i16> %lanes to i128
      %ab = add i128 %a, %b
      %sum = add i128 %ab, %wide
      store i128 %sum, ${G} %out`;
    const args = [
      new Uint32Array(4),
      scalar(Uint8Array.of(1)),
      scalar(words(10, 20, 30, 40)),
      scalar(words(1, 2, 3, 4)),
    ];
    expectOut(kernel("i8 %byte, <8 x i16> %lanes, i128 %wide", body), args, [12, 22, 33, 44]);
  });

  const floats = (store) =>
    kernel(`${G} %in`, `%x = load float, ${G} %in\n %y = fadd float %x, %x\n store float ${store}, ${G} %out`);

  test("hold floats when all accesses compute on floats", () => {
    expect(loweredText(floats("%y"))).toMatch(/storage @out : f32[\s\S]*storage @in : f32/);
  });

  test("hold words when floats are only copied", () => {
    expect(loweredText(floats("%x"))).toMatch(/storage @out : i32[\s\S]*storage @in : i32/);
  });
});

describe("WGSL", () => {
  test("indexes by elements, with no 64-bit work", () => {
    const body = `
      %from = getelementptr float, ${G} %in, i64 %i
      %x = load float, ${G} %from
      %y = fneg float %x
      %bytes = shl i64 %i, 2
      %to = getelementptr i8, ${G} %out, i64 %bytes
      store float %y, ${G} %to`;
    const code = wgslOf(kernel(`${G} %in`, body));
    expect(code).toMatch(/var<storage, read> in\w*: array<f32>/);
    expect(code).not.toMatch(/>>|<<| \* /);
  });

  test("counts a pointer in a loop by words", () => {
    const body = `
      %end = getelementptr i32, ${G} %out, i32 %n
      br label %loop
    loop:
      %p = phi ${G} [ %out, %entry ], [ %next, %loop ]
      store i32 1, ${G} %p
      %next = getelementptr i8, ${G} %p, i64 4
      %done = icmp eq ${G} %next, %end
      br i1 %done, label %exit, label %loop
    exit:`;
    expect(wgslOf(kernel("i32 %n", body))).toMatch(/out\[p\w*\] = 1u;/);
  });

  test.each([
    ["0", "add i32 %n, 1", "slt i32 %n, 8", "%n", 8],
    ["0", "add i32 %n, 2", "ne i32 %next, 8", "%next", 7],
    ["5", "add i32 %n, -1", "sge i32 %n, 0", "%next", 5],
    ["0", "add i32 %n, 1", "ult i32 %n, 3", "%scaled", 9],
  ])(
    "finds the length of an array from a loop that counts from %s by '%s' while '%s'",
    (first, step, test, index, length) => {
      const source = `define void @clear(ptr %a) {
    entry:
      br label %head
    head:
      %n = phi i32 [ ${first}, %entry ], [ %next, %body ]
      %next = ${step}
      %scaled = mul i32 %n, 4
      %more = icmp ${test}
      br i1 %more, label %body, label %exit
    body:
      %p = getelementptr i32, ptr %a, i32 ${index}
      store i32 0, ptr %p
      br label %head
    exit:
      ret void\n}`;
      expect(wgslOf(source, { exports: ["clear"] })).toContain(`a: ptr<function, array<u32, ${length}>>`);
    },
  );

  test("takes the pointers of an exported function as arrays", () => {
    const source = `define void @scale(ptr %r, i32 %by, ptr dereferenceable(32) %a) {
      %from = getelementptr i32, ptr %a, i32 %by
      %x = load i32, ptr %from
      %to = getelementptr i32, ptr %r, i32 2
      store i32 %x, ptr %to
      ret void\n}`;
    expect(wgslOf(source, { exports: ["scale"] })).toMatch(
      /fn scale\(r: ptr<function, array<u32, 3>>, by: u32, a: ptr<function, array<u32, 8>>\)/,
    );
    expect(() => wgslOf(source.replace(" dereferenceable(32)", ""), { exports: ["scale"] })).toThrow(
      "the length of the array behind parameter 'a' is not known",
    );
  });
});

test.each([
  [`store ${G} %out, ${G} %out`, "a pointer is stored in a buffer, parameter 'out'"],
  [
    `%p = load ${G}, ${G} %out\n store i32 0, ${G} %p`,
    /:7:\d+: error: .*comes from the contents of parameter 'out'[\s\S]*:6:\d+: note/,
  ],
  [`%p = inttoptr i64 %i to ${G}\n store i32 0, ${G} %p`, "comes from an integer that is not derived from a pointer"],
  [
    `%own = alloca ${G}\n call void @llvm.memcpy.p0.p1.i64(ptr %own, ${G} %out, i64 8, i1 false)\n %p = load ${G}, ptr %own\n store i32 0, ${G} %p`,
    "comes from the contents of parameter 'out'",
  ],
  ["%p = alloca i32, i64 %i\n store i32 0, ptr %p", "whose length is not a constant"],
  ["%p = alloca [4000000000 x i8]\n store i32 0, ptr %p", "the variable 'p' is larger than 2 GiB"],
  [
    `store i32 0, ${G} @total`,
    "this writes to the global 'total', but a shader has no global that is shared or outlives it",
  ],
  ["store i32 0, ptr addrspace(2) @fixed", "this writes to the global 'fixed', which is constant"],
  [`%x = load i32, ${G} @far`, "the global 'far', which is defined elsewhere"],
  [`call void @outside(${G} %out)`, "'outside'"],
])("%s is a located error", (body, message) => {
  const head = `@total = addrspace(1) global i32 0
    @fixed = addrspace(2) constant i32 0
    @far = external addrspace(1) global i32
    declare void @outside(${G})`;
  expect(() => lowered(`${kernel("", body)}\n${head}`)).toThrow(message);
});
