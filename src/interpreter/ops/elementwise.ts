// Runs every op that declares a meaning, lane by lane.
import { type Dict, noAttrs } from "../../ir/dict.ts";
import { evaluator, modifiersOf } from "../../ir/fold.ts";
import type { Op } from "../../ir/handles.ts";
import { type OpDef, Trait } from "../../ir/op-def.ts";
import { f32, f64, scalarOf, type Type } from "../../ir/types.ts";
import * as int from "../../numeric/integer.ts";
import { type Bits, type Evaluate, toBits } from "../../numeric/meaning.ts";
import type { Compiler, Executor, Step } from "../code.ts";
import { scalarCount } from "../codecs.ts";
import { read, write } from "../registers.ts";
import { Kind, shortcutFor } from "../shortcuts.ts";
import {
  type Datum,
  defined,
  evaluateOnUndef,
  Fault,
  isList,
  type Lane,
  mapScalars,
  Pointer,
  Unknown,
} from "../values.ts";

const SHIFTS = [int.shl, int.shrU, int.shrS];
const BITWISE = [int.and, int.or, int.xor, int.truncate, int.signExtend, int.zeroExtend, int.bitcast];

const isBits = (datum: Datum): datum is Bits => typeof datum === "number" || typeof datum === "bigint";

/** The meaning of `def` on one lane, for any operands: poison, undef and pointers too. It runs on behalf of `op`. */
export class LaneFunction {
  readonly evaluate: Evaluate;
  private poison: Unknown | undefined = undefined;

  constructor(
    private readonly c: Compiler,
    private readonly op: Op,
    private readonly def: OpDef,
    private readonly operandTypes: readonly Type[],
    private readonly resultType: Type,
    attrs: Dict,
    position = 0,
  ) {
    const pointer = operandTypes.find((type) => scalarOf(type).kind === "pointer");
    const indexWidth = pointer ? c.width(pointer) : c.machine.layout.indexWidth;
    this.evaluate = evaluator(def, operandTypes, resultType, attrs, position, indexWidth);
  }

  apply(a: Datum, b: Datum = 0, c: Datum = 0): Lane {
    const isPlain = isBits(a) && isBits(b) && isBits(c);
    return (isPlain ? this.evaluate(a, b, c) : undefined) ?? this.applyCarefully([a, b, c]);
  }

  private applyCarefully(given: readonly Datum[]): Lane {
    const { machine } = this.c;
    const widths = this.operandTypes.map((type) => this.c.width(type));
    const operands = widths.map((width, i) => {
      const operand = given[i];
      return operand instanceof Pointer ? toBits(machine.memory.addressOf(operand), width) : (operand as Lane);
    });
    machine.charge(16);
    if (this.def.has(Trait.MayTrap)) this.checkDivision(operands[0], operands[1]);
    const unknowns = operands.filter((operand) => operand instanceof Unknown);
    if (!unknowns.length) {
      const [a, b, c] = operands as Bits[];
      return this.evaluate(a, b, c) ?? this.poisonFor(operands as Bits[]);
    }
    const poison = unknowns.find((unknown) => unknown.isPoison);
    if (poison) return poison;
    if (machine.options.spreadUndef && !this.movesBits(operands)) return new Unknown(unknowns[0].cause);
    machine.charge(256);
    const result = evaluateOnUndef(this.evaluate, operands, widths, this.c.width(this.resultType));
    return result ?? new Unknown(unknowns[0].cause);
  }

  /** Whether each bit of the result comes from one place in the operands, so that trials find every undef bit. */
  private movesBits([first, second]: readonly Lane[]): boolean {
    const [meaning] = this.def.meanings!;
    if (meaning === int.select) return !(first instanceof Unknown);
    return SHIFTS.includes(meaning) ? !(second instanceof Unknown) : BITWISE.includes(meaning);
  }

  private checkDivision(dividend: Lane, divisor: Lane): void {
    const mayBeZero = divisor instanceof Unknown && (divisor.isPoison || !divisor.bits);
    if (mayBeZero) defined(divisor, "the divisor");
    if (!divisor) throw new Fault("division by zero");
    if (dividend instanceof Unknown || divisor instanceof Unknown) return;
    // Without its flags, the op has no value only where it traps.
    const unflagged = evaluator(
      this.def,
      this.operandTypes,
      this.resultType,
      noAttrs,
      0,
      this.c.width(this.resultType),
    );
    if (unflagged(dividend, divisor, 0) === undefined)
      throw new Fault("division overflow: the most negative integer is divided by -1");
  }

  /** An op has one cause however often it gives poison, which keeps memory bounded. */
  private poisonFor(operands: readonly Bits[]): Unknown {
    const spell = (bits: Bits): string => (bits < 1024 ? `${bits}` : `0x${bits.toString(16)}`);
    const { def, op } = this;
    this.poison ??= new Unknown({
      kind: "poison",
      op,
      reason: `'${def.name}' has no value for ${operands.map(spell).join(" and ")}`,
    });
    return this.poison;
  }
}

/** Applies a lane function across vectors. A scalar operand serves every lane. */
function acrossLanes(
  length: number,
  apply: (a: Datum, b: Datum, c: Datum) => Datum,
  a: Datum,
  b: Datum,
  c: Datum,
): Datum[] {
  const lanes = new Array<Datum>(length);
  for (let i = 0; i < length; i++) lanes[i] = apply(isList(a) ? a[i] : a, isList(b) ? b[i] : b, isList(c) ? c[i] : c);
  return lanes;
}

/** About how many 32-bit ops take as long. */
function laneCost(c: Compiler, type: Type): number {
  const scalar = scalarOf(type);
  const width = c.width(type);
  if (scalar.kind === "float") return scalar === f32 || scalar === f64 ? width / 16 : 32;
  return width <= 32 ? 1 : 4 + (width >> 5) + (width >> 9) ** 2;
}

function addResult(c: Compiler, op: Op, position: number): void {
  const { ir } = c;
  const types = ir.types(ir.operands(op));
  const type = ir.resultType(op, position);
  const inputs = c.inputs(op);
  const [x, y = x, z = x] = inputs;
  const def = ir.def(op);
  const out = c.slot(ir.result(op, position));
  const lane = new LaneFunction(c, op, def, types, type, ir.attrs(op), position);
  const cost = scalarCount(type) * Math.max(laneCost(c, types[0]), laneCost(c, type));
  if (type.kind === "vector") {
    const apply = lane.apply.bind(lane);
    c.step((r) => write(r, out, acrossLanes(type.length, apply, read(r, x), read(r, y), read(r, z))), cost);
    return;
  }
  const step: Step = (r) => write(r, out, lane.apply(read(r, x), read(r, y), read(r, z)));
  const width = c.width(types[0]);
  if (width > 32 || c.width(type) > 32) c.step(step, cost);
  else
    c.instruction(
      shortcutFor(def.meanings![position], lane.evaluate, width, modifiersOf(ir.attrs(op))),
      out,
      inputs,
      step,
      cost,
    );
}

/** Unlike other ops, `select` takes values of any type, and no poison from the arm that it does not choose. */
function addSelect(c: Compiler, op: Op): void {
  const { ir } = c;
  const [[x, y, z], [out]] = [c.inputs(op), c.outputs(op)];
  const element = scalarOf(ir.resultType(op));
  const hasBits = element.kind === "int" || element.kind === "float" || element.kind === "index";
  const blend = hasBits && new LaneFunction(c, op, ir.def(op), ir.types(ir.operands(op)), element, ir.attrs(op));
  const select = (condition: Datum, a: Datum, b: Datum): Datum => {
    if (typeof condition === "number") return condition ? a : b;
    if (isList(condition)) return acrossLanes(condition.length, select, condition, a, b);
    if (!blend || (condition as Unknown).isPoison) return mapScalars(a, () => condition);
    return isList(a) ? acrossLanes(a.length, select, condition, a, b) : blend.apply(condition, a, b);
  };
  const step: Step = (r) => write(r, out, select(read(r, x), read(r, y), read(r, z)));
  c.instruction({ kind: Kind.Select }, out, [x, y, z], step, scalarCount(ir.operandType(op, 0)));
}

export const byMeaning: Executor = (c, op) => {
  if (c.ir.def(op).meanings![0] === int.select) addSelect(c, op);
  else for (let position = 0; position < c.ir.resultCount(op); position++) addResult(c, op, position);
};
