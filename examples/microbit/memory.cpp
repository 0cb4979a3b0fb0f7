// All of the C library that the compiler may call. Linking with no more than
// this is what shows that the card has no heap.
#include <cstddef>

extern "C" void* memset(void* to, int value, std::size_t size) {
  auto* out = static_cast<volatile unsigned char*>(to);
  while (size-- > 0) out[size] = static_cast<unsigned char>(value);
  return to;
}

extern "C" void* memcpy(void* to, const void* from, std::size_t size) {
  auto* out = static_cast<volatile unsigned char*>(to);
  while (size-- > 0) out[size] = static_cast<const unsigned char*>(from)[size];
  return to;
}
