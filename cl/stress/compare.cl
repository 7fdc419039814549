// Holds an output against an earlier pass, bit for bit, and poisons it for the next step in the same sweep.

// The fields of Findings in app/stress/scene_load.cpp.
enum { kRuns, kWrongWords, kRow, kWord, kActual, kExpected, kFields };

// The part that is compared has `rows` rows of `length` words, which start `pitch` words apart from `start`.
kernel void compare(global uint* restrict actual, global const uint* restrict expected, uint start, uint pitch,
                    int length, int rows, global uint* findings, int slot) {
  const int first = 4 * get_global_id(0);
  const int row = get_global_id(1);
  if (first >= length || row >= rows) return;
  findings += slot * kFields;
  // The host counts these, so that a comparison that never ran cannot pass.
  if (row == rows - 1 && first + 4 >= length) atomic_inc(&findings[kRuns]);

  const size_t place = start + (size_t)row * pitch + first;
  const int count = min(length - first, 4);
  if (count == 4 && all(vload4(0, actual + place) == vload4(0, expected + place))) {
    vstore4((uint4)0xFFFFFFFF, 0, actual + place);
    return;
  }
  for (int i = 0; i < count; ++i) {
    if (actual[place + i] != expected[place + i] && atomic_inc(&findings[kWrongWords]) == 0) {
      findings[kRow] = row;
      findings[kWord] = first + i;
      findings[kActual] = actual[place + i];
      findings[kExpected] = expected[place + i];
    }
    actual[place + i] = 0xFFFFFFFF;
  }
}
