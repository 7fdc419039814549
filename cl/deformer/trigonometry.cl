// The three precisions of the `sin` parameter.
#if SINE == 0
#define SIN sin
#define COS cos
#define SQRT sqrt
#elif SINE == 1
#define SIN half_sin
#define COS half_cos
#define SQRT half_sqrt
#else
#define SIN native_sin
#define COS native_cos
#define SQRT native_sqrt
#endif
