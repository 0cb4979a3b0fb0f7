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

template <std::size_t N>
struct Buffer;

/// Appends to a Buffer of any capacity, so that a card has one copy of the code
/// that writes. A field that does not fit is dropped.
class Writer {
 public:
  template <std::size_t N>
  Writer(Buffer<N>& buffer) : room_(buffer.data), size_(buffer.size) {}

  [[nodiscard]] Bytes written() const { return room_.first(size_); }

  void number(std::size_t size, std::uint64_t value) const;
  void u8(std::uint8_t value) const { number(1, value); }
  MONDEX_OUT_OF_LINE void u32(std::uint32_t value) const { number(4, value); }
  void u64(std::uint64_t value) const { number(8, value); }
  void bytes(Bytes more) const;
  void payment(const Payment<>& p) const;

 private:
  std::span<std::uint8_t> room_;
  std::uint16_t& size_;
};

/// Up to N bytes. What does not fit is dropped.
template <std::size_t N>
struct Buffer {
  std::array<std::uint8_t, N> data{};
  std::uint16_t size = 0;

  [[nodiscard]] Bytes bytes() const { return {data.data(), size}; }

  template <std::unsigned_integral T>
  void put(T value) {
    Writer(*this).number(sizeof value, value);
  }
  void put(Bytes more) { Writer(*this).bytes(more); }
  void put(const Payment<>& p) { Writer(*this).payment(p); }
};

/// Reads what a Buffer was given, in order. Past the end it reads zeros.
class Reader {
 public:
  explicit Reader(Bytes bytes) : rest_(bytes) {}

  Bytes take(std::size_t count);
  std::uint8_t u8() { return static_cast<std::uint8_t>(number(1)); }
  MONDEX_OUT_OF_LINE std::uint32_t u32() {
    return static_cast<std::uint32_t>(number(4));
  }
  MONDEX_OUT_OF_LINE std::uint64_t u64() { return number(8); }
  MONDEX_OUT_OF_LINE Payment<> payment();

 private:
  std::uint64_t number(std::size_t size) { return get_number(take(size)); }

  Bytes rest_;
};

}  // namespace mondex
