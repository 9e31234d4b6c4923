// Calls the shipped recipe for an entry of `operations`, on any `Words`.
import { addWithCarry, compare } from "../../../src/passes/integers/recipes/add.ts";
import { RECIPES } from "../../../src/passes/integers/recipes/index.ts";
import { resize } from "../../../src/passes/integers/recipes/limbs.ts";
import { multiplyExtended } from "../../../src/passes/integers/recipes/multiply.ts";

const widened = (w, flag, like) => resize(w, [w.fromFlag(flag)], like.length);

const OTHERS = {
  carry: (w, width, a, b) => widened(w, addWithCarry(w, a, b, width)[1], a),
  high: (w, width, a, b) => multiplyExtended(w, a, b, width, false)[1],
  "signed high": (w, width, a, b) => multiplyExtended(w, a, b, width, true)[1],
};

/** Undefined for scmp and ucmp, which are two comparisons. */
export function recipeOf({ name, meaning, predicate }) {
  if (predicate) return (w, width, a, b) => widened(w, compare(w, predicate, a, b, width), a);
  return RECIPES.get(meaning) ?? OTHERS[name];
}
