// Random programs that move bytes through slots, and a byte-by-byte model of what they do.
import fc from "fast-check";

export const INPUT_SIZE = 64;
export const OUTPUT_SIZE = 256;
const SLOT_SIZE = 16;
const BIG_ENDIAN = 'attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big">}';

/** `groups` are the byte ranges that are poison together. Bytes in none are padding. */
const whole = (text, size) => ({ text, size, groups: [[0, size]] });
const lanes = (count, element, size) => ({
  text: `vector<${count}x${element}>`,
  size: count * size,
  groups: Array.from({ length: count }, (_, i) => [i * size, (i + 1) * size]),
});

const TYPES = [
  ...[1, 2, 3, 4, 4, 7, 8, 16].map((size) => whole(`i${8 * size}`, size)),
  whole("f32", 4),
  whole("f64", 8),
  lanes(4, "i8", 1),
  lanes(2, "i16", 2),
  lanes(3, "f32", 4),
  lanes(4, "i32", 4),
  {
    text: "!llvm.struct<(i8, i32)>",
    size: 8,
    groups: [
      [0, 1],
      [4, 8],
    ],
  },
  {
    text: "!llvm.array<2 x i24>",
    size: 8,
    groups: [
      [0, 3],
      [4, 7],
    ],
  },
];

const DECLARED = [
  "i128",
  "vector<4xf32>",
  "vector<8xi16>",
  "!llvm.array<16 x i8>",
  "!llvm.array<4 x i24>",
  "!llvm.struct<(i8, i32, f32, i16)>",
  "!llvm.struct<(array<2 x struct<(i16, i1)>>, vector<2xi32>)>",
];

const SLOTS = 3;
const slot = fc.nat(SLOTS - 1);
const flag = fc.nat(3);
const offset = fc.oneof(fc.constantFrom(0, 0, 4, 8), fc.nat(SLOT_SIZE - 1));
const pointer = fc.record({
  slot,
  offset,
  via: fc.oneof({ weight: 6, arbitrary: fc.constant("direct") }, fc.constantFrom("select", "slot", "cast")),
  other: slot,
  flag,
});
const type = fc.constantFrom(...TYPES);
const size = fc.oneof(fc.constantFrom(4, 8, 16), fc.integer({ min: 1, max: SLOT_SIZE }));
const from = fc.nat(INPUT_SIZE - SLOT_SIZE);
const kind = (name, fields) => fc.record({ kind: fc.constant(name), ...fields });

const simple = fc.oneof(
  { weight: 4, arbitrary: kind("store", { pointer, type, from }) },
  { weight: 4, arbitrary: kind("load", { pointer, type }) },
  kind("move", { pointer, source: pointer, type }),
  kind("poison", { pointer, type }),
  kind("fill", { pointer, size, from, constant: fc.boolean() }),
  kind("copy", { pointer, source: pointer, size }),
  kind("copyIn", { pointer, size, from }),
  kind("copyOut", { pointer, size }),
);

/** Branches are made of blocks at the top, and inside scf ops of scf ops. */
function statements(depth, structured) {
  if (!depth) return fc.array(simple, { maxLength: 4 });
  const inner = statements(depth - 1, structured);
  const regions = statements(depth - 1, true);
  const compound = [
    kind("scf.if", { flag, body: regions, otherwise: regions }),
    kind("scf.for", { body: regions }),
    kind("scf.while", { body: regions, otherwise: regions }),
    ...(structured ? [] : [kind("branch", { flag, body: inner, otherwise: inner }), kind("loop", { body: inner })]),
  ];
  return fc.array(fc.oneof({ weight: 3, arbitrary: simple }, fc.oneof(...compound)), { minLength: 2, maxLength: 8 });
}

export const programs = fc.record({
  bigEndian: fc.boolean(),
  declared: fc.array(fc.constantFrom(...DECLARED), { minLength: SLOTS, maxLength: SLOTS }),
  filled: fc.boolean(),
  core: fc.boolean(),
  body: statements(2, false),
});

const sizeOf = (statement) => statement.size ?? statement.type.size;
const offsetOf = (statement, { offset }) => Math.min(offset, SLOT_SIZE - sizeOf(statement));

/** The statements in order, with those that set up the slots and those that show their last contents. */
function bodyOf({ body, filled }) {
  const each = (make) => Array.from({ length: SLOTS }, (_, slot) => make({ slot, offset: 0, via: "direct" }, slot));
  const first = each((pointer, slot) => ({ kind: "copyIn", pointer, size: SLOT_SIZE, from: SLOT_SIZE * slot }));
  return [...(filled ? first : []), ...body, ...each((pointer) => ({ kind: "load", pointer, type: TYPES[3] }))];
}

/** Gives each statement that writes output a place of its own, as long as there is room. */
function outputPlaces() {
  const places = new Map();
  let next = 0;
  const visit = (list) => {
    for (const statement of list) {
      if (statement.kind === "load" || statement.kind === "copyOut") {
        if (next + sizeOf(statement) > OUTPUT_SIZE) next = 0;
        places.set(statement, next);
        next += sizeOf(statement);
      }
      visit(statement.body ?? []);
      visit(statement.otherwise ?? []);
    }
    return places;
  };
  return visit;
}

/** What `@f` leaves in its output, with undefined for each byte that is poison or undef. */
export function model(program, input, flags) {
  const body = bodyOf(program);
  const places = outputPlaces()(body);
  const slots = Array.from({ length: SLOTS }, () => new Array(SLOT_SIZE).fill(undefined));
  const output = new Array(OUTPUT_SIZE).fill(0);
  const isSet = (flag) => (flags >> flag) & 1;
  const memoryOf = ({ via, flag, slot, other }) => slots[via === "select" && !isSet(flag) ? other : slot];
  const asValue = ({ size, groups }, bytes) => {
    const value = new Array(size).fill(undefined);
    for (const [start, end] of groups)
      if (!bytes.slice(start, end).includes(undefined)) value.splice(start, end - start, ...bytes.slice(start, end));
    return value;
  };
  const run = (statement) => {
    const { kind, pointer, type, from, body, otherwise } = statement;
    if (kind === "scf.if" || kind === "branch") return (isSet(statement.flag) ? body : otherwise).forEach(run);
    if (kind === "scf.while") return [...body, ...otherwise, ...body].forEach(run);
    if (body) return [...body, ...body].forEach(run);
    const size = sizeOf(statement);
    const read = (at) => memoryOf(at).slice(offsetOf(statement, at), offsetOf(statement, at) + size);
    const given = [...input.slice(from, from + size)];
    if (kind === "load") return output.splice(places.get(statement), size, ...asValue(type, read(pointer)));
    if (kind === "copyOut") return output.splice(places.get(statement), size, ...read(pointer));
    const bytes = {
      store: () => asValue(type, given),
      move: () => asValue(type, read(statement.source)),
      poison: () => new Array(size).fill(undefined),
      fill: () => new Array(size).fill(statement.constant ? from : input[from]),
      copy: () => read(statement.source),
      copyIn: () => given,
    }[kind]();
    return memoryOf(pointer).splice(offsetOf(statement, pointer), size, ...bytes);
  };
  body.forEach(run);
  return output;
}

/** A module with `@f(input, output, flags)`, and `rest` after it. */
export function text(program, rest = "") {
  const body = bodyOf(program);
  const places = outputPlaces()(body);
  const lines = [];
  let count = 0;
  const value = (op) => lines.push(`%v${++count} = ${op}`) && `%v${count}`;
  const int = (n, type = "i32") => value(`llvm.mlir.constant(${n} : ${type}) : ${type}`);
  const at = (base, offset) => value(`llvm.getelementptr ${base}[${offset}] : (!llvm.ptr) -> !llvm.ptr, i8`);
  const load = (address, type) => value(`llvm.load ${address} {alignment = 1 : i64} : !llvm.ptr -> ${type}`);
  const store = (stored, address, type) =>
    lines.push(`llvm.store ${stored}, ${address} {alignment = 1 : i64} : ${type}, !llvm.ptr`);
  const bulk = (name, to, source, size, type = "!llvm.ptr") =>
    lines.push(
      `"llvm.intr.${name}"(${to}, ${source}, ${int(size)}) <{isVolatile = false}> : (!llvm.ptr, ${type}, i32) -> ()`,
    );
  const isSet = (flag) => value(`llvm.trunc ${value(`llvm.lshr %flags, ${int(flag)} : i32`)} : i32 to i1`);
  const baseOf = ({ via, slot, other, flag }) => {
    if (via === "select") return value(`llvm.select ${isSet(flag)}, %s${slot}, %s${other} : i1, !llvm.ptr`);
    if (via === "slot") return load(`%p${slot}`, "!llvm.ptr");
    if (via === "direct") return `%s${slot}`;
    const generic = value(`llvm.addrspacecast %s${slot} : !llvm.ptr to !llvm.ptr<4>`);
    return value(`llvm.addrspacecast ${generic} : !llvm.ptr<4> to !llvm.ptr`);
  };
  const plain = (statement) => {
    const { kind, from, size } = statement;
    const type = statement.type?.text;
    const address = (pointer) => at(baseOf(pointer), offsetOf(statement, pointer));
    const own = address(statement.pointer);
    if (kind === "store") store(load(at("%in", from), type), own, type);
    if (kind === "load") store(load(own, type), at("%out", places.get(statement)), type);
    if (kind === "move") store(load(address(statement.source), type), own, type);
    if (kind === "poison") store(value(`llvm.mlir.poison : ${type}`), own, type);
    if (kind === "fill")
      bulk("memset", own, statement.constant ? int(from, "i8") : load(at("%in", from), "i8"), size, "i8");
    if (kind === "copy") bulk("memmove", own, address(statement.source), size);
    if (kind === "copyIn") bulk("memcpy", own, at("%in", from), size);
    if (kind === "copyOut") bulk("memcpy", at("%out", places.get(statement)), own, size);
  };
  const emit = (statement) => {
    const { kind, flag, body, otherwise } = statement;
    if (!body) return plain(statement);
    const n = ++count;
    const parts = {
      "scf.if": () => [`scf.if ${isSet(flag)} {`, body, ...(otherwise.length ? ["} else {", otherwise] : []), "}"],
      "scf.for": () => [`scf.for %i${n} = ${int(0)} to ${int(2)} step ${int(1)} : i32 {`, body, "}"],
      "scf.while": () => [
        `scf.while (%i${n} = %true) : (i1) -> () {`,
        body,
        `scf.condition(%i${n}) } do {`,
        otherwise,
        "scf.yield %false : i1 }",
      ],
      branch: () => [
        `llvm.cond_br ${isSet(flag)}, ^a${n}, ^b${n}\n^a${n}:`,
        body,
        `llvm.br ^c${n}\n^b${n}:`,
        otherwise,
        `llvm.br ^c${n}\n^c${n}:`,
      ],
      loop: () => [
        `llvm.br ^a${n}(%true : i1)\n^a${n}(%i${n}: i1):`,
        body,
        `llvm.cond_br %i${n}, ^a${n}(%false : i1), ^b${n}\n^b${n}:`,
      ],
    }[kind]();
    for (const part of parts) typeof part === "string" ? lines.push(part) : part.forEach(emit);
  };
  body.forEach(emit);
  const slots = program.declared.map(
    (type, i) => `%s${i} = llvm.alloca %one x ${type} : (i32) -> !llvm.ptr
      %p${i} = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
      llvm.store %s${i}, %p${i} : !llvm.ptr, !llvm.ptr`,
  );
  return `module ${program.bigEndian ? BIG_ENDIAN : ""} {
    ${program.core ? "func.func" : "llvm.func"} @f(%in: !llvm.ptr, %out: !llvm.ptr, %flags: i32) {
      %one = llvm.mlir.constant(1 : i32) : i32
      %true = llvm.mlir.constant(true) : i1
      %false = llvm.mlir.constant(false) : i1
      ${[...slots, ...lines].join("\n")}
      ${program.core ? "func.return" : "llvm.return"}
    }
    ${rest}
  }`;
}
