#include "examples/microbit/hmac.hpp"

#include <bit>

namespace microbit {
namespace {

using Word = std::uint32_t;
using std::rotr;

constexpr std::size_t kBlockSize = 64;
/// The fractional parts of the square roots of the first 8 primes.
constexpr std::array<Word, 8> kInitialHash{0x6A09E667, 0xBB67AE85, 0x3C6EF372,
                                           0xA54FF53A, 0x510E527F, 0x9B05688C,
                                           0x1F83D9AB, 0x5BE0CD19};
/// The fractional parts of the cube roots of the first 64 primes.
constexpr std::array<Word, 64> kRoundConstants{
    0x428A2F98, 0x71374491, 0xB5C0FBCF, 0xE9B5DBA5, 0x3956C25B, 0x59F111F1,
    0x923F82A4, 0xAB1C5ED5, 0xD807AA98, 0x12835B01, 0x243185BE, 0x550C7DC3,
    0x72BE5D74, 0x80DEB1FE, 0x9BDC06A7, 0xC19BF174, 0xE49B69C1, 0xEFBE4786,
    0x0FC19DC6, 0x240CA1CC, 0x2DE92C6F, 0x4A7484AA, 0x5CB0A9DC, 0x76F988DA,
    0x983E5152, 0xA831C66D, 0xB00327C8, 0xBF597FC7, 0xC6E00BF3, 0xD5A79147,
    0x06CA6351, 0x14292967, 0x27B70A85, 0x2E1B2138, 0x4D2C6DFC, 0x53380D13,
    0x650A7354, 0x766A0ABB, 0x81C2C92E, 0x92722C85, 0xA2BFE8A1, 0xA81A664B,
    0xC24B8B70, 0xC76C51A3, 0xD192E819, 0xD6990624, 0xF40E3585, 0x106AA070,
    0x19A4C116, 0x1E376C08, 0x2748774C, 0x34B0BCB5, 0x391C0CB3, 0x4ED8AA4A,
    0x5B9CCA4F, 0x682E6FF3, 0x748F82EE, 0x78A5636F, 0x84C87814, 0x8CC70208,
    0x90BEFFFA, 0xA4506CEB, 0xBEF9A3F7, 0xC67178F2};

class Sha256 {
 public:
  void add(std::uint8_t byte) {
    Word& word = block_[size_ % kBlockSize / 4];
    word = word << 8U | byte;
    if (++size_ % kBlockSize == 0) compress();
  }

  Digest finish() {
    const std::uint64_t bits = std::uint64_t{size_} * 8;
    add(0x80);
    while (size_ % kBlockSize != kBlockSize - sizeof bits) add(0);
    for (int shift = 56; shift >= 0; shift -= 8)
      add(static_cast<std::uint8_t>(bits >> shift));
    Digest digest{};
    for (std::size_t i = 0; i < digest.size(); ++i)
      digest[i] = static_cast<std::uint8_t>(hash_[i / 4] >> (24 - i % 4 * 8));
    return digest;
  }

 private:
  /// Word `t` of the message schedule. Only the last 16 are ever needed, so
  /// each takes the place of the oldest.
  Word schedule(std::size_t t) {
    Word& word = block_[t % 16];
    if (t < 16) return word;
    const Word x = block_[(t - 15) % 16];
    const Word y = block_[(t - 2) % 16];
    word += (rotr(x, 7) ^ rotr(x, 18) ^ x >> 3U) + block_[(t - 7) % 16] +
            (rotr(y, 17) ^ rotr(y, 19) ^ y >> 10U);
    return word;
  }

  void compress() {
    std::array<Word, 8> working = hash_;
    for (std::size_t t = 0; t < kRoundConstants.size(); ++t) {
      const auto [a, b, c, d, e, f, g, h] = working;
      const Word t1 = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) +
                      ((e & f) ^ (~e & g)) + kRoundConstants[t] + schedule(t);
      const Word t2 = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) +
                      ((a & b) ^ (a & c) ^ (b & c));
      working = {t1 + t2, a, b, c, d + t1, e, f, g};
    }
    for (std::size_t i = 0; i < hash_.size(); ++i) hash_[i] += working[i];
  }

  std::array<Word, 8> hash_ = kInitialHash;
  std::array<Word, 16> block_{};
  std::size_t size_ = 0;
};

/// Hashes a block of the padded key, and then the message.
Digest keyed_hash(std::span<const std::uint8_t> key, std::uint8_t pad,
                  std::span<const std::uint8_t> message) {
  Sha256 hash;
  for (std::size_t i = 0; i < kBlockSize; ++i)
    hash.add(i < key.size() ? key[i] ^ pad : pad);
  for (const std::uint8_t byte : message) hash.add(byte);
  return hash.finish();
}

}  // namespace

Digest hmac_sha256(std::span<const std::uint8_t, 32> key,
                   std::span<const std::uint8_t> message) {
  return keyed_hash(key, 0x5C, keyed_hash(key, 0x36, message));
}

}  // namespace microbit
