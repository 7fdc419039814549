// What the tests of memory write. Every word depends on its address, so crossed address lines show as well as
// flipped bits.

uint4 pattern(uint vector, uint key) {
  uint4 bits = (4 * vector + (uint4)(0, 1, 2, 3)) * 0x9E3779B1u + key;
  bits = (bits ^ bits >> 16) * 0x85EBCA6Bu;
  return bits ^ bits >> 13;
}
