// Spells generated programs as MLIR.
import { i32, i64, int, type Numeric, type Type, type Value, withLanes } from "./types.ts";
import { type Block, type Edge, INVOCATIONS, SHARES, type Signature, use, Writer } from "./writer.ts";

const ARITH =
  `addi subi muli divui divsi remui remsi ceildivui ceildivsi floordivsi andi ori xori shli shrui shrsi minui
  minsi maxui maxsi addf subf mulf divf remf negf minimumf maximumf minnumf maxnumf addui_extended mului_extended
  mulsi_extended sitofp uitofp fptosi fptoui`.split(/\s+/);
const MATH = "ctlz cttz ctpop absi absf sqrt fma floor ceil trunc round roundeven copysign".split(" ");

export function spell(type: Type): string {
  const { format, width, lanes } = type as Numeric;
  const scalar = format?.name ?? `i${width}`;
  return lanes ? `vector<${lanes}x${scalar}>` : scalar;
}

export const typesOf = (values: readonly Value[]): string => values.map(({ type }) => spell(type)).join(", ");
export const listed = (values: readonly Value[]): string =>
  values.length ? `${values.map(use).join(", ")} : ${typesOf(values)}` : "";
const declared = (value: Value): string => `${value.text}: ${spell(value.type)}`;
const successor = ({ target, args }: Edge): string => `^${target.label}${args.length ? `(${listed(args)})` : ""}`;

const BUFFER = "memref<?xi64>";
const BUFFERS = `%in: ${BUFFER}, %out: ${BUFFER}`;
const SHARED_TYPES = `${BUFFER}, ${BUFFER}, index`;

export class MlirWriter extends Writer {
  has(op: string): boolean {
    return ARITH.includes(op) || MATH.includes(op);
  }

  constant(type: Numeric, ...bits: bigint[]): Value<Numeric> {
    const literal = (each: bigint): string =>
      type.format ? `0x${each.toString(16)}` : `${BigInt.asUintN(type.width, each)}`;
    const lanes = bits.length > 1 ? `[${bits.map(literal).join(", ")}]` : literal(bits[0]);
    return this.define(type, `arith.constant ${type.lanes ? `dense<${lanes}>` : lanes} : ${spell(type)}`);
  }

  apply(op: string, operands: readonly Value<Numeric>[], flag?: string): Value<Numeric> {
    const [{ type }] = operands;
    const name = `${MATH.includes(op) ? "math" : "arith"}.${op}`;
    return this.define(
      type,
      `${name} ${operands.map(use).join(", ")}${flag ? ` overflow<${flag}>` : ""} : ${spell(type)}`,
    );
  }

  applyExtended(op: string, a: Value<Numeric>, b: Value<Numeric>): Value<Numeric>[] {
    const carries = op === "addui_extended";
    const results = [this.fresh(a.type), this.fresh(carries ? int(1, a.type.lanes) : a.type)];
    const types = typesOf(carries ? results : [a]);
    this.line(`${results[0].text}, ${results[1].text} = arith.${op} ${use(a)}, ${use(b)} : ${types}`);
    return results;
  }

  cast(op: string, value: Value<Numeric>, to: Numeric): Value<Numeric> {
    if (value.type.lanes === to.lanes) return this.define(to, `arith.${op} ${listed([value])} to ${spell(to)}`);
    const from = value.type.lanes ? value : this.pack(withLanes(value.type, 1), [value]);
    const shaped = withLanes(to, to.lanes || 1);
    const cast = this.define(shaped, `vector.bitcast ${listed([from])} to ${spell(shaped)}`);
    return to.lanes ? cast : this.extract(cast, 0);
  }

  compare(predicate: string, a: Value<Numeric>, b: Value<Numeric>): Value<Numeric> {
    const op = a.type.format ? "cmpf" : "cmpi";
    return this.define(int(1, a.type.lanes), `arith.${op} ${predicate}, ${use(a)}, ${listed([b])}`);
  }

  select<T extends Type>(condition: Value, a: Value<T>, b: Value<T>): Value<T> {
    const types = typesOf((condition.type as Numeric).lanes ? [condition, a] : [a]);
    return this.define(a.type, `arith.select ${[condition, a, b].map(use).join(", ")} : ${types}`);
  }

  pack(type: Type, parts: readonly Value[]): Value {
    return this.define(type, `vector.from_elements ${parts.map(use).join(", ")} : ${spell(type)}`);
  }

  extract(from: Value, at: number | Value): Value<Numeric> {
    const lane = withLanes(from.type as Numeric, 0);
    return this.define(
      lane,
      `vector.extract ${use(from)}[${this.position(at)}] : ${spell(lane)} from ${spell(from.type)}`,
    );
  }

  insert(into: Value, part: Value, at: number | Value): Value {
    const types = `${spell(part.type)} into ${spell(into.type)}`;
    return this.define(into.type, `vector.insert ${use(part)}, ${use(into)} [${this.position(at)}] : ${types}`);
  }

  shuffle(a: Value<Numeric>, b: Value<Numeric>, mask: readonly number[]): Value<Numeric> {
    return this.define(
      withLanes(a.type, mask.length),
      `vector.shuffle ${use(a)}, ${use(b)} [${mask}] : ${typesOf([a, b])}`,
    );
  }

  reduce(op: string, vector: Value<Numeric>): Value<Numeric> {
    const [lane, kind] = [withLanes(vector.type, 0), /^m(in|ax)/.test(op) ? op : op.slice(0, -1)];
    return this.define(lane, `vector.reduction <${kind}>, ${listed([vector])} into ${spell(lane)}`);
  }

  input(width: number, word: number): Value<Numeric> {
    const words = Array.from({ length: Math.ceil(width / 64) }, (_, i) =>
      this.define(i64, `memref.load %in[${this.wordOf("input", word + i)}] : ${BUFFER}`),
    );
    if (words.length === 1) return words[0];
    return this.cast("bitcast", this.pack(int(64, words.length), words) as Value<Numeric>, int(64 * words.length));
  }

  output(value: Value<Numeric>, word: number): void {
    const wide = this.cast("extui", value, i64);
    this.line(`memref.store ${use(wide)}, %out[${this.wordOf("output", word)}] : ${BUFFER}`);
  }

  call({ name, result }: Signature, args: readonly Value[]): Value {
    const types = `(${SHARED_TYPES}, ${typesOf(args)}) -> ${spell(result!)}`;
    return this.define(result!, `func.call @${name}(%in, %out, %share, ${args.map(use).join(", ")}) : ${types}`);
  }

  begin({ label, parameters }: Block): void {
    this.lines.push(`^${label}${parameters.length ? `(${parameters.map(declared).join(", ")})` : ""}:`);
  }

  jump(edge: Edge): void {
    this.line(`cf.br ${successor(edge)}`);
  }

  branch(condition: Value, then: Edge, otherwise: Edge): void {
    this.line(`cf.cond_br ${use(condition)}, ${successor(then)}, ${successor(otherwise)}`);
  }

  switch(selector: Value<Numeric>, otherwise: Edge, cases: ReadonlyMap<bigint, Edge>): void {
    const arms = [...cases].map(([bits, edge]) => `, ${bits}: ${successor(edge)}`);
    this.line(`cf.switch ${listed([selector])}, [default: ${successor(otherwise)}${arms.join("")}]`);
  }

  return(value?: Value): void {
    this.line(`return ${listed(value ? [value] : [])}`);
  }

  finish(): string {
    const { name, result } = this.signature;
    const parameters = [BUFFERS, "%share: index", ...this.parameters.map(declared)].join(", ");
    const starts = Object.entries(SHARES).map(
      ([buffer, size]) => `  %${buffer}.size = arith.constant ${size / 8} : index
  %${buffer} = arith.muli %share, %${buffer}.size : index`,
    );
    const head = `func.func private @${name}(${parameters})${result ? ` -> ${spell(result)}` : ""} {`;
    return [head, ...starts, ...this.lines, "}\n"].join("\n");
  }

  /** The name of an `index` with that value. */
  index(value: number | Value): string {
    const text = typeof value === "number" ? `constant ${value} :` : `index_castui ${listed([value])} to`;
    return this.define(i32, `arith.${text} index`).text;
  }

  private position(at: number | Value): string {
    return typeof at === "number" ? `${at}` : this.index(at);
  }

  private wordOf(buffer: keyof typeof SHARES, word: number): string {
    return this.define(i32, `arith.addi %${buffer}, ${this.index(word)} : index`).text;
  }
}

/** Runs each program on its own shares of the buffers, for the invocation `%id`. */
function calls(names: readonly string[]): string {
  const call = (name: string, i: number): string => `  %first${i} = arith.constant ${i * INVOCATIONS} : index
  %share${i} = arith.addi %first${i}, %id : index
  func.call @${name}(%in, %out, %share${i}) : (${SHARED_TYPES}) -> ()`;
  return names.map(call).join("\n");
}

export function mlirKernel(functions: string, names: readonly string[]): string {
  return `${functions}
func.func @fuzz(${BUFFERS}) attributes {gpu.kernel} {
  %id = gpu.global_id x
${calls(names)}
  return
}
`;
}

/** For mlir-runner: prints the 64-bit words of both buffers, one a line. */
export function mlirHost(functions: string, names: readonly string[], buffers: readonly BigInt64Array[]): string {
  const parts = ["in", "out"].map((name, i) => {
    const type = `memref<${buffers[i].length}xi64>`;
    return {
      global: `memref.global @${name} : ${type} = dense<[${buffers[i]}]>`,
      get: `  %${name}.whole = memref.get_global @${name} : ${type}
  %${name} = memref.cast %${name}.whole : ${type} to ${BUFFER}`,
      show: `  %${name}.size = arith.constant ${buffers[i].length} : index
  scf.for %i = %zero to %${name}.size step %one {
    %word = memref.load %${name}[%i] : ${BUFFER}
    vector.print %word : i64
  }`,
    };
  });
  const all = (key: keyof (typeof parts)[0]): string => parts.map((part) => part[key]).join("\n");
  return `${functions}
${all("global")}
func.func @main() {
${all("get")}
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant ${INVOCATIONS} : index
  scf.for %id = %zero to %count step %one {
${calls(names)}
  }
${all("show")}
  return
}
`;
}
