import { expect, test } from "vitest";
import * as ops from "../../src/api/ops.ts";
import { OpDef } from "../../src/ir/op-def.ts";

const namesIn = (exports) =>
  Object.fromEntries(
    Object.entries(exports).flatMap(([name, def]) => (def instanceof OpDef ? [[name, def.name]] : [])),
  );

test.for(Object.entries(ops))("the ops of %s have the names that their type gives", async ([dialect, derived]) => {
  expect(namesIn(derived)).toEqual(namesIn(await import(`../../src/dialects/${dialect}/index.ts`)));
});
