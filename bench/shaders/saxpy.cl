__attribute__((reqd_work_group_size(64, 1, 1)))
__kernel void saxpy(__global const float *x, __global float *y, uint n, float a) {
  size_t i = get_global_id(0);
  if (i < n)
    y[i] = a * x[i] + y[i];
}
