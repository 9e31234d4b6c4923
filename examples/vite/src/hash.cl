#include "mix.h"

kernel void hash(global ulong *values, ulong seed) {
  size_t i = get_global_id(0);
  values[i] = mix64(values[i] + seed);
}
