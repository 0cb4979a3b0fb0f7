// All the keys of a scheme, which follow from the issuer's one secret.
#pragma once

#include "tools/card/key.hpp"

namespace mondex::card {

enum class Keying : std::uint8_t { shared, per_card };
inline constexpr std::array<std::string_view, 2> kKeyings = {"shared",
                                                             "per-card"};
constexpr std::string_view word(Keying keying) {
  return kKeyings.at(static_cast<std::size_t>(keying));
}

/// The issuer's purse does not expire.
inline constexpr keys::Date kNever = UINT32_MAX;

/// A certificate or a block list.
using Signed = std::vector<std::uint8_t>;

class CardMac;

class SchemeKeys {
 public:
  SchemeKeys() = default;
  SchemeKeys(std::uint64_t id, Key secret, Keying keying = Keying::shared)
      : id_(id), secret_(std::move(secret)), keying_(keying) {}

  [[nodiscard]] std::uint64_t id() const { return id_; }
  [[nodiscard]] const Key::Secret& secret() const { return secret_.secret(); }
  [[nodiscard]] Keying keying() const { return keying_; }
  [[nodiscard]] bool are_per_card() const {
    return keying_ == Keying::per_card;
  }

  /// With a shared key, each of these two is the secret itself.
  [[nodiscard]] keys::Key own_key(keys::Name card) const;
  [[nodiscard]] keys::Key key_between(keys::Name a, keys::Name b) const;
  /// The MAC of that card, as if it had met every other. This must outlive it.
  [[nodiscard]] CardMac of(keys::Name card) const;

  /// With a shared key, only `own_key` is filled in.
  [[nodiscard]] keys::Credentials credentials(keys::Name card,
                                              keys::Date expiry) const;
  [[nodiscard]] Signed certificate(keys::Name card, keys::Date expiry) const;
  [[nodiscard]] Signed block_list(std::uint32_t number, keys::Date date,
                                  std::span<const keys::Name> names) const;
  /// The message, and then its signature.
  [[nodiscard]] Signed sign(Bytes message) const;

 private:
  std::uint64_t id_ = 0;
  Key secret_;
  Keying keying_ = Keying::shared;
};

class CardMac final : public Mac {
 public:
  CardMac(const SchemeKeys& scheme, keys::Name card)
      : scheme_(scheme), card_(card) {}

  [[nodiscard]] Tag tag(Bytes message) const override;

 private:
  const SchemeKeys& scheme_;
  keys::Name card_;
};

}  // namespace mondex::card
