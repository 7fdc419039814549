// The first kernel of every course: one work-item adds one pair of floats.
kernel void add(global const float* a, global const float* b, global float* sum, int count) {
  const int index = get_global_id(0);
  if (index < count) sum[index] = a[index] + b[index];
}
