import { expect, test } from "vitest";
import { parse } from "../../src/api/parse.ts";
import { addf } from "../../src/dialects/arith/index.ts";
import { unitAttr } from "../../src/ir/attributes.ts";
import { i64 } from "../../src/ir/types.ts";
import { verify } from "../../src/ir/verify.ts";

// The verifier remembers the shapes that passed, so each kind of edit must make it look again.
test.each([
  ["an operand", (ir, op, wide) => ir.setOperand(op, 0, wide)],
  ["all operands", (ir, op, wide) => ir.setOperands(op, [wide])],
  ["a result's type", (ir, op) => ir.setType(ir.result(op), i64)],
  ["an operand's type", (ir, op) => ir.setType(ir.operand(op, 0), i64)],
  ["the definition", (ir, op) => ir.setDef(op, addf)],
  ["an attribute", (ir, op) => ir.setAttr(op, "overflowFlags", unitAttr)],
])("sees a change of %s in an op that has passed before", (_, edit) => {
  const ir = parse('func.func @f(%wide: i64) {\n%x = "t.x"() : () -> i32\n%y = arith.addi %x, %x : i32\nreturn\n}', {
    allowUnregistered: true,
  });
  const entry = ir.body(ir.firstOp(ir.body(ir.module)));
  edit(ir, ir.ops(entry)[1], ir.args(entry)[0]);
  expect(() => verify(ir)).toThrow(/:3:6: error: 'arith.add[if]' op/);
});

test.each([
  ["a new argument", (ir, entry) => ir.addArg(entry, i64)],
  ["a dropped argument", (ir, entry) => ir.setArgs(entry, [])],
  ["an argument's type", (ir, entry) => ir.setType(ir.args(entry)[0], i64)],
  ["a new entry block", (ir, entry) => ir.insertBlock(ir.nextBlock(entry), ir.regionOf(entry), entry)],
  ["a lost entry block", (ir, entry) => ir.eraseBlock(entry)],
])("sees %s in a function that has passed before", (_, edit) => {
  const ir = parse("func.func @f(%a: i32) {\nreturn\n^dead:\nreturn\n}");
  edit(ir, ir.body(ir.firstOp(ir.body(ir.module))));
  expect(() => verify(ir)).toThrow(/:1:1: error: 'func.func' op .*entry block/);
});

test("a walk by shapes enters each of two functions that are alike", () => {
  const twin = (name, op) => `func.func @${name}(%a: i32) {\n %b = arith.${op} %a, %a : i32\n return\n}`;
  const ir = parse(`${twin("f", "addi")}\n${twin("g", "muli")}`);
  const met = [];
  ir.walkShapes(ir.module, (op) => met.push(ir.def(op).name) > 0);
  expect(met).toEqual(["func.func", "arith.addi", "func.return", "func.func", "arith.muli"]);
});
