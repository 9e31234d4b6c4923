// The build shortens the names of members that users cannot reach. That must change nothing for them.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as built from "../../dist/index.js";
import * as builtTools from "../../dist/tools.js";
import * as source from "../../src/index.ts";
import * as sourceTools from "../../src/tools.ts";

const inputs = ["bench/kernels", "examples", "test/text/inputs"].flatMap((folder) =>
  readdirSync(folder).flatMap((name) => (/\.(ll|mlir)$/.test(name) ? [`${folder}/${name}`] : [])),
);

function outcomes({ compile, parse, print, runPasses }, { allPasses, faithful }, file) {
  const text = readFileSync(file, "utf8");
  const optimise = () => {
    const ir = parse(text, { file, faithful, allowUnregistered: true });
    runPasses(ir, "sroa,mem2reg,canonicalize,cse", { passes: allPasses });
    return print(ir);
  };
  const compiles = ["wgsl", "vulkan", "opencl"].map((target) => () => {
    const ir = parse(text, { file, keepDetails: true });
    return [compile(ir, { target, features: [] }), print(ir)];
  });
  return [optimise, ...compiles].map((run) => {
    try {
      return run();
    } catch (error) {
      return error.diagnostics ?? expect.unreachable(error);
    }
  });
}

test.for(inputs)("the built library does with %s what its source does", (file) => {
  expect(outcomes(built, builtTools, file)).toEqual(outcomes(source, sourceTools, file));
});

test("the built library has the members that its types declare", () => {
  const publicIn = (file) =>
    [...readFileSync(`dist/types/src/${file}.d.ts`, "utf8").matchAll(/^ {4}(?:readonly |get )?(\w+)[(:<]/gm)].map(
      ([, name]) => name,
    );
  const ir = built.parse("func.func private @f()");
  const samples = [
    [ir, ["ir/ir", "ir/storage", "ir/op-storage"]],
    [ir.attrs(ir.module), ["ir/dict"]],
    [new built.Build(ir), ["ir/builder", "dialects/build"]],
  ];
  for (const [object, files] of samples)
    expect(files.flatMap(publicIn).filter((name) => !(name in object))).toEqual([]);
});
