static float cell(__global const float *grid, int x, int y, int width, int height) {
  return grid[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}

__attribute__((reqd_work_group_size(8, 8, 1)))
__kernel void stencil(__global const float *in, __global float *out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height)
    return;
  float around = cell(in, x - 1, y, width, height) + cell(in, x + 1, y, width, height) +
                 cell(in, x, y - 1, width, height) + cell(in, x, y + 1, width, height);
  out[y * width + x] = 0.5f * cell(in, x, y, width, height) + 0.125f * around;
}
