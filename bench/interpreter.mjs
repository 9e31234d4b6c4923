// Counts the ops that the interpreter runs in a second.
import { interpret } from "narrowc";
import { inTurn, median, milliseconds, repeated, short } from "./support.mjs";

export const title = "ops a second";

const integers = (type) => ({ type, ops: ["addi", "xori", "muli", "subi", "ori", "maxui"], turns: 20_000 });

export const CASES = {
  i32: { ...integers("i32"), turns: 500_000 },
  f32: { type: "f32", ops: ["addf", "mulf", "subf", "divf"], turns: 100_000 },
  i64: integers("i64"),
  i256: integers("i256"),
};

const OPS_IN_LOOP = 24;
/** The count, its test and the branch. */
const OVERHEAD = 3;

function program({ type, ops }) {
  const op = (_, i) => `%v${i + 1} = arith.${ops[i % ops.length]} %v${i}, %k : ${type}`;
  return `func.func @main(%turns: i32) -> ${type} {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %k = arith.constant ${type === "f32" ? "1.5" : "1234567"} : ${type}
    cf.br ^turn(%zero, %k : i32, ${type})
  ^turn(%turn: i32, %v0: ${type}):
    ${Array.from({ length: OPS_IN_LOOP }, op).join("\n")}
    %next = arith.addi %turn, %one : i32
    %more = arith.cmpi ult, %next, %turns : i32
    cf.cond_br %more, ^turn(%next, %v${OPS_IN_LOOP} : i32, ${type}), ^done
  ^done:
    return %v${OPS_IN_LOOP} : ${type}
  }`;
}

export function run(cases) {
  return inTurn(cases, async ([name, work]) => {
    const interpreter = interpret(program(work));
    const ms = median(await repeated(5, () => milliseconds(() => interpreter.call([work.turns]))));
    return [name, { "million ops a second": short((work.turns * (OPS_IN_LOOP + OVERHEAD)) / ms / 1000) }];
  });
}
