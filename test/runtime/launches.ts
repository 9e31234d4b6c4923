// What the Vulkan and OpenCL runtimes must both do.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { local, scalar } from "../support/interpret.ts";
import { runSpirv } from "../support/spirv.ts";
import { attempt, narrowc, scratch, testWith } from "../support/tools.ts";

const buffer = (name) => `ptr addrspace(1) %${name}`;
export const kernel = (parameters, body = "", notes = "") =>
  `define spir_kernel void @k(${parameters.join(", ")}) ${notes} {\n${body}\nret void\n}`;

export function runCommand(target, env, source = kernel([])) {
  const file = join(scratch(), "kernel.ll");
  writeFileSync(file, source);
  return attempt(narrowc("run", file, "--on", target), undefined, env);
}

export function testLaunches(target) {
  const onDriver = testWith(target, "spirv-val");

  onDriver("buffers may be empty, or end inside a word", async () => {
    const backing = Uint8Array.of(9, 1, 2, 3, 4, 5, 9);
    const body = `%last = getelementptr i8, ${buffer("odd")}, i32 4\nstore i8 %x, ${buffer("last")}`;
    const args = [new Uint8Array(0), backing.subarray(1, 6), local(0), scalar(Uint8Array.of(77))];
    await runSpirv(target, kernel([buffer("empty"), buffer("odd"), "ptr addrspace(3) %none", "i8 %x"], body), args);
    expect([...backing]).toEqual([9, 1, 2, 3, 4, 77, 9]);
  });

  onDriver("one array that is passed twice is one buffer", async () => {
    const bytes = new Uint8Array(8);
    const body = `store i32 5, ${buffer("a")}\n%x = load i32, ${buffer("b")}
      %next = getelementptr i32, ${buffer("b")}, i32 1\nstore i32 %x, ${buffer("next")}`;
    const twice = { kind: "buffer", bytes };
    await runSpirv(target, kernel([buffer("a"), buffer("b")], body), [twice, twice]);
    expect([...new Uint32Array(bytes.buffer)]).toEqual([5, 5]);
  });

  onDriver("many buffers", async () => {
    const buffers = Array.from({ length: 24 }, () => new Uint32Array(1));
    const names = buffers.map((_, i) => buffer(`b${i}`));
    await runSpirv(target, kernel(names, names.map((name, i) => `store i32 ${i}, ${name}`).join("\n")), buffers);
    expect(buffers.map(([word]) => word)).toEqual([...buffers.keys()]);
  });

  onDriver("a launch of nothing changes nothing", async () => {
    const out = new Uint32Array(1);
    await runSpirv(target, kernel([buffer("p")], `store i32 1, ${buffer("p")}`), [out], { global: 0 });
    expect(out[0]).toBe(0);
  });

  onDriver("a launch is checked before the driver sees it", async () => {
    const refusal = (...launch) => expect(runSpirv(target, ...launch)).rejects;
    await refusal(kernel([]), [], { global: [1024, 64], local: [1024, 64] }).toThrow(
      /needs \d+ invocations .* but the device allows/,
    );
    await refusal(kernel(["ptr addrspace(3) %p"]), [local(2 ** 30)]).toThrow(
      /bytes of local memory, but the device allows/,
    );
    await refusal(kernel([]), [], { global: 3, local: 2 }).toThrow("is not a multiple of the local size");
    await refusal(kernel([buffer("p")]), [local(4)]).toThrow("kernel 'k' takes (buffer), but got (local)");
    await refusal(kernel([], "", "!reqd_work_group_size !{i32 2, i32 1, i32 1}"), []).toThrow(
      "needs the local size 2,1,1",
    );
  });

  onDriver("without a driver, the error says how to get one", () => {
    const nowhere = scratch();
    const { status, stderr } = runCommand(target, {
      VK_ICD_FILENAMES: join(nowhere, "none.json"),
      OCL_ICD_VENDORS: nowhere,
    });
    expect(status).toBe(1);
    expect(stderr).toMatch(
      target === "vulkan" ? /vkCreateInstance failed.*VK_ICD_FILENAMES/ : /no device.*OCL_ICD_VENDORS/,
    );
  });
}
