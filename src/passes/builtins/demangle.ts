// Reads the Itanium names that clang gives to OpenCL C's overloaded builtins, such as `_Z5clampDv4_jS_S_`.
//
// LLVM's types tell everything about the parameters but their signedness and what pointers point to.
import { f16, f32, f64, i8, i16, i32, i64, type Type, vectorType } from "../../ir/types.ts";

/** A parameter, or for a pointer what it points to. Enumerations, images and the like have no `type`. */
export interface SourceType {
  readonly type?: Type;
  readonly signed: boolean;
}

export interface Demangled {
  readonly name: string;
  readonly parameters: readonly SourceType[];
}

const signed = (type: Type): SourceType => ({ type, signed: true });
const unsigned = (type: Type): SourceType => ({ type, signed: false });
const OPAQUE: SourceType = { signed: false };

const SCALARS: Readonly<Record<string, SourceType>> = {
  v: OPAQUE,
  z: OPAQUE,
  b: unsigned(i8),
  c: signed(i8),
  a: signed(i8),
  h: unsigned(i8),
  s: signed(i16),
  t: unsigned(i16),
  i: signed(i32),
  j: unsigned(i32),
  l: signed(i64),
  m: unsigned(i64),
  x: signed(i64),
  y: unsigned(i64),
  Dh: signed(f16),
  DF16_: signed(f16),
  f: signed(f32),
  d: signed(f64),
};

/** Longer than any builtin's name. It bounds the recursion. */
const LONGEST = 400;

/** Undefined for a name that is not mangled, or that uses more of C++ than OpenCL C does. */
export function demangle(symbol: string): Demangled | undefined {
  if (!/^_Z\d/.test(symbol) || symbol.length > LONGEST) return undefined;
  const reader = new Reader(symbol.slice(2));
  const name = reader.name()!;
  const parameters: SourceType[] = [];
  while (reader.rest) {
    const parameter = reader.type();
    if (!parameter) return undefined;
    parameters.push(parameter);
  }
  return { name, parameters };
}

class Reader {
  /** What `S_`, `S0_`, `S1_`… stand for. */
  private readonly seen: SourceType[] = [];

  constructor(public rest: string) {}

  name(): string | undefined {
    const length = this.take(/^\d+/);
    if (!length) return undefined;
    const name = this.rest.slice(0, Number(length));
    this.rest = this.rest.slice(name.length);
    return name;
  }

  type(): SourceType | undefined {
    const scalar = this.take(/^(Dh|DF16_|[a-qs-z])/);
    if (scalar) return SCALARS[scalar];
    const earlier = this.take(/^S[\dA-Z]*_/);
    if (earlier) return this.seen[earlier === "S_" ? 0 : Number.parseInt(earlier.slice(1, -1), 36) + 1];
    const compound = this.compound();
    if (compound) this.seen.push(compound);
    return compound;
  }

  private compound(): SourceType | undefined {
    // A pointer, an atomic, or a run of qualifiers: each counts as one type.
    if (this.take(/^(P|U7_Atomic|([rVK]|U3AS\d|U\d+CL(global|local|constant|private|generic))+)/)) return this.type();
    const vector = this.take(/^Dv\d\d?_/);
    if (!vector) return this.name() ? OPAQUE : undefined;
    const lane = this.type();
    return lane?.type && { ...lane, type: vectorType([Number(vector.slice(2, -1))], lane.type) };
  }

  private take(pattern: RegExp): string | undefined {
    const text = pattern.exec(this.rest)?.[0];
    if (text) this.rest = this.rest.slice(text.length);
    return text;
  }
}
