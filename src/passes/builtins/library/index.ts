// Every function that a program may call without defining it.

import { addressSpaceBuiltins } from "./address-spaces.ts";
import { atomicBuiltins } from "./atomics.ts";
import { anyOf, type Family, pattern, pure, table } from "./builtin.ts";
import { conversionBuiltins } from "./conversions.ts";
import { floatBuiltins, standardMath, storingSincos } from "./floats.ts";
import { groupBuiltins } from "./groups.ts";
import { integerBuiltins, relationalBuiltins } from "./integers.ts";
import { memoryBuiltins, stringFunctions } from "./memory.ts";
import { spirvBuiltins } from "./spirv.ts";
import { workItemBuiltins } from "./work-items.ts";

const openCl: Family = anyOf(
  workItemBuiltins,
  floatBuiltins,
  integerBuiltins,
  relationalBuiltins,
  conversionBuiltins,
  memoryBuiltins,
  atomicBuiltins,
  groupBuiltins,
  addressSpaceBuiltins,
);

const spirv = spirvBuiltins(openCl);

/** By the name inside a mangled one. */
export const overloadedBuiltins = anyOf(openCl, spirv);

const cMath = anyOf(table({ sincos: storingSincos }), standardMath);

/** By a name that is not mangled. */
export const plainBuiltins = anyOf(
  workItemBuiltins,
  stringFunctions,
  addressSpaceBuiltins,
  cMath,
  pattern(/^(\w+)[fl](_r|)$/, (stem, suffix) => cMath(stem + suffix)),
  pattern(/^l{0,2}abs$/, () => pure("i>i", (x) => x.abs())),
  spirv,
);
