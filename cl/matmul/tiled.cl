// A work-group copies a square tile of each factor into local memory, one entry an item, and all its items
// then read those. With SIDE = 16, global memory sees a sixteenth of the plain kernel's loads.
// glsl/matmul/tiled.comp is the same program, line for line.

kernel __attribute__((reqd_work_group_size(SIDE, SIDE, 1))) void multiply(
    global const float* a, global const float* b, global float* product, int n) {
  local float a_tile[SIDE][SIDE];
  local float b_tile[SIDE][SIDE];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int column = get_global_id(0);
  const int row = get_global_id(1);

  float sum = 0.0f;
  for (int first = 0; first < n; first += SIDE) {
    a_tile[y][x] = row < n && first + x < n ? a[row * n + first + x] : 0.0f;
    b_tile[y][x] = column < n && first + y < n ? b[(first + y) * n + column] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < SIDE; ++k) sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (column < n && row < n) product[row * n + column] = sum;
}
