// Launches: barriers, races, sub-groups and lowered memories.
import { expect, test } from "vitest";
import { launch, local, printed, scalar } from "../support/interpret.ts";

/** The body starts on line 2. `%own` is the invocation's word of `%shared`, and `%result` its word of `%out`. */
const kernel = (body) => `func.func @k(%out: !llvm.ptr<1>, %shared: !llvm.ptr<3>) attributes {gpu.kernel} { \
%id = nc.work_item global_id 0 : i32 %lid = nc.work_item local_id 0 : i32 %one = arith.constant 1 : i32 \
%own = llvm.getelementptr %shared[%lid] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32 %other = arith.xori %lid, %one : i32 \
%neighbour = llvm.getelementptr %shared[%other] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32 \
%result = llvm.getelementptr %out[%id] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32 %odd = arith.trunci %id : i32 to i1
${body}
return }`;

function run(body, options = {}) {
  const out = new Uint32Array(8);
  launch(kernel(body), [out, local(16)], { global: 8, local: 4, ...options });
  return [...out];
}

const exchange = (barrier) => `llvm.store %id, %own : i32, !llvm.ptr<3>
${barrier}
%x = llvm.load %neighbour : !llvm.ptr<3> -> i32
llvm.store %x, %result : i32, !llvm.ptr<1>`;

test("a barrier orders the memory that it names, for those that it joins", () => {
  const swapped = [1, 0, 3, 2, 5, 4, 7, 6];
  expect(run(exchange("nc.barrier workgroup"))).toEqual(swapped);
  expect(run(exchange("nc.barrier workgroup {subgroup}"), { subgroupSize: 2 })).toEqual(swapped);
  for (const [barrier, subgroupSize] of [[""], ["nc.barrier storage"], ["nc.barrier workgroup {subgroup}", 1]])
    expect(() => run(exchange(barrier), { subgroupSize })).toThrow(
      /data race.*parameter 1.*note: invocation \d \w+ it here/s,
    );
});

test("no barrier orders workgroups", () => {
  const body = `%first = arith.cmpi ult, %lid, %one : i32
    scf.if %first { llvm.store %id, %out : i32, !llvm.ptr<1> }
    nc.barrier storage`;
  expect(() => run(body)).toThrow(/:3:.*data race: this writes byte 0 .* invocation 0 wrote.*\(in invocation 4\)/);
  expect(run(body, { allowRaces: true })[0]).toBe(4);
});

test("atomics, neighbouring bytes and equal writes do not race", () => {
  expect(run("%x = llvm.atomicrmw add %out, %id monotonic : !llvm.ptr<1>, i32")[0]).toBe(28);
  expect(run("llvm.store %one, %out : i32, !llvm.ptr<1>")[0]).toBe(1);
  const bytes = `%p = llvm.getelementptr %out[%id] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i8
    %byte = arith.trunci %id : i32 to i8
    llvm.store %byte, %p : i8, !llvm.ptr<1>`;
  expect(run(bytes)[1]).toBe(0x07060504);
});

test("an atomic races with a plain access, unless it acquires", () => {
  const body = (order) => `%x = llvm.atomicrmw add %out, %one ${order} : !llvm.ptr<1>, i32
    %y = llvm.load %out : !llvm.ptr<1> -> i32`;
  expect(() => run(body("monotonic"))).toThrow("data race");
  expect(run(body("acq_rel"))[0]).toBe(8);
});

test("a volatile load may watch a word that atomics change, but not one that stores do", () => {
  const watching = (write) => `%y = llvm.load volatile %out : !llvm.ptr<1> -> i32\n${write}`;
  expect(run(watching("%x = llvm.atomicrmw add %out, %one monotonic : !llvm.ptr<1>, i32"))[0]).toBe(8);
  expect(() => run(watching("llvm.store volatile %id, %out : i32, !llvm.ptr<1>"))).toThrow("data race");
});

test("reports divergent barriers", () => {
  expect(() => run("scf.if %odd { nc.barrier workgroup }")).toThrow(
    /:2:.*divergent barrier.*invocation 0 has returned/,
  );
  expect(() => run("scf.if %odd { nc.barrier workgroup }\nelse { nc.barrier workgroup }")).toThrow(
    /:3:.*waits at another.*:2:/s,
  );
  expect(() => run("%x = nc.uniform %id : i32")).toThrow("disagrees");
});

test.for([
  ["nc.subgroup add %id : i32", [3, 3, 3, 3, 15, 15, 15, 7]],
  ["nc.subgroup exclusive_add %id : i32", [0, 0, 1, 0, 0, 4, 9, 0]],
  ["nc.subgroup umax %id : i32", [2, 2, 2, 3, 6, 6, 6, 7]],
  ["gpu.subgroup_reduce add %id cluster(size = 2) : (i32) -> i32", [1, 1, 2, 3, 9, 9, 6, 7]],
])("%s", ([op, expected]) => {
  expect(run(`%x = ${op}\nllvm.store %x, %result : i32, !llvm.ptr<1>`, { subgroupSize: 3 })).toEqual(expected);
});

test("host code launches a gpu.func with workgroup memory", () => {
  const text = `module attributes {gpu.container_module} {
    gpu.module @kernels {
      gpu.func @reverse(%out: memref<4xindex>) workgroup(%tile: memref<4xindex, #gpu.address_space<workgroup>>) kernel {
        %i = gpu.thread_id x
        memref.store %i, %tile[%i] : memref<4xindex, #gpu.address_space<workgroup>>
        gpu.barrier
        %last = arith.constant 3 : index
        %j = arith.subi %last, %i : index
        %x = memref.load %tile[%j] : memref<4xindex, #gpu.address_space<workgroup>>
        memref.store %x, %out[%i] : memref<4xindex>
        gpu.printf "%d ", %x : index
        gpu.return
      }
    }
    func.func @main() {
      %0 = arith.constant 0 : index
      %1 = arith.constant 1 : index
      %4 = arith.constant 4 : index
      %m = memref.alloc() : memref<4xindex>
      gpu.launch_func @kernels::@reverse blocks in (%1, %1, %1) threads in (%4, %1, %1) args(%m : memref<4xindex>)
      %v = vector.load %m[%0] : memref<4xindex>, vector<4xindex>
      vector.print %v : vector<4xindex>
      return
    }
  }`;
  expect(printed(text)).toBe("3 2 1 0 ( 3, 2, 1, 0 )\n");
});

test("a lowered kernel takes the same arguments as its source", () => {
  const text = `nc.memory storage @out : i32 {owner = "k", parameter = 0 : i32, binding = 0 : i32, written}
    nc.memory uniform @n : i32 {owner = "k", parameter = 1 : i32, binding = 1 : i32, offset = 0 : i32, length = 1 : i32}
    nc.memory workgroup @tile : i32 {owner = "k", parameter = 2 : i32, constant_id = 3 : i32}
    nc.memory constant @table : i32 {length = 2 : i32, initial = dense<[10, 20]> : tensor<2xi32>}
    func.func @k() attributes {gpu.kernel} {
      %id = nc.work_item global_id 0 : i32
      %zero = arith.constant 0 : i32
      %n = nc.load @n[%zero] : i32
      nc.store %n, @tile[%id] : i32
      %entry = nc.load @table[%id] : i32
      %old = nc.atomic add @tile[%id], %entry
      %sum = nc.load @tile[%id] : i32
      nc.store %sum, @out[%id] : i32
      return
    }`;
  const out = new Uint8Array(5);
  launch(text, [out, scalar(Uint8Array.of(3)), local(8)], { global: 2, local: 2 });
  expect([...out]).toEqual([13, 0, 0, 0, 23]);
});
