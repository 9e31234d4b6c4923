struct Parameters { width: i32, height: i32 }
@group(0) @binding(0) var<storage, read> grid: array<f32>;
@group(0) @binding(1) var<storage, read_write> out: array<f32>;
@group(0) @binding(2) var<uniform> p: Parameters;

fn cell(x: i32, y: i32) -> f32 {
  return grid[clamp(y, 0, p.height - 1) * p.width + clamp(x, 0, p.width - 1)];
}

@compute @workgroup_size(8, 8)
fn stencil(@builtin(global_invocation_id) id: vec3u) {
  let x = i32(id.x);
  let y = i32(id.y);
  if x >= p.width || y >= p.height {
    return;
  }
  let around = cell(x - 1, y) + cell(x + 1, y) + cell(x, y - 1) + cell(x, y + 1);
  out[y * p.width + x] = 0.5 * cell(x, y) + 0.125 * around;
}
