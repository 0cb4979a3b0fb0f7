#include "examples/microbit/card_file.hpp"

#include <algorithm>
#include <bit>

#include "examples/microbit/flash.hpp"
#include "examples/microbit/hmac.hpp"

namespace microbit {

/// Each half has four pages, and only the first holds anything.
extern "C" std::array<std::array<Page, 4>, 2> card_file;

namespace {

constexpr std::array<std::uint8_t, 8> kMagicAndVersion{'M', 'O', 'N', 'D',
                                                       'E', 'X', 0,   1};

/// The start of a half, rounded up to whole words.
struct Half {
  Header header;
  std::array<std::uint8_t, MONDEX_SLOT_SIZE> slot;
  std::array<std::uint8_t, 3> zeros;
};
using Words = std::array<std::uint32_t, sizeof(Half) / 4>;

Half read_half(unsigned index) {
  Words words{};
  for (std::size_t i = 0; i < words.size(); ++i)
    words[i] = card_file[index][0][i];
  return std::bit_cast<Half>(words);
}

void copy(std::span<const std::uint8_t> from, std::uint8_t* to) {
  for (const std::uint8_t byte : from) *to++ = byte;
}

bool same(std::span<const std::uint8_t> a, const std::uint8_t* b) {
  return std::ranges::all_of(a,
                             [&](std::uint8_t byte) { return byte == *b++; });
}

bool is_whole(const Header& header) {
  const auto bytes =
      std::bit_cast<std::array<std::uint8_t, sizeof header>>(header);
  const Digest digest =
      hmac_sha256(header.key, std::span(bytes).first(offsetof(Header, tag)));
  return same(kMagicAndVersion, bytes.data()) &&
         same(header.tag, digest.data());
}

// A slot behind a damaged header reads as blank, so the card writes that half
// again at once. Otherwise a cut in the next write could take the last copy of
// the key.
int read_slot(void* /*header*/, unsigned slot, std::uint8_t* bytes) {
  Half half = read_half(slot);
  if (!is_whole(half.header)) half.slot = {};
  copy(half.slot, bytes);
  return 0;
}

int write_slot(void* header, unsigned slot, const std::uint8_t* bytes) {
  Half half{*static_cast<const Header*>(header), {}, {}};
  copy({bytes, half.slot.size()}, half.slot.data());
  return write_page(card_file[slot][0], std::bit_cast<Words>(half)) ? 0 : 1;
}

void mac(void* header, const std::uint8_t* message, std::size_t size,
         std::uint8_t* tag) {
  const Digest digest =
      hmac_sha256(static_cast<const Header*>(header)->key, {message, size});
  copy(std::span(digest).first(MONDEX_TAG_SIZE), tag);
}

}  // namespace

Header find_header() {
  const Header first = read_half(0).header;
  return is_whole(first) ? first : read_half(1).header;
}

mondex_host host_for(Header& header) {
  return {&header, read_slot, write_slot, mac};
}

}  // namespace microbit
