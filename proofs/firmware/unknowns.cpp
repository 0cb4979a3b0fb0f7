#include "proofs/firmware/unknowns.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mondex::firmware {

Bits Unknowns::input(const std::string& name, unsigned width) {
  const Bits symbol = Terms::current().symbol(name, width);
  return model_ ? (*model_)(symbol) : symbol;
}

Bits Unknowns::value(const std::string& name, unsigned width) {
  const Bits made = input(name, width);
  public_.insert(made.payload);
  return made;
}

Octets Unknowns::inputs(const std::string& name, std::size_t count,
                        Kind& kind) {
  Octets& made = bytes_[name];
  while (made.size() < count) {
    made.push_back(input(fmt::format("{}.{}", name, made.size()), 8));
    kind.insert(made.back().payload);
  }
  return {made.begin(), made.begin() + static_cast<std::ptrdiff_t>(count)};
}

Octets Unknowns::bytes(const std::string& name, std::size_t count) {
  return inputs(name, count, public_);
}

Octets Unknowns::secret_bytes(const std::string& name, std::size_t count) {
  return inputs(name, count, secret_);
}

const std::vector<Bits>& Unknowns::secret_bytes_in(Bit condition) {
  static const std::vector<Bits> kNone;
  if (condition.is_number()) return kNone;
  const auto [entry, is_new] = secrets_in_.try_emplace(condition.payload);
  if (!is_new) return entry->second;
  for (const Bits symbol : Terms::current().symbols_in(condition)) {
    if (secret_.contains(symbol.payload)) entry->second.push_back(symbol);
  }
  return entry->second;
}

Octets Unknowns::tag(const Octets& message) {
  if (mac_ != nullptr) return octets(mac_->tag(numbers(message)));
  const auto [entry, is_new] = tags_.try_emplace(message);
  if (is_new) {
    entry->second =
        secret_bytes(fmt::format("tag{}", tags_.size()), sizeof(Tag));
    for (const Bits each : entry->second) messages_[each] = &entry->first;
  }
  return entry->second;
}

const Octets* Unknowns::message_of(std::span<const Bits> tag) const {
  const auto found = messages_.find(tag.front());
  if (found == messages_.end()) return nullptr;
  const bool whole = std::ranges::equal(tags_.at(*found->second), tag);
  return whole ? found->second : nullptr;
}

Bit Unknowns::same_sealed(std::span<const Bits> a,
                          std::span<const Bits> b) const {
  if (a.size() != b.size() || a.size() < sizeof(Tag)) return equal(a, b);
  const Octets* under_a = message_of(a.last(sizeof(Tag)));
  const Octets* under_b = message_of(b.last(sizeof(Tag)));
  if (under_a == nullptr || under_b == nullptr) return equal(a, b);
  const std::size_t size = a.size() - sizeof(Tag);
  return equal(a.first(size), b.first(size)) & equal(*under_a, *under_b);
}

Bit Unknowns::is_sealed(std::span<const Bits> bytes) {
  if (bytes.size() < sizeof(Tag)) return truth(false);
  const auto message = bytes.first(bytes.size() - sizeof(Tag));
  return same_sealed(bytes.last(sizeof(Tag)),
                     tag({message.begin(), message.end()}));
}

std::vector<Octets> Unknowns::messages_in(const Path& conditions) const {
  std::map<Bits, const Octets*> by_tag;
  for (std::vector<Bits> open = conditions; !open.empty();) {
    const Bits term = open.back();
    open.pop_back();
    for (const Bits symbol : Terms::current().symbols_in(term)) {
      const auto found = messages_.find(symbol);
      if (found == messages_.end()) continue;
      const Octets& message = *found->second;
      if (by_tag.emplace(tags_.at(message).front(), &message).second)
        open.insert(open.end(), message.begin(), message.end());
    }
  }
  std::vector<Octets> found;
  found.reserve(by_tag.size());
  for (const auto& [first, message] : by_tag) found.push_back(*message);
  return found;
}

void Unknowns::add_laws_of_mac(Path& conditions) {
  const std::vector<Octets> messages = messages_in(conditions);
  for (auto a = messages.begin(); a != messages.end(); ++a) {
    for (auto b = messages.begin(); b != a; ++b) {
      const Bit same = equal(*a, *b);
      if (!same.is(0))
        conditions.push_back(implies(same, equal(tag(*a), tag(*b))));
    }
  }
}

Octets octets(Bytes bytes) {
  Octets made;
  for (const std::uint8_t byte : bytes) made.push_back(number(byte, 8));
  return made;
}

std::vector<std::uint8_t> numbers(std::span<const Bits> bytes) {
  std::vector<std::uint8_t> values;
  for (const Bits byte : bytes)
    values.push_back(static_cast<std::uint8_t>(byte.payload));
  return values;
}

}  // namespace mondex::firmware
