// Big-endian fields in fixed buffers.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

#include "purse/purse.hpp"

namespace mondex {

using Bytes = std::span<const std::uint8_t>;

inline constexpr std::size_t kPaymentSize = 32;

void put_number(std::span<std::uint8_t> field, std::uint64_t value);
std::uint64_t get_number(Bytes field);
/// Takes the same time wherever the two differ.
bool same_bytes(Bytes a, Bytes b);

/// Up to N bytes. What does not fit is dropped.
template <std::size_t N>
struct Buffer {
  std::array<std::uint8_t, N> data{};
  std::uint16_t size = 0;

  [[nodiscard]] Bytes bytes() const { return {data.data(), size}; }

  template <std::unsigned_integral T>
  void put(T value) {
    if (size + sizeof value > N) return;
    put_number({&data[size], sizeof value}, value);
    size += sizeof value;
  }

  void put(Bytes more) {
    for (const std::uint8_t byte : more) put(byte);
  }

  void put(const Payment<>& p) {
    put(p.payer);
    put(p.payee);
    put(p.value);
    put(p.payer_seq);
    put(p.payee_seq);
  }
};

/// Reads what a Buffer was given, in order. Past the end it reads zeros.
class Reader {
 public:
  explicit Reader(Bytes bytes) : rest_(bytes) {}

  Bytes take(std::size_t count);
  std::uint8_t u8() { return static_cast<std::uint8_t>(number(1)); }
  std::uint32_t u32() { return static_cast<std::uint32_t>(number(4)); }
  std::uint64_t u64() { return number(8); }
  Payment<> payment();

 private:
  std::uint64_t number(std::size_t size) { return get_number(take(size)); }

  Bytes rest_;
};

}  // namespace mondex
