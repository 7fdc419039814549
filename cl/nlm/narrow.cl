// Rounds a 16-bit picture to the 8 bits that the view shows.

__kernel void narrow(__global const ushort4* restrict deep, __global uchar4* restrict shown, int count) {
  const int place = get_global_id(0);
  if (place < count) shown[place] = convert_uchar4((convert_uint4(deep[place]) + 128) / 257);
}
