#include "purse/bytes.hpp"

namespace mondex {

void put_number(std::span<std::uint8_t> field, std::uint64_t value) {
  for (std::size_t i = field.size(); i-- > 0; value >>= 8U) {
    field[i] = static_cast<std::uint8_t>(value);
  }
}

std::uint64_t get_number(Bytes field) {
  std::uint64_t value = 0;
  for (const std::uint8_t byte : field) value = value << 8U | byte;
  return value;
}

bool same_bytes(Bytes a, Bytes b) {
  if (a.size() != b.size()) return false;
  // Volatile, so that the compiler cannot leave at the first difference.
  volatile int difference = 0;
  for (std::size_t i = a.size(); i-- > 0;) {
    difference = difference | (a[i] ^ b[i]);
  }
  return difference == 0;
}

void Writer::number(std::size_t size, std::uint64_t value) const {
  const std::size_t start = size_;
  if (start + size > room_.size()) return;
  size_ = static_cast<std::uint16_t>(start + size);
  put_number(room_.subspan(start, size), value);
}

void Writer::bytes(Bytes more) const {
  for (const std::uint8_t byte : more) u8(byte);
}

void Writer::payment(const Payment<>& p) const {
  u64(p.payer);
  u64(p.payee);
  u64(p.value);
  u32(p.payer_seq);
  u32(p.payee_seq);
}

Bytes Reader::take(std::size_t count) {
  const Bytes taken = rest_.first(count < rest_.size() ? count : rest_.size());
  rest_ = rest_.subspan(taken.size());
  return taken;
}

Payment<> Reader::payment() { return {u64(), u64(), u64(), u32(), u32()}; }

}  // namespace mondex
