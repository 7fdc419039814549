// Checks that memory still holds the pattern that was last written, and writes the next.
#include "stress/pattern.cl"

// findings[0] counts the launches that reached the end, and [1] the wrong vectors. [2] is one's place, [3] a
// wrong word of it, and [4] what that word should be.
kernel void rewrite(global uint4* memory, int vectors, int is_filled, uint old_key, uint new_key,
                    global uint* findings) {
  const int vector = get_global_id(0);
  if (vector >= vectors) return;
  if (vector == vectors - 1) atomic_inc(&findings[0]);
  const uint4 expected = pattern(vector, old_key);
  const uint4 held = is_filled ? memory[vector] : expected;
  if (any(held != expected) && atomic_inc(&findings[1]) == 0) {
    const uint4 word = held.x != expected.x ? 0 : held.y != expected.y ? 1 : held.z != expected.z ? 2 : 3;
    findings[2] = vector;
    findings[3] = shuffle(held, word).x;
    findings[4] = shuffle(expected, word).x;
  }
  memory[vector] = pattern(vector, new_key);
}
