// The inner loop. A call costs several times what a 32-bit op does, so all shortcuts stand in this one function.
import type { Segment } from "./code.ts";
import type { Machine } from "./machine.ts";
import type { Registers } from "./registers.ts";
import { Flag, Kind } from "./shortcuts.ts";

const WORDS = new Int32Array(2);
const FLOATS = new Float32Array(WORDS.buffer);

/** Runs a frame's segments until a call, a return or a wait. */
export function runFrame(machine: Machine, start: Segment, r: Registers): void {
  const cells: unknown[] = r;
  const words = WORDS;
  const floats = FLOATS;
  let segment: Segment | undefined = start;
  let i = 0;
  try {
    while (segment) {
      const { instructions, exit }: Segment = segment;
      i = 0;
      machine.charge(segment.cost);
      for (; i < instructions.length; i++) {
        const instruction = instructions[i];
        const { kind, flags } = instruction;
        const first = cells[instruction.x];
        const second = cells[instruction.y];
        const third = cells[instruction.z];
        if (kind === Kind.Move || (kind === Kind.Select && typeof first === "number")) {
          cells[instruction.out] = kind === Kind.Move ? first : first === 0 ? third : second;
          continue;
        }
        if (
          kind >= Kind.Evaluate &&
          typeof first === "number" &&
          typeof second === "number" &&
          typeof third === "number"
        ) {
          // These change no value, but let the engine keep all that follows in integer registers.
          const a = first | 0;
          const b = second | 0;
          const c = third | 0;
          const x = a >>> 0;
          const y = b >>> 0;
          let word = 0;
          let isSure = true;
          switch (kind) {
            case Kind.Evaluate: {
              const bits = instruction.evaluate(x, y, c >>> 0) as number;
              isSure = bits !== undefined;
              word = (bits ?? 0) | 0;
              break;
            }
            case Kind.And:
              word = a & b;
              break;
            case Kind.Or:
              word = a | b;
              isSure = !flags || !(a & b);
              break;
            case Kind.Xor:
              word = a ^ b;
              break;
            case Kind.CompareU:
              word = (flags >> (x < y ? 0 : x > y ? 2 : 1)) & 1;
              break;
            case Kind.CompareS:
              word = (flags >> (a < b ? 0 : a > b ? 2 : 1)) & 1;
              break;
            case Kind.Add:
              word = (a + b) | 0;
              isSure = !flags || fits(flags, word, a + b, x + y);
              break;
            case Kind.Sub:
              word = (a - b) | 0;
              isSure = !flags || fits(flags, word, a - b, x - y);
              break;
            case Kind.Mul:
              word = Math.imul(a, b);
              isSure = !flags || fits(flags, word, a * b, x * y);
              break;
            case Kind.DivU:
              word = (x / y) | 0;
              isSure = b !== 0;
              break;
            case Kind.RemU:
              word = (x % y) | 0;
              isSure = b !== 0;
              break;
            case Kind.DivS:
              word = (a / b) | 0;
              isSure = b !== 0 && b !== -1;
              break;
            case Kind.RemS:
              word = (a % b) | 0;
              isSure = b !== 0 && b !== -1;
              break;
            case Kind.MinU:
              word = x < y ? a : b;
              break;
            case Kind.MaxU:
              word = x > y ? a : b;
              break;
            case Kind.MinS:
              word = a < b ? a : b;
              break;
            case Kind.MaxS:
              word = a > b ? a : b;
              break;
            case Kind.Shl:
              word = a << b;
              isSure = y < 32 && (!flags || fits(flags, a, word >> b, word >>> b));
              break;
            case Kind.ShrU:
            case Kind.ShrS:
              word = kind === Kind.ShrU ? (a >>> b) | 0 : a >> b;
              isSure = y < 32 && (!flags || word << b === a);
              break;
            case Kind.LeadingZeros:
              word = Math.clz32(a);
              isSure = !flags || a !== 0;
              break;
            // Amounts count modulo 32, so the bits from the other word move in two steps.
            case Kind.FunnelLeft:
              word = (a << c) | ((b >>> 1) >>> ~c);
              break;
            case Kind.FunnelRight:
              word = (b >>> c) | ((a << 1) << ~c);
              break;
            case Kind.NegF:
              word = a ^ (1 << 31);
              break;
            case Kind.AbsF:
              word = a & ~(1 << 31);
              break;
            default: {
              words[0] = a;
              words[1] = b;
              const p = floats[0];
              const q = floats[1];
              let value: number;
              if (kind === Kind.AddF) value = p + q;
              else if (kind === Kind.MulF) value = p * q;
              else if (kind === Kind.SubF) value = p - q;
              else if (kind === Kind.DivF) value = p / q;
              else if (kind === Kind.SqrtF) value = Math.sqrt(p);
              else value = kind === Kind.MinF ? Math.min(p, q) : Math.max(p, q);
              floats[0] = value;
              word = words[0];
              isSure = !Number.isNaN(value);
            }
          }
          if (isSure) {
            cells[instruction.out] = word;
            continue;
          }
        }
        instruction.step(r);
      }
      segment = typeof exit === "function" ? exit(r) : exit;
    }
  } catch (error) {
    machine.report(segment!.instructions[i]?.op || segment!.lastOp || machine.ir.module, error);
  }
}

/** Whether the word is the exact value in each reading that the flags promise. */
const fits = (flags: number, word: number, signed: number, unsigned: number): boolean =>
  (!(flags & Flag.NoSignedWrap) || word === signed) && (!(flags & Flag.NoUnsignedWrap) || word >>> 0 === unsigned);
