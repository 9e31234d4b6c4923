// The values that a function has so far, and how to get one of any type from them.
import { fromNumber } from "../../src/numeric/float.ts";
import type { Random } from "../../src/support/random.ts";
import {
  bitsOf,
  i1,
  i32,
  int,
  isAggregate,
  isNumeric,
  type Numeric,
  type Type,
  type Value,
  withLanes,
} from "./types.ts";
import { SCRATCH, SHARES, type Signature, type Writer } from "./writer.ts";

/** What the functions of one program share. */
export interface Plan {
  readonly random: Random;
  /** The few types that it computes in, so that values meet. */
  readonly palette: readonly Type[];
  readonly callees: Signature[];
  /** Whether an op may be used on a type. */
  allows(op: string, type: Numeric): boolean;
  /** The next free word of the output. */
  cursor: number;
}

export type Statement<W extends Writer = Writer> = (scope: Scope<W>) => void;

const INPUT_WORDS = SHARES.input / 8;
const INTEGER_PREDICATES = "eq ne ult ule ugt uge slt sle sgt sge".split(" ");
const FLOAT_PREDICATES = "oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno".split(" ");
const EDGE_FLOATS = [0, -0, 1, -1, 0.5, 1.5, 2.5, -3, 0.1, 448, 65504, 2 ** -24, 2 ** 31, Infinity, -Infinity, NaN];

export class Scope<W extends Writer = Writer> {
  readonly random: Random;
  /** Those that dominate the place being written. */
  readonly values: Value[] = [];
  /** How many more statements the function gets. */
  budget = 0;
  depth = 0;
  /** False inside an scf region, which has one block. */
  mayBranch = true;
  private readonly statement: () => void;

  constructor(
    readonly plan: Plan,
    readonly writer: W,
    kinds: readonly Statement<W>[],
  ) {
    this.random = plan.random;
    this.statement = () => this.random.pick(kinds)(this);
  }

  statements(most: number): void {
    for (let count = this.random.between(1, most); count > 0 && this.budget > 0; count--) {
      this.budget--;
      this.statement();
    }
  }

  /** Writes a body that sees `given`, and gives what `last` makes at its end. Its values are then gone. */
  nested<T>(given: readonly Value[], last: () => T): T {
    const outer = this.values.length;
    this.values.push(...given);
    this.depth++;
    this.statements(3);
    const result = last();
    this.depth--;
    this.observeFrom(outer);
    return result;
  }

  /** Ends the scope of the values from that position on, so that none is computed in vain. */
  observeFrom(start: number): void {
    const { plan, writer } = this;
    const unread = this.values.splice(start).filter((value) => !value.isRead);
    const words = unread.flatMap((value) => this.wordsOf(value));
    if (!words.length) return;
    // Drivers take long to compile a store, so there is one, of a hash that any one wrong word changes.
    const hash = words.reduce((sum, word) =>
      writer.apply("addi", [writer.apply("muli", [sum, this.number(i32, 0x01000193)]), word]),
    );
    if (8 * plan.cursor === SHARES.output) plan.cursor = SCRATCH / 8;
    writer.output(hash, plan.cursor++);
  }

  keep<T extends Type>(value: Value<T>): Value<T> {
    this.values.push(value);
    return value;
  }

  /** A type of the palette, of that kind if there is one. */
  numeric(kind?: Numeric["kind"]): Numeric {
    const types = this.plan.palette.filter(isNumeric);
    const fitting = types.filter((type) => type.kind === kind);
    return this.random.pick(fitting.length ? fitting : types);
  }

  /** Mostly a recent value. */
  get<T extends Type>(type: T): Value<T> {
    const fitting = this.values.filter((value) => value.type === type) as Value<T>[];
    if (type.kind === "pointer") return this.random.pick(fitting);
    if (fitting.length && !this.random.oneIn(4)) return this.random.pick(fitting.slice(-3));
    if (isAggregate(type)) return this.packed(type, type.members) as Value<T>;
    return this.keep(this.make(type as Numeric)) as Value<T>;
  }

  /** A value that is often a constant, as second operands are. */
  operand(type: Numeric): Value<Numeric> {
    return this.random.oneIn(3) ? this.constant(type) : this.get(type);
  }

  constant(type: Numeric): Value<Numeric> {
    const { random } = this;
    const { format, width, lanes } = type;
    const lane = (): bigint =>
      format && !random.oneIn(3) ? BigInt(fromNumber(format, random.pick(EDGE_FLOATS))) : random.edgyBits(width);
    return this.writer.constant(type, ...Array.from({ length: lanes && random.oneIn(2) ? lanes : 1 }, lane));
  }

  number(type: Numeric, value: number): Value<Numeric> {
    return this.writer.constant(type, BigInt(type.format ? fromNumber(type.format, value) : value));
  }

  comparison(type: Numeric): Value<Numeric> {
    const predicate = this.random.pick(type.format ? FLOAT_PREDICATES : INTEGER_PREDICATES);
    return this.writer.compare(predicate, this.get(type), this.operand(type));
  }

  condition(): Value {
    return this.random.oneIn(4) ? this.get(i1) : this.comparison(withLanes(this.numeric(), 0));
  }

  /** An i32 from 0 up to, but without, `bound`. */
  below(bound: number): Value<Numeric> {
    const isPowerOfTwo = (bound & (bound - 1)) === 0;
    const operands = [this.get(i32), this.number(i32, isPowerOfTwo ? bound - 1 : bound)];
    return this.writer.apply(isPowerOfTwo ? "andi" : "remui", operands);
  }

  /** A constant or computed position. */
  position(bound: number): number | Value<Numeric> {
    return this.random.oneIn(3) ? this.below(bound) : this.random.below(bound);
  }

  resize(value: Value<Numeric>, width: number, extension = this.random.pick(["extui", "extsi"])): Value<Numeric> {
    if (width === value.type.width) return value;
    return this.writer.cast(width < value.type.width ? "trunci" : extension, value, int(width, value.type.lanes));
  }

  bitcast(value: Value<Numeric>, to: Numeric): Value<Numeric> {
    return value.type === to ? value : this.writer.cast("bitcast", value, to);
  }

  /** An integer as it is, or the bits of a float. All NaNs give the same, since no language fixes their bits. */
  bits(value: Value<Numeric>): Value<Numeric> {
    if (!value.type.format) return value;
    const type = int(value.type.width, value.type.lanes);
    const isNan = this.writer.compare("uno", value, value);
    return this.writer.select(isNan, this.number(type, 1), this.bitcast(value, type));
  }

  packed(type: Type, parts: readonly Type[]): Value {
    return this.keep(
      this.writer.pack(
        type,
        parts.map((part) => this.get(part)),
      ),
    );
  }

  private make(type: Numeric): Value<Numeric> {
    const { random, writer } = this;
    const { lanes, width } = type;
    const others = this.values.filter(
      (value): value is Value<Numeric> => isNumeric(value.type) && value.type.lanes === lanes,
    );
    if (others.length && random.oneIn(2)) {
      const bits = this.bits(random.pick(others));
      const converts = type.format && this.plan.allows("sitofp", bits.type) && random.oneIn(2);
      return converts ? writer.cast("sitofp", bits, type) : this.bitcast(this.resize(bits, width), type);
    }
    if (lanes && (width % 8 || bitsOf(type) > 256 || random.oneIn(2)))
      return writer.pack(
        type,
        Array.from({ length: lanes }, () => this.get(withLanes(type, 0))),
      ) as Value<Numeric>;
    const word = random.between(0, INPUT_WORDS - Math.ceil(bitsOf(type) / 64));
    const bits = this.resize(writer.input(bitsOf(type), word), bitsOf(type));
    return this.bitcast(this.bitcast(bits, int(width, lanes)), type);
  }

  /** All that can be seen of a value, as i32s. */
  private wordsOf(value: Value): Value<Numeric>[] {
    const { type } = value;
    const ofParts = (whole: Value, count: number): Value<Numeric>[] =>
      Array.from({ length: count }, (_, i) => this.wordsOf(this.writer.extract(whole, i))).flat();
    if (type.kind === "pointer") return [];
    if (isAggregate(type)) return ofParts(value, type.members.length);
    if (type.lanes) return ofParts(value, type.lanes);
    const count = Math.ceil(type.width / 32);
    const whole = this.resize(this.bits(value as Value<Numeric>), 32 * count);
    return count === 1 ? [whole] : ofParts(this.bitcast(whole, int(32, count)), count);
  }
}
