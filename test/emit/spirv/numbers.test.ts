import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as numbers from "../../../src/emit/spirv/numbers.ts";
import { INTRINSICS } from "../../../src/target/intrinsics.ts";

/** From Debian's spirv-headers. */
const FOLDER = "/usr/include/spirv/unified1";
const grammar = (name) => JSON.parse(readFileSync(`${FOLDER}/${name}.grammar.json`, "utf8"));
const opcodes = ({ instructions }) => instructions.map(({ opname, opcode }) => [opname.replace(/^Op/, ""), opcode]);

test.skipIf(!existsSync(FOLDER) && !process.env.CI)("every number is the one in Khronos's grammar", () => {
  const core = grammar("spirv.core");
  const official = {
    ...Object.fromEntries(
      core.operand_kinds.map(({ kind, enumerants = [] }) => [
        kind,
        enumerants.map(({ enumerant, value }) => [enumerant, Number(value)]),
      ]),
    ),
    Opcode: opcodes(core),
    Glsl: opcodes(grammar("extinst.glsl.std.450")),
    OpenClStd: opcodes(grammar("extinst.opencl.std.100")),
  };
  const { MAGIC_NUMBER, ...enumerations } = numbers;
  expect(MAGIC_NUMBER).toBe(Number(core.magic_number));
  for (const [kind, members] of Object.entries(enumerations)) {
    const ours = Object.entries(members).filter(([, value]) => typeof value === "number");
    expect(Object.fromEntries(official[kind]), kind).toMatchObject(Object.fromEntries(ours));
  }
});

test("every library function of a target has a number", () => {
  for (const { vulkan, opencl } of Object.values(INTRINSICS)) {
    if (vulkan) expect(numbers.Glsl).toHaveProperty(vulkan);
    if (opencl) expect(numbers.OpenClStd).toHaveProperty(opencl);
  }
});
