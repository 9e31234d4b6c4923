// WGSL expressions as text, with what the writer must know to nest, delay and order them.
import type { Value } from "../../ir/handles.ts";

export interface Expression {
  readonly text: string;
  /** Its outermost operator; "" if it binds as tightly as a name, and "unary" for a prefix. */
  readonly operator: string;
  /** Whether WGSL evaluates it while compiling, when a result that is out of range is an error. */
  readonly isConstant: boolean;
  /** Whether a store could change it. */
  readonly readsMemory: boolean;
  /** The loop variables that it reads. */
  readonly variables: readonly Value[];
  /** Those of a binary operator. */
  readonly operands?: readonly Expression[];
  /** The same bits as an i32, where that is shorter than a conversion. */
  readonly signed?: Expression;
  /** The opposite of a condition, where that is simpler than a `!`. */
  readonly negation?: Expression;
}

const NO_VARIABLES: readonly Value[] = [];
const COMPARISONS = ["==", "!=", "<", "<=", ">", ">="];

/** The operators that an operand of each may have without parentheses, on its left and on its right. */
const BARE: Readonly<Record<string, readonly [readonly string[], readonly string[]]>> = {
  "+": [
    ["+", "-", "*", "/", "%"],
    ["*", "/", "%"],
  ],
  "-": [
    ["+", "-", "*", "/", "%"],
    ["*", "/", "%"],
  ],
  "*": [["*"], []],
  "&": [["&"], []],
  "|": [["|"], []],
  "^": [["^"], []],
  ...Object.fromEntries(
    COMPARISONS.map((each) => [
      each,
      [
        ["+", "-", "*"],
        ["+", "-", "*"],
      ],
    ]),
  ),
};

const NO_PARTS: readonly Expression[] = [];

/** Changes an expression that was just made. A spread would give it another hidden class, which slows every reader. */
export function amended(fresh: Expression, changes: Partial<Expression>): Expression {
  return Object.assign(fresh, changes);
}

export function name(text: string, variables = NO_VARIABLES): Expression {
  return amended(compound(text, "", NO_PARTS), { isConstant: false, variables });
}

export function literal(text: string, signed?: Expression): Expression {
  return compound(text, text[0] === "-" ? "unary" : "", NO_PARTS, signed);
}

/** Text that is made of `parts`. */
export function compound(
  text: string,
  operator: string,
  parts: readonly Expression[],
  signed?: Expression,
): Expression {
  let isConstant = true;
  let readsMemory = false;
  let variables = NO_VARIABLES;
  for (const part of parts) {
    isConstant &&= part.isConstant;
    readsMemory ||= part.readsMemory;
    if (part.variables.length) variables = variables.length ? [...variables, ...part.variables] : part.variables;
  }
  const operands = operator && parts.length === 2 ? parts : undefined;
  return { text, operator, isConstant, readsMemory, variables, operands, signed, negation: undefined };
}

function bracketed({ text, operator }: Expression, bare?: readonly string[]): string {
  return !operator || operator === "unary" || bare?.includes(operator) ? text : `(${text})`;
}

export function binary(left: Expression, operator: string, right: Expression): Expression {
  const bare = BARE[operator];
  return compound(`${bracketed(left, bare?.[0])} ${operator} ${bracketed(right, bare?.[1])}`, operator, [left, right]);
}

export function unary(operator: string, operand: Expression): Expression {
  return compound(operator + (operand.operator ? `(${operand.text})` : operand.text), "unary", [operand]);
}

export function call(callee: string, ...args: Expression[]): Expression {
  let text = `${callee}(`;
  for (let i = 0; i < args.length; i++) {
    const arg = args[i];
    // WGSL would read `f(a < b, c > d)` as a template.
    text += i === args.length - 1 ? arg.text : arg.operator === "<" ? `(${arg.text}), ` : `${arg.text}, `;
  }
  return compound(`${text})`, "", args);
}

/** A call to a function of the module, which is never constant. */
export function userCall(callee: string, ...args: Expression[]): Expression {
  return amended(call(callee, ...args), { isConstant: false });
}

/** `x = x + 1u` is written `x += 1u`. */
export function assignment(target: Expression, { text, operator, operands }: Expression): string {
  const isUpdate = operands?.[0].text === target.text && !COMPARISONS.includes(operator);
  return `${target.text} ${isUpdate ? `${operator}= ${operands[1].text}` : `= ${text}`};`;
}

export function asSigned(word: Expression): Expression {
  return word.signed ?? call("i32", word);
}

export function asUnsigned(signed: Expression): Expression {
  return compound(`u32(${signed.text})`, "", [signed], signed);
}

export function not(condition: Expression): Expression {
  return condition.negation ?? amended(unary("!", condition), { negation: condition });
}
