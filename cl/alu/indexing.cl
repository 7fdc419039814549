// Four ways for a work-item to find its place. With LINEAR_INDEX the launch has one dimension, which is unpacked by
// divide and modulo. With FLOAT_COORDINATES the arithmetic is in floats, which hold every index up to 2^24.
#if FLOAT_COORDINATES
typedef float Coordinate;
#else
typedef int Coordinate;
#endif

typedef struct {
  Coordinate column;
  Coordinate row;
} Place;

// A work-item that only pads its group gets a place outside the grid.
static inline Place find_place(Coordinate columns) {
#if !LINEAR_INDEX
  return (Place){(int)get_global_id(0), (int)get_global_id(1)};
#elif !FLOAT_COORDINATES
  const uint index = get_global_id(0);
  return (Place){index % columns, index / columns};
#else
  const float index = (int)get_global_id(0);
  // A quotient may be 2.5 ULP off, so the nearest row is taken, which is the right one or the next.
  const float row = rint(index / columns);
  const float column = index - row * columns;
  return column < 0.0f ? (Place){column + columns, row - 1.0f} : (Place){column, row};
#endif
}
