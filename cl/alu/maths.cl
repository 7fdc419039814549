// The `maths` parameter. RELAXED_MATHS also builds the program with -cl-fast-relaxed-math.
#if CONTRACTION
#pragma OPENCL FP_CONTRACT ON
#else
#pragma OPENCL FP_CONTRACT OFF
#endif
