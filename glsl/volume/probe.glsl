// How a ray samples the volume. A probe is a sample in whatever units are the cheapest to get.
#include "volume/ray.glsl"
#include "volume/values.glsl"

#if EXACT
// OpenGL sets no precision for filtering, and a ray's dozens of samples can grow an error of 1/256 into a
// different pixel. So a picture that is to be checked is filtered here. The slice checks the driver's filter.
float value_at(vec3 place) { return filtered_here(place / spacing); }
#define PROBE(place) value_at(place)
#define PROBE_OF(value) (value)
#define VALUE_OF(probe) (probe)
#else
// The march compares voxels as they are stored, which spares each step their scaling.
#define PROBE(place) textureLod(volume, (place) * per_side, 0.0).r
#define PROBE_OF(value) ((value) / scale + low)
#define VALUE_OF(probe) value_of(probe)
float value_at(vec3 place) { return value_of(PROBE(place)); }
#endif
