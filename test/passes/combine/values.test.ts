import { describe, expect, test } from "vitest";
import { combine, int, load, store } from "./harness.ts";

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join("\n");
const extract = (name, whole, i, type) => `${name} = llvm.extractelement ${whole}[%i${i} : i32] : ${type}\n`;

/** `%g`, from these lanes. */
function gathered(lanes, type) {
  const name = (i) => (i === lanes.length ? "%g" : `%g${i}`);
  const inserts = lanes.map((lane, i) => `${name(i + 1)} = llvm.insertelement ${lane}, %g${i}[%i${i} : i32] : ${type}`);
  return `%g0 = llvm.mlir.poison : ${type}\n${inserts.join("\n")}\n`;
}

function expectRule(rule, form) {
  const fired = (body, more) =>
    combine(body, { options: `only=${rule} ${more?.options ?? ""}`, ...form, ...more?.form });
  return {
    fires(body, pattern, more = undefined) {
      const { text, fired: names } = fired(body, more);
      expect(names).toEqual([rule]);
      expect(text).toMatch(pattern);
      return text;
    },
    stops: (body, more = undefined) => expect(fired(body, more).fired).toEqual([]),
  };
}

describe.each([{}, { bigEndian: true }, { core: true }])("with %o", (form) => {
  /** Lanes in the order that they have in memory, from the least significant up. */
  const ascending = (list) => (form.bigEndian ? list.toReversed() : list);

  test("truncated-shift", () => {
    const { fires, stops } = expectRule("truncated-shift", form);
    const shifted = (amount, to, shift = "lshr") =>
      `${load("%v", "i64")}${int("%k", amount, "i64")}%s = llvm.${shift} %v, %k : i64
       %t = llvm.trunc %s : i64 to i${to}\n${store("%t", `i${to}`)}`;
    fires(shifted(32, 32), /bitcast .* to vector<2xi32>/);
    fires(shifted(16, 16, "ashr"), /bitcast .* to vector<4xi16>/);
    stops(shifted(8, 32));
    stops(shifted(48, 32));
    stops(shifted(24, 24));
    stops(shifted(32, 32), { options: "target=wgsl" });
  });

  test("rebuilt-vector", () => {
    const { fires, stops } = expectRule("rebuilt-vector", form);
    const rebuilt = (order, length = order.length) =>
      load("%v", `vector<${length}xi16>`) +
      times(length, (i) => extract(`%e${i}`, "%v", i, `vector<${length}xi16>`)) +
      gathered(
        order.map((i) => `%e${i}`),
        "vector<2xi16>",
      ) +
      `%b = llvm.bitcast %g : vector<2xi16> to f32\n${store("%b", "f32")}`;
    expect(fires(rebuilt([0, 1]), /bitcast/)).not.toContain("element");
    stops(rebuilt([1, 0]));
    stops(rebuilt([0, 1], 4));
  });

  test("packed-lanes", () => {
    const { fires, stops } = expectRule("packed-lanes", form);
    const packed = (lanes, shifts) => {
      const part = (i) =>
        `${extract(`%e${i}`, "%v", ascending(lanes)[i], "vector<8xi8>")}%z${i} = llvm.zext %e${i} : i8 to i32
         ${int(`%k${i}`, shifts[i], "i32")}%s${i} = llvm.shl %z${i}, %k${i} : i32
         ${i ? `%o${i} = llvm.or ${i > 1 ? `%o${i - 1}` : "%s0"}, %s${i} : i32` : ""}`;
      return `${load("%v", "vector<8xi8>")}${times(lanes.length, part)}\n${store(`%o${lanes.length - 1}`, "i32")}`;
    };
    expect(fires(packed([4, 5, 6, 7], [0, 8, 16, 24]), /to vector<2xi32>/)).not.toContain("shl");
    stops(packed([4, 6, 5, 7], [0, 8, 16, 24]));
    stops(packed([1, 2, 3, 4], [0, 8, 16, 24]));
    stops(packed([0, 1, 2, 3], [0, 8, 16, 23]));
    stops(packed([0, 1, 2], [0, 8, 16]));
  });

  test("sliced-lanes", () => {
    const { fires, stops } = expectRule("sliced-lanes", form);
    const sliced = (shifts, from = "i64") => {
      const slice = (i) =>
        `${int(`%k${i}`, ascending(shifts)[i], from)}%s${i} = llvm.lshr %v, %k${i} : ${from}
         %t${i} = llvm.trunc %s${i} : ${from} to i32`;
      return `${load("%v", from)}${times(2, slice)}\n${gathered(["%t0", "%t1"], "vector<2xi32>")}${store("%g", "vector<2xi32>")}`;
    };
    fires(sliced([0, 32]), /bitcast .* i64 to vector<2xi32>/);
    expect(combine(sliced([0, 32]), form).text).not.toMatch(/element|extract/);
    stops(sliced([32, 0]));
    stops(sliced([0, 16]));
    stops(sliced([0, 32], "i128"));
  });

  test("reduce-predicates", () => {
    const { fires, stops } = expectRule("reduce-predicates", form);
    const reduced = (logic, lanes, source = '%c = llvm.icmp "ult" %v, %limit : vector<3xi8>') =>
      `${load("%v", "vector<3xi8>")}%limit = llvm.mlir.constant(dense<49> : vector<3xi8>) : vector<3xi8>\n${source}
       ${times(lanes.length, (i) => extract(`%e${i}`, "%c", lanes[i], "vector<3xi1>"))}
       ${times(lanes.length - 1, (i) => `%r${i + 1} = llvm.${logic} ${i ? `%r${i}` : "%e0"}, %e${i + 1} : i1`)}
       %w = llvm.zext %r${lanes.length - 1} : i1 to i8\n${store("%w", "i8")}`;
    for (const logic of ["and", "or", "xor"]) fires(reduced(logic, [2, 0, 1]), new RegExp(`reduc.*${logic}`));
    fires(reduced("or", [0, 0, 1, 2]), /reduc/);
    stops(reduced("xor", [0, 0, 1, 2]));
    stops(reduced("and", [0, 1]));
    stops(reduced("and", [0, 1, 2], "%c = llvm.trunc %v : vector<3xi8> to vector<3xi1>"));
  });

  test("lane-id-shift", () => {
    const { fires, stops } = expectRule("lane-id-shift", form);
    const shifted = (id, a, b) =>
      `${id}\n${int("%a", a, "i32")}${int("%b", b, "i64")}%s = llvm.shl %id, %a : i32
       %z = llvm.zext %s : i32 to i64\n%t = llvm.shl %z, %b : i64\n${store("%t", "i64")}`;
    const [lane, unrun] = ["%id = nc.work_item subgroup_lane 0 : i32", { form: { inputs: [] } }];
    expect(fires(shifted(lane, 20, 7), /27 : i32/, unrun)).not.toMatch(/shl.*i64/);
    fires(shifted("%l = gpu.lane_id\n%id = arith.index_cast %l : index to i32", 2, 3), /5 : i32/, unrun);
    fires(shifted(`${load("%v", "i8")}%id = llvm.zext %v : i8 to i32`, 20, 4), /24 : i32/);
    stops(shifted(lane, 20, 8), unrun);
    stops(shifted(lane, 20, 7), { ...unrun, options: "target=vulkan" });
    stops(shifted(load("%id", "i32"), 1, 1));
  });

  test("mask-before-extend", () => {
    const { fires, stops } = expectRule("mask-before-extend", form);
    const masked = (mask, rest = "") =>
      `${load("%v", "i16")}${mask}%z = llvm.zext %v : i16 to i64\n${rest}%w = llvm.and %k, %z : i64\n${store("%w", "i64")}`;
    fires(masked(int("%k", 0x7700ff0, "i64")), /4080 : i16/);
    stops(masked(load("%k", "i64")));
    stops(masked(int("%k", 15, "i64"), store("%z", "i64")));
  });

  test("compare-bool", () => {
    const { fires, stops } = expectRule("compare-bool", form);
    const compared = (predicate, other) =>
      `${load("%v", "i8")}%b = llvm.trunc %v : i8 to i1\n${other}%c = llvm.icmp "${predicate}" %b, %k : i1
       %w = llvm.zext %c : i1 to i8\n${store("%w", "i8")}`;
    for (const predicate of ["eq", "ne"]) {
      for (const bit of [0, 1]) {
        const text = fires(compared(predicate, int("%k", bit, "i1")), /store/);
        expect(text.includes("xor")).toBe((predicate === "eq") !== (bit === 1));
      }
    }
    stops(compared("ult", int("%k", 1, "i1")));
    stops(compared("eq", '%k = llvm.icmp "ult" %i3, %i2 : i32\n'));
  });

  test("select-bit", () => {
    const { fires, stops } = expectRule("select-bit", form);
    const selected = (from, arms, bit = `llvm.trunc %v : ${from} to i1`) =>
      `${load("%v", from)}%b = ${bit}\n%w = llvm.select %b, ${arms} : i1, i32\n${store("%w", "i32")}`;
    for (const from of ["i8", "i32", "i64"]) fires(selected(from, "%i1, %i0"), /\.and.*i32/);
    stops(selected("i8", "%i0, %i1"));
    stops(selected("i8", "%i2, %i0"));
    stops(selected("i32", "%i1, %i0", 'llvm.icmp "ne" %v, %i0 : i32'));
  });
});

describe("floats", () => {
  const inputs = [4, 0.25, 16, -0].map((x) => new Uint8Array(new Float32Array(16).fill(x).buffer));
  const on = (body) => `${load("%x", "f32")}%one = arith.constant 1.0 : f32\n${body}\n${store("%r", "f32")}`;
  const flags = (names) => (names ? `fastmath<${names}>` : "");

  test("rsqrt", () => {
    const { fires, stops } = expectRule("rsqrt", { inputs });
    const divided = (a, b, top = "%one") =>
      on(`%s = math.sqrt %x ${flags(a)} : f32\n%r = arith.divf ${top}, %s ${flags(b)} : f32`);
    const rooted = (names) =>
      on(`%d = arith.divf %one, %x ${flags(names)} : f32\n%r = math.sqrt %d ${flags(names)} : f32`);
    const contract = "{fastmathFlags = #llvm.fastmath<contract>}";
    fires(divided("contract,afn", "contract"), /math\.rsqrt %\d+ fastmath<contract>/);
    fires(rooted("contract,nsz,ninf"), /math\.rsqrt/, { form: { inputs: inputs.slice(0, 3) } });
    fires(
      on(`%s = llvm.intr.sqrt(%x) ${contract} : (f32) -> f32\n%a = llvm.intr.fabs(%s) : (f32) -> f32
          %r = llvm.fdiv %one, %a ${contract} : f32`),
      /rsqrt.*\n.*fabs/,
    );
    const unrun = { form: { inputs: [] } };
    for (const body of [divided("", "contract"), divided("contract", ""), divided("fast", "fast", "%x")])
      stops(body, unrun);
    for (const names of ["contract,nsz", "contract,ninf", "nsz,ninf"]) stops(rooted(names), unrun);
  });

  test("fract", () => {
    const { fires, stops } = expectRule("fract", { inputs });
    const fraction = (a, b, from = "%x") =>
      on(`%f = math.floor %x ${flags(a)} : f32\n%r = arith.subf ${from}, %f ${flags(b)} : f32`);
    fires(fraction("contract", "contract"), /llvm\.call_intrinsic "llvm\.pisa\.frc"/);
    fires(fraction("contract", "contract"), /"llvm\.spv\.frac"/, { options: "target=wgsl" });
    fires(fraction("contract", "contract"), /nc\.fract/, { options: "target=wgsl gains-only=true" });
    stops(fraction("", "contract"));
    stops(fraction("contract", ""));
    stops(fraction("contract", "contract", "%one"));
    stops(fraction("contract", "contract").replaceAll("f32", "f64"));
    stops(fraction("contract", "contract"), { options: "target=opencl" });
  });

  test("fold-bf16 rounds once", () => {
    const { fires, stops } = expectRule("fold-bf16", {});
    const narrowed = (source, to) => `${source}\n%r = llvm.fptrunc %x : f64 to ${to}\n${store("%r", to)}`;
    const constant = "%x = llvm.mlir.constant(0x3FF0100000400000 : f64) : f64";
    fires(narrowed(constant, "bf16"), /llvm\.mlir\.constant\(1\.00781\d*e\+00 : bf16\)/);
    stops(narrowed(constant, "f16"));
    stops(narrowed(load("%x", "f64"), "bf16"));
  });
});
