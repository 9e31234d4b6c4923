import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "../../src/api/parse.ts";
import { Build } from "../../src/dialects/build.ts";
import { LlvmVocabulary, Vocabulary } from "../../src/dialects/vocabulary.ts";
import { dataLayoutOf } from "../../src/ir/data-layout.ts";
import { verify } from "../../src/ir/verify.ts";
import { Bytes } from "../../src/rewrite/bytes.ts";
import { callable } from "../support/interpret.ts";

/** With their sizes. None has padding. */
const TYPES = Object.entries({
  i8: 1,
  i24: 3,
  i64: 8,
  f32: 4,
  "vector<3xi16>": 6,
  "vector<2xf32>": 8,
  "vector<16xi1>": 2,
  "!llvm.array<2 x struct<(i16, vector<2xi8>)>>": 8,
  "!llvm.struct<packed (i8, f32, array<2 x i32>)>": 13,
});

const MEMORY = Uint8Array.from({ length: 32 }, (_, i) => i * 3 + 1);

/** Loads an `outer` from byte 0 and an `inner` from byte 16, and gives the bytes of what `make` builds from them. */
function bytesOf({ outer, inner, bigEndian, llvm }, [type, size], make) {
  const ir =
    parse(`module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "${bigEndian ? "big" : "little"}">} {
    func.func @f(%p: !llvm.ptr) {
      %q = llvm.getelementptr %p[16] : (!llvm.ptr) -> !llvm.ptr, i8
      %outer = llvm.load %p {alignment = 1 : i64} : !llvm.ptr -> ${outer[0]}
      %inner = llvm.load %q {alignment = 1 : i64} : !llvm.ptr -> ${inner[0]}
      %result = llvm.mlir.undef : ${type}
      llvm.store %result, %p {alignment = 1 : i64} : ${type}, !llvm.ptr
      return
    }
  }`);
  const [, first, second, , store] = ir.ops(ir.body(ir.firstOp(ir.body(ir.module))));
  const build = new Build(ir).before(store);
  const bytes = new Bytes(llvm ? new LlvmVocabulary(build) : new Vocabulary(build), dataLayoutOf(ir));
  ir.setOperand(store, 0, make(bytes, ir.result(first), ir.result(second), ir.operandType(store, 0)));
  verify(ir);
  const memory = MEMORY.slice();
  callable(ir)(memory);
  return [...memory.subarray(0, size)];
}

const type = fc.constantFrom(...TYPES);
const cases = fc
  .record({ outer: type, inner: type, at: fc.nat(), bigEndian: fc.boolean(), llvm: fc.boolean() })
  .filter(({ outer, inner }) => inner[1] <= outer[1]);

test("extract, insert and splat do what loads, stores and memset would", () => {
  const property = fc.property(cases, (each) => {
    const { outer, inner } = each;
    const offset = each.at % (outer[1] - inner[1] + 1);
    const inserted = [...MEMORY.subarray(0, outer[1])].toSpliced(
      offset,
      inner[1],
      ...MEMORY.subarray(16, 16 + inner[1]),
    );
    expect(bytesOf(each, inner, (bytes, whole, _, type) => bytes.extract(whole, offset, type))).toEqual([
      ...MEMORY.subarray(offset, offset + inner[1]),
    ]);
    expect(bytesOf(each, outer, (bytes, whole, part) => bytes.insert(whole, offset, part))).toEqual(inserted);
    expect(bytesOf({ ...each, inner: TYPES[0] }, outer, (bytes, _, byte, type) => bytes.splat(byte, type))).toEqual(
      new Array(outer[1]).fill(MEMORY[16]),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
