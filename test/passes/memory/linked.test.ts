// Pointers to pointers, where one variable holds both those and pointers into buffers.
import { expect } from "vitest";
import { llvmOf, RUNNERS } from "../../support/kernels.ts";
import { testWith } from "../../support/tools.ts";

const SORTED_LIST = `typedef struct Node { struct Node *next; global const int *key; } Node;
  kernel void sort(global int *out, global const int *in) {
    Node nodes[5], *head = 0;
    for (int i = 0; i < 5; i++) {
      Node **link = &head;
      while (*link && *(*link)->key < in[i]) link = &(*link)->next;
      nodes[i] = (Node){*link, in + i};
      *link = &nodes[i];
    }
    for (; head; head = head->next) *out++ = *head->key;
  }`;

testWith("clang", "webgpu").for(["0", "2"])("a private list of pointers into a buffer, at -O%s", async (optimize) => {
  const out = new Int32Array(5);
  await RUNNERS.webgpu(llvmOf(SORTED_LIST, { optimize }), [out, Int32Array.of(3, -1, 9, 4, 0)], {});
  expect([...out]).toEqual([-1, 0, 3, 4, 9]);
});
