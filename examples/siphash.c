// SipHash-2-4 of one 64-bit word, as a plain C function for your own shaders to call.
//
//   narrowc compile examples/siphash.ll --target wgsl --export siphash
#include <stdint.h>

typedef struct {
  uint64_t v0, v1, v2, v3;
} State;

static uint64_t rotate(uint64_t x, int by) { return x << by | x >> (64 - by); }

static void mix(State *s, int rounds) {
  for (int round = 0; round < rounds; round++) {
    s->v0 += s->v1;
    s->v2 += s->v3;
    s->v1 = rotate(s->v1, 13) ^ s->v0;
    s->v3 = rotate(s->v3, 16) ^ s->v2;
    s->v0 = rotate(s->v0, 32) + s->v3;
    s->v2 += s->v1;
    s->v1 = rotate(s->v1, 17) ^ s->v2;
    s->v3 = rotate(s->v3, 21) ^ s->v0;
    s->v2 = rotate(s->v2, 32);
  }
}

static void absorb(State *s, uint64_t word) {
  s->v3 ^= word;
  mix(s, 2);
  s->v0 ^= word;
}

uint64_t siphash(uint64_t key0, uint64_t key1, uint64_t message) {
  State s = {key0 ^ 0x736f6d6570736575, key1 ^ 0x646f72616e646f6d, key0 ^ 0x6c7967656e657261, key1 ^ 0x7465646279746573};
  absorb(&s, message);
  absorb(&s, (uint64_t)sizeof message << 56);
  s.v2 ^= 0xff;
  mix(&s, 4);
  return s.v0 ^ s.v1 ^ s.v2 ^ s.v3;
}
