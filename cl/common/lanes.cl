// Lets one text serve a GPU, where LANES is 1, and a CPU, whose drivers seldom vectorise a kernel with a loop or a
// sine across work-items. There a work-item takes LANES neighbours of a row, one in each lane of its vectors.
#define JOINED(name, number) name##number
#define NUMBERED(name, number) JOINED(name, number)
#if LANES == 1
#define WITH_LANES(name) name
#else
#define WITH_LANES(name) NUMBERED(name, LANES)
#endif

typedef WITH_LANES(float) Real;

// A vector whose lanes can be indexed.
#define LANES_OF(type)    \
  union {                 \
    WITH_LANES(type) all; \
    type lane[LANES];     \
  }
typedef LANES_OF(float) Lanes;

#define FOR_EACH_LANE(count) for (int lane = 0; lane < LANES && lane < (count); ++lane)

// first, first + 1, and so on.
static inline Real counting_from(float first) {
  Lanes numbers;
  FOR_EACH_LANE(LANES) numbers.lane[lane] = lane;
  return LANES == 1 ? first : first + numbers.all;
}
