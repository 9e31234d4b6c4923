// What the generator asks of a language. Ops go by their MLIR names, without the dialect.
import type { Numeric, Type, Value } from "./types.ts";

export interface Block {
  readonly label: string;
  readonly parameters: readonly Value[];
}

export interface Edge {
  readonly target: Block;
  readonly args: readonly Value[];
}

export interface Signature {
  readonly name: string;
  readonly parameters: readonly Type[];
  readonly result?: Type;
}

/** Writes one function. Besides its own parameters, each takes the invocation's share of the two buffers. */
export abstract class Writer {
  readonly parameters: readonly Value[];
  protected readonly lines: string[] = [];
  private count = 0;

  constructor(readonly signature: Signature) {
    this.parameters = signature.parameters.map((type) => this.fresh(type));
  }

  fresh<T extends Type>(type: T): Value<T> {
    return { text: `%v${this.count++}`, type };
  }

  line(text: string): void {
    this.lines.push(`  ${text}`);
  }

  define<T extends Type>(type: T, text: string): Value<T> {
    const value = this.fresh(type);
    this.line(`${value.text} = ${text}`);
    return value;
  }

  block(types: readonly Type[] = []): Block {
    return { label: `b${this.count++}`, parameters: types.map((type) => this.fresh(type)) };
  }

  abstract has(op: string): boolean;
  /** The bits of each lane, or one number for all. */
  abstract constant(type: Numeric, ...bits: bigint[]): Value<Numeric>;
  /** The result has the operands' type. `flag` is nsw or nuw. */
  abstract apply(op: string, operands: readonly Value<Numeric>[], flag?: string): Value<Numeric>;
  /** An op that gives a result and its overflow bit or high half. */
  abstract applyExtended(op: string, a: Value<Numeric>, b: Value<Numeric>): Value<Numeric>[];
  abstract cast(op: string, value: Value<Numeric>, to: Numeric): Value<Numeric>;
  abstract compare(predicate: string, a: Value<Numeric>, b: Value<Numeric>): Value<Numeric>;
  abstract select<T extends Type>(condition: Value, a: Value<T>, b: Value<T>): Value<T>;
  abstract pack(type: Type, parts: readonly Value[]): Value;
  /** A dynamic position is an i32. */
  abstract extract(from: Value, position: number | Value): Value;
  abstract insert(into: Value, part: Value, position: number | Value): Value;
  abstract shuffle(a: Value<Numeric>, b: Value<Numeric>, mask: readonly number[]): Value<Numeric>;
  abstract reduce(op: string, vector: Value<Numeric>): Value<Numeric>;
  /** An integer of at least that width, from the input at or after the 64-bit word `word`. */
  abstract input(width: number, word: number): Value<Numeric>;
  /** Writes an i32 to a 64-bit word of the output. */
  abstract output(value: Value<Numeric>, word: number): void;
  abstract call(callee: Signature, args: readonly Value[]): Value;
  abstract begin(block: Block): void;
  abstract jump(edge: Edge): void;
  abstract branch(condition: Value, then: Edge, otherwise: Edge): void;
  abstract switch(selector: Value<Numeric>, otherwise: Edge, cases: ReadonlyMap<bigint, Edge>): void;
  abstract return(value?: Value): void;
  abstract finish(): string;
}

/** The text of a value, which now counts as read. */
export function use(value: Value): string {
  value.isRead = true;
  return value.text;
}

/** Each of `INVOCATIONS` has this many bytes of each buffer. The first `SCRATCH` are inputs, and may be overwritten. */
export const SHARES = { input: 64, output: 192 };
export const SCRATCH = 64;
export const INVOCATIONS = 4;
