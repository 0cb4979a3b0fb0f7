#include "proofs/firmware/counterexample.hpp"

#include <algorithm>

#include "proofs/firmware/chip/emulator.hpp"
#include "proofs/firmware/replay.hpp"

namespace mondex::firmware {
namespace {

/// Narrows a satisfiable query, while it stays so.
class Narrowing {
 public:
  /// After so many seconds it grants no more.
  Narrowing(Path query, BitSolver& solver, double seconds)
      : query_(std::move(query)), solver_(solver), seconds_(seconds) {}

  void prefer(Bit condition) {
    if (condition.is_number() || spent_.seconds() > seconds_) return;
    query_.push_back(condition);
    if (!solver_.solve(query_)) query_.pop_back();
  }

  /// Grants as many as it can, by halves.
  void prefer_each(std::span<const Bit> conditions) {
    const std::size_t before = query_.size();
    prefer(conjunction(conditions));
    if (query_.size() > before || conditions.size() <= 1) return;
    prefer_each(conditions.first(conditions.size() / 2));
    prefer_each(conditions.subspan(conditions.size() / 2));
  }

  [[nodiscard]] Model model() const {
    return solver_.solve(query_).value_or(Model(Model::Others::are_zero));
  }

 private:
  Path query_;
  BitSolver& solver_;
  double seconds_;
  Effort spent_;
};

/// That the storage works, that the command is short, and that each number in
/// the stored purse fits in a byte.
Path simplicity(const Accesses& accesses, Setting& setting) {
  const Reference& reference = setting.reference;
  StorageRules storage(setting.given, reference, setting.unknowns);
  Path wishes;
  for (std::size_t i = 0; i < accesses.next; ++i)
    wishes.push_back(equal(storage.result_of(i), number(0)));
  for (const std::uint32_t size :
       {chip::Emulator::kLongestCommand, 1U << 17U, 600U, 64U}) {
    wishes.push_back(less(reference.size, number(size)));
  }
  const Path small = has_small_fields(reference.purse);
  wishes.insert(wishes.end(), small.begin(), small.end());
  return wishes;
}

/// Fixes each message, and gives it its real tag. A clear holds the code of a
/// log, so codes come first.
void use_real_tags(const std::vector<Octets>& messages, Narrowing& narrowing,
                   Unknowns& unknowns, const Mac& mac) {
  for (const bool codes : {true, false}) {
    for (const Octets& message : messages) {
      const bool is_code =
          message.size() % kPaymentSize == 2 && message.size() > 2 &&
          message[1].is(static_cast<std::uint8_t>(Purpose::code));
      if (is_code != codes) continue;
      Model model = narrowing.model();
      Octets fixed = message;
      for (Bits& byte : fixed) byte = model(byte);
      narrowing.prefer(
          equal(message, fixed) &
          equal(unknowns.tag(message), octets(mac.tag(numbers(fixed)))));
    }
  }
}

/// Fixes a long log, and gives it its real code.
void use_real_code(const Reference& reference, Narrowing& narrowing,
                   const Mac& mac) {
  if (reference.code.empty()) return;
  Model model = narrowing.model();
  Octets slot = reference.purse;
  for (Bits& byte : slot) byte = model(byte);
  Unknowns real(model, mac);
  narrowing.prefer(equal(records_in(reference.purse), records_in(slot)) &
                   equal(reference.code, code_of(slot, real)));
}

constexpr std::array<std::uint8_t, 3> kFills = {0x00, 0xFF, 0x01};

/// Its tags differ from those of the real MAC in every bit.
class OtherMac final : public Mac {
 public:
  explicit OtherMac(const Mac& real) : real_(real) {}

  [[nodiscard]] Tag tag(Bytes message) const override {
    Tag made = real_.tag(message);
    for (std::uint8_t& byte : made) byte = static_cast<std::uint8_t>(~byte);
    return made;
  }

 private:
  const Mac& real_;
};

std::optional<Replayed> replay_of(const Model& model, const Accesses& accesses,
                                  Setting& setting, const Mac& mac,
                                  std::uint8_t fill) {
  Unknowns numbers(model, mac);
  const Reference reference(setting.given, numbers, setting.solver);
  const auto holds = [](const Path& all) { return conjunction(all).is(1); };
  if (!holds(reference.hypotheses) || !holds(reference.blank_records) ||
      less(number(chip::Emulator::kLongestCommand), reference.size).is(1)) {
    return std::nullopt;
  }
  return replay(setting.program.image(), setting.given, reference, numbers,
                accesses, fill);
}

/// Two runs that differ only in a secret must give one answer.
std::optional<Refutation> leak_between(const std::optional<Replayed>& first,
                                       const std::optional<Replayed>& second,
                                       const std::string& secret,
                                       const std::string& difference) {
  if (!first || !second || first->account.actual == second->account.actual)
    return std::nullopt;
  Counterexample shown = first->account;
  shown.lines.insert(shown.lines.begin(),
                     "the card's answer depends on " + secret);
  shown.lines.push_back(difference + ", it answers " + second->account.actual);
  return Refutation{Concern::authenticity, shown};
}

}  // namespace

std::optional<Refutation> confirm(Path query, const Accesses& accesses,
                                  Setting& setting, const Options& options,
                                  double seconds) {
  const std::vector<Octets> messages = setting.unknowns.messages_in(query);
  Narrowing narrowing(std::move(query), setting.solver, seconds);
  narrowing.prefer_each(simplicity(accesses, setting));
  use_real_code(setting.reference, narrowing, *options.mac);
  use_real_tags(messages, narrowing, setting.unknowns, *options.mac);

  Model model = narrowing.model();
  Accesses made{accesses.made};
  for (Bit& each : made.made) each = model(each);
  const auto run = [&](const Mac& mac, std::uint8_t fill) {
    return replay_of(model, made, setting, mac, fill);
  };
  // The fault may depend on memory that the program has not set.
  for (const std::uint8_t fill : kFills) {
    const std::optional<Replayed> shown = run(*options.mac, fill);
    if (shown && shown->broken)
      return Refutation{*shown->broken, shown->account};
  }
  if (!setting.given.own) return std::nullopt;
  const std::optional<Replayed> plain = run(*options.mac, 0);
  if (auto leak = leak_between(plain, run(OtherMac(*options.mac), 0), "a tag",
                               "with another key"))
    return leak;
  return leak_between(plain, run(*options.mac, 0xFF),
                      "memory that it has not set, where a tag may be left",
                      "with other bytes there");
}

}  // namespace mondex::firmware
