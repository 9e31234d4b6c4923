// A little of all that C becomes in LLVM IR. It needs no headers.
typedef struct Node {
  struct Node *next;
  int value;
  unsigned low : 3, high : 9;
  union { float real; char bytes[4]; } either;
} Node;
enum Color { RED, GREEN = 5 };
typedef float Lanes __attribute__((vector_size(16)));

static const Node table[2] = {{0, 1, 2, 3, {1.0f}}, {(Node *)&table[0], 2, 0, 0, {0}}};
const char *names[] = {"a", "bc\n"};
int zeros[100], *inside = &zeros[4];
double grid[2][3] = {{1, 2, 3}, {0, 0, 0}};
long double extended = 1.5L;
__int128 wide = -5;
_Thread_local int own;
_Atomic int shared;
int (*callback)(int);
int printf(const char *, ...);

static inline int accumulate(int *restrict into, int *restrict from, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += into[i] += from[i];
  return sum;
}

int walk(Node *node, enum Color color) {
  int sum = 0;
  for (; node; node = node->next) {
    sum += node->value + node->low;
    if (__builtin_expect(sum > 100, 0)) goto done;
  }
  sum += table[color].value;
done:
  switch (color) {
  case RED: return sum;
  case GREEN: return -sum;
  default: __builtin_trap();
  }
}
int stroll(Node *, enum Color) __attribute__((alias("walk")));

int total(int count, ...) {
  __builtin_va_list rest;
  __builtin_va_start(rest, count);
  int sum = 0;
  while (count--) sum += __builtin_va_arg(rest, int);
  __builtin_va_end(rest);
  return sum;
}

float dot(const float *a, const float *b, int count) {
  float sum = 0;
#pragma unroll 4
  for (int i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

Node bump(Node node) {
  int expected = own++;
  node.value += shared++ + __c11_atomic_compare_exchange_strong(&shared, &expected, 1, 5, 5);
  return node;
}

int report(int count, int *p, int *q) {
  int scratch[count];
  for (int i = 0; i < count; i++) scratch[i] = callback(i);
  return printf("%d %s\n", scratch[count / 2], names[count]) + accumulate(p, q, count);
}

Lanes mix(Lanes a, Lanes b) { return a * b + __builtin_shufflevector(a, b, 0, 5, 2, 7); }

unsigned long bits(unsigned long x) {
  unsigned long square;
  if (__builtin_mul_overflow(x, x, &square)) __asm__ volatile("" ::: "memory");
  __builtin_assume(x > 2);
  return __builtin_clzl(x) + __builtin_bswap64(square) + (x << 7 | x >> 57);
}
