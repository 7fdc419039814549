// Checks that memory still holds the pattern that was last written, and writes the next. Every word depends on
// its address, so crossed address lines show as well as flipped bits.

uint4 pattern(uint vector, uint key) {
  uint4 bits = (4 * vector + (uint4)(0, 1, 2, 3)) * 0x9E3779B1u + key;
  bits = (bits ^ bits >> 16) * 0x85EBCA6Bu;
  return bits ^ bits >> 13;
}

// findings[0] counts the launches that reached the end, [1] the wrong vectors, and [2] is one's place.
kernel void rewrite(global uint4* memory, int vectors, int is_filled, uint old_key, uint new_key,
                    global uint* findings) {
  const int vector = get_global_id(0);
  if (vector >= vectors) return;
  if (vector == vectors - 1) atomic_inc(&findings[0]);
  if (is_filled && any(memory[vector] != pattern(vector, old_key)) && atomic_inc(&findings[1]) == 0) {
    findings[2] = vector;
  }
  memory[vector] = pattern(vector, new_key);
}
