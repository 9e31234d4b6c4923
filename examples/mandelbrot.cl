// Counts the steps after which each point leaves the Mandelbrot set. Past a zoom of about 100,000 this needs f64, which
// narrowc computes in integers where the device has none, with the same roundings.
//
//   narrowc run examples/mandelbrot.ll --global 8,4 --arg 'u32[32]' \
//     --arg f64:-0.743643887037151 --arg f64:0.131825904205330 --arg f64:1e-9 --arg u32:2000

kernel void mandelbrot(global uint *steps, double left, double top, double pixel, uint limit) {
  uint column = get_global_id(0), row = get_global_id(1);
  double cx = left + pixel * column, cy = top - pixel * row;
  double x = 0, y = 0;
  uint step = 0;
  for (; step < limit && x * x + y * y <= 4; step++) {
    double next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  steps[row * get_global_size(0) + column] = step;
}
