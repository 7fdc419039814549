// What the kernels that walk along z share.
//
// Large volumes are worth a build of their own: WIDTH and HEIGHT then turn address arithmetic into constants.
#include "volume/voxel.cl"

#ifndef WIDTH
#define WIDTH width
#define HEIGHT height
#endif

// Neighbours 2n and 2n + 1 have two terms in common. Adding those first lets the compiler do it once.
#define ADD_THREE(first, second, third, index) \
  ((index) % 2 == 0 ? (first) + ((second) + (third)) : ((first) + (second)) + (third))

// Unlike the global id, this is visibly the same across a work-group, so a GPU keeps what follows from it in
// scalar registers.
INLINE int group_origin(int dimension) { return get_global_id(dimension) - get_local_id(dimension); }

typedef struct {
  int start;
  int step;
  int count;
} Walk;

// Dimension 1 counts walks, one to a work-group: `long_walks` of `long_slices` slices, and then short ones.
// They go up and down in turn, so two of them reach the planes they share at about the same time, and the
// second finds those in the cache.
INLINE Walk choose_walk(int long_walks, int long_slices, int short_slices, int depth) {
  const int index = group_origin(1);
  const int first = min(index, long_walks) * long_slices + max(index - long_walks, 0) * short_slices;
  const int count = min(index < long_walks ? long_slices : short_slices, depth - first);
  const bool up = index % 2 == 0;
  return (Walk){.start = up ? first : first + count - 1, .step = up ? 1 : -1, .count = count};
}

// Asks for a voxel of plane z that will be read soon, without holding a register while it comes.
INLINE void request(global const Voxel* in_first_plane, int z, int area, int depth) {
  global const Voxel* voxel = in_first_plane + (long)clamp(z, 0, depth - 1) * area;
#if NVIDIA_CAPABILITY
  __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(voxel));
#else
  prefetch(voxel, 1);
#endif
}
