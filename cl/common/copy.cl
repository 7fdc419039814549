// The speed limit of any kernel that reads and writes each byte once: 16 bytes a work-item, and no
// arithmetic.
kernel void copy(global const uint4* from, global uint4* to, int count) {
  const int index = get_global_id(0);
  if (index < count) to[index] = from[index];
}
