@group(0) @binding(0) var<storage, read_write> values: array<vec2u>;
@group(0) @binding(1) var<uniform> rounds: u32;

fn add(a: vec2u, b: vec2u) -> vec2u {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

fn multiply(a: vec2u, b: vec2u) -> vec2u {
  let first = (a.x >> 16) * (b.x & 0xffff) + (((a.x & 0xffff) * (b.x & 0xffff)) >> 16);
  let second = (a.x & 0xffff) * (b.x >> 16) + (first & 0xffff);
  let high = (a.x >> 16) * (b.x >> 16) + (first >> 16) + (second >> 16);
  return vec2u(a.x * b.x, high + a.x * b.y + a.y * b.x);
}

fn fold(z: vec2u, shift: u32) -> vec2u {
  return z ^ vec2u((z.x >> shift) | (z.y << (32 - shift)), z.y >> shift);
}

@compute @workgroup_size(64)
fn hash(@builtin(global_invocation_id) id: vec3u) {
  var z = values[id.x];
  let count = rounds;
  for (var i = 0u; i < count; i++) {
    z = add(z, vec2u(0x7f4a7c15, 0x9e3779b9));
    z = multiply(fold(z, 30), vec2u(0x1ce4e5b9, 0xbf58476d));
    z = multiply(fold(z, 27), vec2u(0x133111eb, 0x94d049bb));
    z = fold(z, 31);
  }
  values[id.x] = z;
}
