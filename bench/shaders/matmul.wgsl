const TILE = 8u;
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;
@group(0) @binding(3) var<uniform> n: u32;
var<workgroup> a_tile: array<array<f32, TILE>, TILE>;
var<workgroup> b_tile: array<array<f32, TILE>, TILE>;

@compute @workgroup_size(TILE, TILE)
fn matmul(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) own: vec3u) {
  var sum = 0.0;
  let tiles = n / TILE;
  for (var tile = 0u; tile < tiles; tile++) {
    a_tile[own.y][own.x] = a[id.y * n + tile * TILE + own.x];
    b_tile[own.y][own.x] = b[(tile * TILE + own.y) * n + id.x];
    workgroupBarrier();
    for (var k = 0u; k < TILE; k++) {
      sum += a_tile[own.y][k] * b_tile[k][own.x];
    }
    workgroupBarrier();
  }
  c[id.y * n + id.x] = sum;
}
