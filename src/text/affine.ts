// Reads affine maps and sets into the text that MLIR prints for them. No pass looks inside one.
import type { Scanner } from "./scanner.ts";

type Operator = "+" | "*" | "floordiv" | "ceildiv" | "mod";
type Expression =
  number | string | { readonly operator: Operator; readonly left: Expression; readonly right: Expression };

const CONSTANT: Record<Operator, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "*": (a, b) => a * b,
  floordiv: (a, b) => Math.floor(a / b),
  ceildiv: (a, b) => Math.ceil(a / b),
  mod: (a, b) => a - b * Math.floor(a / b),
};

function isSymbolic(e: Expression): boolean {
  return typeof e === "object" ? isSymbolic(e.left) && isSymbolic(e.right) : typeof e === "number" || e[0] === "s";
}

/** Builds with MLIR's local simplifications: constants fold and move to the right. */
function combine(operator: Operator, left: Expression, right: Expression): Expression {
  const commutes = operator === "+" || operator === "*";
  if (typeof left === "number" && typeof right === "number" && (commutes || right > 0))
    return CONSTANT[operator](left, right);
  if (commutes && (typeof left === "number" || (isSymbolic(left) && !isSymbolic(right))))
    return combine(operator, right, left);
  if (right === (operator === "+" ? 0 : 1)) return operator === "mod" ? 0 : left;
  if (operator === "*" && right === 0) return 0;
  if (commutes && typeof left === "object" && left.operator === operator && typeof left.right === "number") {
    if (typeof right === "number") return combine(operator, left.left, CONSTANT[operator](left.right, right));
    return combine(operator, combine(operator, left.left, right), left.right);
  }
  return { operator, left, right };
}

function spell(e: Expression, tight = false): string {
  if (typeof e !== "object") return String(e);
  const { operator, left, right } = e;
  const bracket = (text: string): string => (tight ? `(${text})` : text);
  if (operator === "*" && right === -1) return bracket(`-${spell(left, true)}`);
  if (operator !== "+") return bracket(`${spell(left, true)} ${operator} ${spell(right, true)}`);
  if (typeof right === "number" && right < 0) return bracket(`${spell(left)} - ${-right}`);
  if (typeof right === "object" && right.operator === "*" && typeof right.right === "number" && right.right < 0) {
    const isSum = typeof right.left === "object" && right.left.operator === "+";
    const taken = right.right === -1 ? spell(right.left, isSum) : `${spell(right.left, true)} * ${-right.right}`;
    return bracket(`${spell(left)} - ${taken}`);
  }
  return bracket(`${spell(left)} + ${spell(right)}`);
}

/** What follows `affine_map` or `affine_set`. */
export function parseAffine(p: Scanner, form: "map" | "set"): string {
  const names = new Map<string, string>();
  const declare = (open: string, close: string, stem: string): string[] => {
    let count = 0;
    return p.list(open, close, () => {
      const start = p.at;
      const name = p.keyword("a bare identifier");
      if (names.has(name)) p.fail(`redefinition of identifier '${name}'`, start);
      names.set(name, `${stem}${count++}`);
      return names.get(name)!;
    });
  };
  const operand = (): Expression => {
    const start = p.at;
    if (p.accept("-")) return combine("*", p.nested(operand), -1);
    if (p.seesNumber) return p.integer();
    if (!p.accept("("))
      return names.get(p.keyword("an affine expression")) ?? p.fail("use of undeclared identifier", start);
    const inner = p.nested(sum);
    p.expect(")");
    return inner;
  };
  const product = (left = operand()): Expression => {
    const start = p.at;
    const operator = (["*", "floordiv", "ceildiv", "mod"] as const).find((each) => p.accept(each));
    if (!operator) return left;
    const right = operand();
    if (!isSymbolic(right) && !(operator === "*" && isSymbolic(left)))
      p.fail(`non-affine expression: an operand of '${operator}' has to be a constant or symbolic`, start);
    return p.nested(() => product(combine(operator, left, right)));
  };
  const sum = (left = product()): Expression => {
    const right = p.accept("+") ? product() : p.accept("-") ? combine("*", product(), -1) : undefined;
    return right === undefined ? left : p.nested(() => sum(combine("+", left, right)));
  };
  const constraint = (): string => {
    const left = sum();
    const relation = ["==", ">=", "<="].find((each) => p.accept(each)) ?? p.expected("'==', '>=' or '<='");
    const [greater, lesser] = relation === "<=" ? [sum(), left] : [left, sum()];
    return `${spell(combine("+", greater, combine("*", lesser, -1)))} ${relation === "==" ? "==" : ">="} 0`;
  };

  p.expect("<");
  const dimensions = declare("(", ")", "d");
  const symbols = p.sees("[") ? declare("[", "]", "s") : [];
  const link = form === "map" ? "->" : ":";
  p.expect(link);
  const items = p.list("(", ")", form === "map" ? () => spell(sum()) : constraint);
  p.expect(">");
  const head = `(${dimensions.join(", ")})${symbols.length ? `[${symbols.join(", ")}]` : ""}`;
  return `affine_${form}<${head} ${link} (${items.join(", ") || (form === "set" ? "0 == 0" : "")})>`;
}
