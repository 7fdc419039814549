// Copies from global to local memory that run while a group of GROUP work-items computes. Local memory has
// STAGES stages, which take the steps in turn, and on Hopper each has an `arrivals` word. All work-items call
// everything. Copies are whole multiples of GROUP.

#if NVIDIA_CAPABILITY == 90

// Hopper's copy engine takes a whole run from one work-item, and gets more out of the cache than loads do.

#define DECLARE_ARRIVALS(name) local ulong name[STAGES]

INLINE void open_stages(local ulong* arrivals) {
  if (get_local_id(0) == 0) {
    UNROLL for (int stage = 0; stage < STAGES; ++stage) {
      __asm__ volatile("mbarrier.init.shared.b64 [%0], 1;" : : "l"(arrivals + stage) : "memory");
    }
    __asm__ volatile("fence.proxy.async;" : : : "memory");
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void announce_step(local ulong* arrivals, uint step, int count) {
  if (get_local_id(0) != 0) return;
  __asm__ volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"
                   :
                   : "l"(arrivals + step % STAGES), "r"(16 * count)
                   : "memory");
}

INLINE void start_copy(local ulong* arrivals, uint step, local uint4* to, global const uint4* from, int count) {
  if (get_local_id(0) != 0) return;
  __asm__ volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                   :
                   : "l"(to), "l"(from), "r"(16 * count), "l"(arrivals + step % STAGES)
                   : "memory");
}

INLINE void close_step(void) {}

INLINE void await_step(local ulong* arrivals, uint step) {
  __asm__ volatile("{ .reg .pred done; again: mbarrier.try_wait.parity.shared.b64 done, [%0], %1; @!done bra again; }"
                   :
                   : "l"(arrivals + step % STAGES), "r"(step / STAGES % 2)
                   : "memory");
}

#else

// The stages alone can fill a local memory of 32 KiB.
#define DECLARE_ARRIVALS(name) local ulong* const name = 0

INLINE void open_stages(local ulong* arrivals) {}
INLINE void announce_step(local ulong* arrivals, uint step, int count) {}

INLINE void start_copy(local ulong* arrivals, uint step, local uint4* to, global const uint4* from, int count) {
  to += get_local_id(0);
  from += get_local_id(0);
  UNROLL for (int i = 0; i < count; i += GROUP) {
#if NVIDIA_CAPABILITY >= 80
    // The bytes pass through no register.
    __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;" : : "l"(to + i), "l"(from + i) : "memory");
#else
    to[i] = from[i];
#endif
  }
}

// Steps are counted here, so even those past the last are closed.
INLINE void close_step(void) {
#if NVIDIA_CAPABILITY >= 80
  __asm__ volatile("cp.async.commit_group;" : : : "memory");
#endif
}

INLINE void await_step(local ulong* arrivals, uint step) {
#if NVIDIA_CAPABILITY >= 80
  __asm__ volatile("cp.async.wait_group %0;" : : "n"(STAGES - 1) : "memory");
#endif
  barrier(CLK_LOCAL_MEM_FENCE);
}

#endif
