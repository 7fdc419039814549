// The definition: one work-item for each entry of the product, which walks a row of a and a column of b.
// Every multiply-add waits for two loads from global memory.

kernel void multiply(global const float* a, global const float* b, global float* product, int n) {
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  if (column >= n || row >= n) return;

  float sum = 0.0f;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  product[row * n + column] = sum;
}
