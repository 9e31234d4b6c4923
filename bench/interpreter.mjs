// Counts the ops that the interpreter runs in a second.
import { interpret } from "narrowc";
import { inTurn, median, milliseconds, repeated, short } from "./support.mjs";

export const title = "ops a second";

// In each op of a chain, `$` is the last value and `T` the type.
const binary = (...names) => names.map((name) => `arith.${name} $, %k : T`);
const chain = (type, ops, turns, length = 24) => ({ type, ops, turns, length });
const INTEGERS = binary("addi", "xori", "muli", "subi", "ori", "maxui");

export const CASES = {
  i32: chain("i32", INTEGERS, 500_000),
  "i32, short loop": chain("i32", INTEGERS, 2_000_000, 3),
  "i32, flags and division": chain(
    "i32",
    [
      "arith.shrui $, %one : T",
      "arith.subi $, %k overflow<nsw> : T",
      "llvm.intr.fshl($, $, %k) : (T, T, T) -> T",
      ...binary("remsi", "muli", "divui"),
    ],
    500_000,
  ),
  "i32, bit counts": chain("i32", ["math.ctlz $ : T", "math.absi $ : T", "math.cttz $ : T"], 200_000),
  f32: chain("f32", binary("addf", "mulf", "subf", "divf"), 500_000),
  "f32, functions": chain(
    "f32",
    ["math.fma $, %k, %k : T", "arith.negf $ : T", "math.absf $ : T", "math.sqrt $ : T", ...binary("maxnumf")],
    200_000,
  ),
  i64: chain("i64", INTEGERS, 20_000),
  i256: chain("i256", INTEGERS, 20_000),
};

/** The count, its test and the branch. */
const OVERHEAD = 3;

function program({ type, ops, length }) {
  const op = (_, i) => `%v${i + 1} = ${ops[i % ops.length].replaceAll("$", `%v${i}`).replaceAll("T", type)}`;
  return `func.func @main(%turns: i32) -> ${type} {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %k = arith.constant ${type === "f32" ? "1.5" : "1234567"} : ${type}
    cf.br ^turn(%zero, %k : i32, ${type})
  ^turn(%turn: i32, %v0: ${type}):
    ${Array.from({ length }, op).join("\n")}
    %next = arith.addi %turn, %one : i32
    %more = arith.cmpi ult, %next, %turns : i32
    cf.cond_br %more, ^turn(%next, %v${length} : i32, ${type}), ^done
  ^done:
    return %v${length} : ${type}
  }`;
}

export function run(cases) {
  return inTurn(cases, async ([name, work]) => {
    const interpreter = interpret(program(work));
    const ms = median(await repeated(5, () => milliseconds(() => interpreter.call([work.turns]))));
    return [name, { "million ops a second": short((work.turns * (work.length + OVERHEAD)) / ms / 1000) }];
  });
}
