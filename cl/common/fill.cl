// Sets `size` bytes to the same value, 16 a work-item.
kernel void fill(global uchar* bytes, uchar value, ulong size) {
  const ulong first = 16 * (ulong)get_global_id(0);
  if (first + 16 <= size) {
    *(global uchar16*)(bytes + first) = (uchar16)value;
  } else {
    for (ulong place = first; place < size; ++place) bytes[place] = value;
  }
}
