__attribute__((reqd_work_group_size(64, 1, 1)))
__kernel void hash(__global ulong *values, uint rounds) {
  ulong z = values[get_global_id(0)];
  for (uint round = 0; round < rounds; round++) {
    z += 0x9e3779b97f4a7c15UL;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9UL;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebUL;
    z ^= z >> 31;
  }
  values[get_global_id(0)] = z;
}
