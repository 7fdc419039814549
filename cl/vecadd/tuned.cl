// One work-item adds four pairs, with two 16-byte loads. Memory answers late, so its rate is set by the bytes that
// are in flight, and a GPU that is full of these work-items has four times as many as with the plain kernel.
// With `restrict`, NVIDIA would read through its cache for constant data, which is slower for a stream.
kernel void add(global const float* a, global const float* b, global float* sum, int count) {
  const int index = get_global_id(0);
  if (index < count / 4) {
    ((global float4*)sum)[index] = ((global const float4*)a)[index] + ((global const float4*)b)[index];
  } else if (index == count / 4) {
#pragma unroll 1
    for (int left = 4 * index; left < count; ++left) sum[left] = a[left] + b[left];
  }
}
