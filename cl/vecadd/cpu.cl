// For CPU devices: one work-item streams through RUN floats, a cache line at a time. An ordinary store first reads
// the line that it replaces, which is a quarter of all the traffic, so with PAST_CACHE the stores go straight to
// memory.

static inline void store_line(float16 line, global float16* place) {
#if PAST_CACHE && defined(__x86_64__)
  __builtin_nontemporal_store(line, place);
#else
  *place = line;
#endif
}

kernel void add(global const float* restrict a, global const float* restrict b, global float* restrict sum,
                int count) {
  const long first = get_global_id(0) * (long)RUN;
  if (first >= count) return;
  const int end = min(first + RUN, (long)count);
  for (int line = first / 16; line < end / 16; ++line)
    store_line(((global const float16*)a)[line] + ((global const float16*)b)[line], (global float16*)sum + line);
  for (int left = end / 16 * 16; left < end; ++left) sum[left] = a[left] + b[left];
}
