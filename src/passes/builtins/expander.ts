// Replaces one call of a builtin, or one op that stands for an intrinsic, with the builtin's ops.
import { Build } from "../../dialects/build.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { denseArrayAttr } from "../../ir/attributes.ts";
import { dict } from "../../ir/dict.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import type { OpDef } from "../../ir/op-def.ts";
import { arrayType, i64, scalarOf, type Type } from "../../ir/types.ts";
import type { Target } from "../../target/target.ts";
import type { SourceType } from "./demangle.ts";
import type { Builtin, Call } from "./library/builtin.ts";
import { llvmIntrinsics } from "./library/llvm-intrinsics.ts";
import { addressOfShared, defineShared } from "./library/memory.ts";
import { Term } from "./term.ts";

const LETTERS: Partial<Record<Type["kind"], string>> = { int: "i", float: "f", pointer: "p" };
/** The types at the end of an intrinsic's name. */
const OVERLOAD_SUFFIX = /(\.(v\d+)?(i\d+|b?f\d+|p\d+\w*))+$/;

const patterns = new Map<string, RegExp>();
const intrinsics = new Map<OpDef | string, Builtin | null>();

function intrinsicFor(key: OpDef | string): Builtin | null {
  const name = typeof key === "string" ? key.replace("llvm.", "llvm.intr.").replace(OVERLOAD_SUFFIX, "") : key.name;
  return (name.startsWith("llvm.intr.") && llvmIntrinsics(name.slice("llvm.intr.".length))) || null;
}

export class Expander {
  readonly b: Build;
  /** The builtin that ops of each shape were found to fit. */
  private readonly fitting = new Map<number, Builtin>();
  private readonly scratches = new Map<Type, string>();

  constructor(
    private readonly ir: Ir,
    private readonly target: Target,
  ) {
    this.b = new Build(ir);
  }

  /** Expands the op if it is an intrinsic that the library has. */
  intrinsic(op: Op): boolean {
    const def = this.ir.def(op);
    if (def.meanings || def.dialect !== "llvm") return false;
    const key = def === llvm.callIntrinsic ? this.ir.attrs(op).string("intrin")! : def;
    const builtin = intern(intrinsics, key, intrinsicFor);
    return !!builtin && this.expand(op, builtin, llvm.unbundledOperands(this.ir, op));
  }

  /** False if the builtin takes other kinds of arguments. */
  expand(op: Op, builtin: Builtin, operands: readonly Value[], parameters: readonly SourceType[] = []): boolean {
    const { ir, b, target } = this;
    const shape = ir.notedShape(op);
    if (!shape || this.fitting.get(shape) !== builtin) {
      if (!this.fits(builtin, ir.types(operands), ir.types(ir.results(op)))) return false;
      this.fitting.set(shape, builtin);
    }
    b.before(op);
    const call: Call = {
      op,
      b,
      target,
      result: ir.types(ir.results(op))[0],
      pointees: parameters.map((parameter) => parameter.type),
      scratch: (type, length) => this.scratch(arrayType(length, type)),
    };
    const answer = builtin.expand(call, ...operands.map((value, i) => new Term(b, value, parameters[i]?.signed)));
    if (answer && call.result) this.deliver(op, answer);
    ir.erase(op);
    // A cast that only this op used would keep a variable in memory.
    for (const operand of operands) {
      const cast = ir.definedBy(operand, llvm.addrspacecast);
      if (cast && !ir.isUsed(cast)) ir.erase(cast);
    }
    return true;
  }

  private fits({ signature }: Builtin, inputs: readonly Type[], results: readonly Type[]): boolean {
    const letters = (types: readonly Type[]): string =>
      types.map((type) => LETTERS[scalarOf(type).kind] ?? "x").join("");
    const pattern = intern(patterns, signature, () => new RegExp(`^${signature.replaceAll("n", "[if]")}$`));
    return pattern.test(`${letters(inputs)}>${letters(results)}`);
  }

  private deliver(op: Op, answer: Term | readonly Term[]): void {
    const { ir, b } = this;
    const result = ir.result(op);
    const type = ir.type(result);
    if (answer instanceof Term && answer.type === type) return void ir.replaceUses(result, answer.value);
    const given = [answer].flat();
    const wanted = type.kind === "struct" ? type.members : [];
    if (given.length !== wanted.length || given.some((term, i) => term.type !== wanted[i]))
      ir.fail(
        op,
        `this builtin gives '${given.map((term) => term.type).join(", ")}' here, but is declared to give '${type}'`,
      );
    const insert = (whole: Value, member: Term, i: number): Value =>
      b.value(llvm.insertvalue, [whole, member.value], type, dict({ position: denseArrayAttr(i64, [i]) }));
    ir.replaceUses(result, given.reduce(insert, b.poison(type)));
  }

  private scratch(type: Type): Term {
    const name = intern(this.scratches, type, () => defineShared(this.b, "exchanged", type));
    return new Term(this.b, addressOfShared(this.b, name));
  }
}
