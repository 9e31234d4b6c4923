// Replaces each 64-bit value with its SplitMix64 hash. WebGPU has no 64-bit integers, so narrowc builds them from 32-bit ones.
//
//   narrowc run examples/hash.ll --global 4 --arg 'u64[]:1,2,3,4'

kernel void hash(global ulong *values) {
  size_t i = get_global_id(0);
  ulong x = values[i] + 0x9e3779b97f4a7c15UL;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9UL;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebUL;
  values[i] = x ^ (x >> 31);
}
