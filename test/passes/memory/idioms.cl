// Ways in which C uses memory. Each kernel runs as one workgroup of 16, on two buffers of 256 arbitrary words.
#define KERNEL(name) kernel void name(global uint *out, global uint *in)
#define I get_global_id(0)

typedef struct __attribute__((packed)) { uchar a; ulong b; ushort c; float f; } Packed;
constant float coefficients[5] = {1.5f, -0.0f, 2.25f, 1e-3f, 7.f};
constant Packed table[3] = {{1, 0x1122334455667788, 3, 1.f}, {4, 5, 6, 2.f}, {7, 8, 9, 3.f}};

KERNEL(packed_structs) {
  Packed x = ((global Packed *)in)[I];
  x.b += table[I % 3].b;
  x.c ^= x.a;
  x.f = coefficients[I % 5];
  ((global Packed *)out)[I] = x;
}

typedef struct { global uint *from, *to; uint factor; } Job;

KERNEL(array_of_pointers) {
  Job jobs[3] = {{in, out, 1}, {in + 5, out + 16, 2}, {in + 9, out + 32, 3}};
  for (int j = 0; j < 3; j++) {
    Job job = jobs[(j + in[I] % 3) % 3];
    job.to[I] = job.from[I] * job.factor;
  }
}

typedef struct Node { struct Node *next; int value; } Node;

KERNEL(sorted_list) {
  Node nodes[4], *head = 0;
  for (int j = 0; j < 4; j++) {
    Node **link = &head;
    while (*link && (*link)->value < (int)in[I + j]) link = &(*link)->next;
    nodes[j] = (Node){*link, in[I + j]};
    *link = &nodes[j];
  }
  for (; head; head = head->next) out[I] = out[I] * 31 + head->value;
}

constant char *constant names[] = {"zero", "one", "two", "three", "four"};

KERNEL(strings) {
  constant char *from = names[in[I] % 5];
  global char *start = (global char *)out + 7 * I, *to = start;
  while ((*to++ = *from++)) {}
  out[100 + I] = to - start;
}

typedef struct { uint state[8]; uchar block[64]; ulong length; } Hash;

static void update(Hash *hash, global const uchar *data, uint size) {
  while (size) {
    uint at = hash->length & 63, taken = min(size, 64 - at);
    __builtin_memcpy(hash->block + at, data, taken);
    data += taken, size -= taken, hash->length += taken;
    if (hash->length & 63) continue;
    for (int j = 0; j < 16; j++) hash->state[j & 7] = rotate(hash->state[j & 7], 5u) ^ ((uint *)hash->block)[j];
  }
}

KERNEL(buffered_hash) {
  Hash hash = {{1, 2, 3, 4, 5, 6, 7, 8}};
  update(&hash, (global uchar *)in + I, in[I] % 100);
  update(&hash, (global uchar *)in + 3 * I, 77);
  for (int j = 0; j < 8; j++) out[8 * I + j] = hash.state[j] + hash.block[j];
}

KERNEL(small_vectors) {
  uchar4 a = ((global uchar4 *)in)[I];
  uchar3 b = vload3(I, (global uchar *)in);
  short8 c = ((global short8 *)in)[I];
  a.xyz += b.zyx;
  ((global uchar4 *)out)[I] = a;
  vstore3(b, I, (global uchar *)(out + 32));
  c[in[I] & 7] = 5;
  ((global short8 *)(out + 64))[I] = c.s76543210 > c ? c : (short8)3;
}

KERNEL(local_bytes) {
  local uchar bytes[16];
  local ushort halves[16];
  bytes[I] = in[I];
  halves[15 - I] = in[I] >> 8;
  barrier(CLK_LOCAL_MEM_FENCE);
  ((global ushort *)out)[I] = bytes[(I + 5) & 15] + halves[I];
}

KERNEL(swapped_buffers) {
  local uint first[16], second[16];
  local uint *from = first, *to = second;
  from[I] = in[I];
  for (int distance = 1; distance < 16; distance *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    to[I] = from[I] + (I >= distance ? from[I - distance] : 0);
    local uint *old = from;
    from = to, to = old;
  }
  out[I] = from[I];
}

KERNEL(overlapping_move) {
  uchar bytes[48];
  __builtin_memcpy(bytes, in + I, 48);
  __builtin_memmove(bytes + in[I] % 9, bytes + in[I + 1] % 11, in[I + 2] % 36);
  __builtin_memcpy((global uchar *)out + 49 * I, bytes, 48);
}

KERNEL(generic_pointer) {
  uint own[2] = {5, 6};
  local uint shared[32];
  uint *p = I % 3 == 0 ? (uint *)own : I % 3 == 1 ? (uint *)shared + 2 * I : (uint *)out + 2 * I;
  p[0] = in[I];
  p[1] = p[0] + 1;
  out[64 + I] = p[in[I] & 1] + own[0];
}

KERNEL(alignment_test) {
  global uchar *p = (global uchar *)in + I, *end = p + 37;
  uint sum = 0;
  for (; (size_t)p & 3; p++) sum += *p;
  for (; end - p >= 4; p += 4) sum ^= *(global uint *)p;
  while (p != end) sum += *p++;
  out[I] = sum;
}
