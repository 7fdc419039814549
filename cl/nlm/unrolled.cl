// The rows kernel with its loops along a row unrolled. Every index is then a constant, so the preloaded rows
// do sit in registers, and comparing them touches no memory.

#define ROW_LOOP UNROLL
#include "nlm/rows.cl"
