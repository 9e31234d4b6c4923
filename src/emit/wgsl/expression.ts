// WGSL expressions as text, with what the writer must know to nest, delay and order them.
import type { Value } from "../../ir/handles.ts";
import { signedLiteral } from "./literals.ts";

/** All have one hidden class, which keeps their readers fast. Only who has just made one may change it. */
export interface Expression {
  readonly text: string;
  /** Its outermost operator; "" if it binds as tightly as a name, and "unary" for a prefix. */
  readonly operator: string;
  /** Whether WGSL evaluates it while compiling, when a result that is out of range is an error. */
  isConstant: boolean;
  /** Whether a store could change it. */
  readsMemory: boolean;
  /** A name or a literal, perhaps with a prefix, which costs nothing to repeat. */
  isSimple: boolean;
  /** The loop variables that it reads. */
  variables: readonly Value[];
  readonly operands: readonly Expression[];
  /** The same bits as an i32 or as a number, where that is shorter than a conversion. */
  signed: Expression | number | undefined;
  /** The opposite of a condition, or the operator that gives it, where that is simpler than a `!`. */
  negation: Expression | string | undefined;
}

const NONE: readonly never[] = [];

const isComparison = (operator: string): boolean => operator === "<" || operator === ">" || operator[1] === "=";

export function literal(text: string, bits?: number): Expression {
  const expression = compound(text, text[0] === "-" ? "unary" : "", NONE);
  expression.signed = bits;
  return expression;
}

export function name(text: string, variables: readonly Value[] = NONE): Expression {
  const expression = compound(text, "", NONE);
  expression.isConstant = false;
  expression.variables = variables;
  return expression;
}

/** Text that is made of `operands`. */
export function compound(text: string, operator: string, operands: readonly Expression[]): Expression {
  let isConstant = true;
  let readsMemory = false;
  let variables: readonly Value[] = NONE;
  for (let i = 0; i < operands.length; i++) {
    const part = operands[i];
    isConstant &&= part.isConstant;
    readsMemory ||= part.readsMemory;
    if (part.variables !== NONE) variables = variables === NONE ? part.variables : variables.concat(part.variables);
  }
  const isSimple = operands === NONE || (operator === "unary" && operands[0].isSimple && !operands[0].operator);
  return {
    text,
    operator,
    isConstant,
    readsMemory,
    isSimple,
    variables,
    operands,
    signed: undefined,
    negation: undefined,
  };
}

export const readsVariables = ({ variables }: Expression): boolean => variables !== NONE;

/** An operand of `outer`, in parentheses unless it reads well without. */
function bracketed({ text, operator }: Expression, outer: string, isLeft: boolean): string {
  if (operator === "" || operator === "unary") return text;
  const isSum = operator === "+" || operator === "-";
  let isBare = isLeft && operator === outer && "*&|^".includes(outer);
  if (outer === "+" || outer === "-") isBare = isSum ? isLeft : "*/%".includes(operator);
  else if (isComparison(outer)) isBare = isSum || operator === "*";
  return isBare ? text : `(${text})`;
}

export function binary(left: Expression, operator: string, right: Expression): Expression {
  const text = `${bracketed(left, operator, true)} ${operator} ${bracketed(right, operator, false)}`;
  return compound(text, operator, [left, right]);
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

/** For what WGSL does not evaluate while compiling, such as a call to a function of the module. */
export function atRuntime(fresh: Expression): Expression {
  fresh.isConstant = false;
  return fresh;
}

/** `x = x + 1u` is written `x += 1u`. */
export function assignment(target: Expression, { text, operator, operands }: Expression): string {
  const isUpdate = operator && operands.length === 2 && !isComparison(operator) && operands[0].text === target.text;
  return isUpdate ? `${target.text} ${operator}= ${operands[1].text};` : `${target.text} = ${text};`;
}

export function asSigned(word: Expression): Expression {
  const { signed } = word;
  return typeof signed === "number" ? literal(signedLiteral(signed)) : (signed ?? call("i32", word));
}

export function asUnsigned(signed: Expression): Expression {
  const word = call("u32", signed);
  word.signed = signed;
  return word;
}

export function not(condition: Expression): Expression {
  const { negation, operands } = condition;
  if (negation) return typeof negation === "string" ? binary(operands[0], negation, operands[1]) : negation;
  const opposite = unary("!", condition);
  opposite.negation = condition;
  return opposite;
}
