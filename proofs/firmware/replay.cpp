#include "proofs/firmware/replay.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "proofs/firmware/chip/emulator.hpp"
#include "purse/store.hpp"
#include "world/card/apdus.hpp"
#include "world/text/hex.hpp"
#include "world/text/labels.hpp"

namespace mondex::firmware {
namespace {

using chip::Function;

const Decide kOnNumbers = [](Bit condition) { return condition.is(1); };

std::string hex(std::span<const Bits> bytes) {
  return world::hex(numbers(bytes));
}

std::string purse_in(const Octets& slot) {
  const CardState state = world::state_in(numbers(slot));
  return fmt::format("purse {}: {}, {}; scheme {}, generation {}",
                     state.purse.name, world::Labels().text(state.purse),
                     world::text(state.purse.limits), state.scheme,
                     state.generation);
}

/// The fields of a `mondex_terms` are little-endian, so they are read from the
/// last backwards.
std::string terms_in(const Octets& terms) {
  std::vector<std::uint8_t> bytes = numbers(terms);
  std::ranges::reverse(bytes);
  Reader in(bytes);
  const std::array<std::uint64_t, 6> field{in.u32(), in.u32(), in.u64(),
                                           in.u64(), in.u64(), in.u64()};
  return fmt::format(
      "scheme {5}, name {4}, balance {3}, max_balance {2}, max_seq {1}, "
      "log_capacity {0}",
      field[0], field[1], field[2], field[3], field[4], field[5]);
}

std::string text_of(const Slot& slot) {
  if (slot.holding == Holding::torn) return "blank or torn";
  if (slot.holding == Holding::newer) return "of a newer version";
  return purse_in(slot.bytes);
}

std::string text_of(Bytes response) {
  const Response parts(response);
  return world::hex(parts.data) + (parts.data.empty() ? "" : " ") +
         world::describe(parts.status);
}

class Replay final : chip::Host {
 public:
  Replay(const chip::Image& image, const Case& given,
         const Reference& reference, Unknowns& unknowns, std::uint8_t fill)
      : case_(given),
        reference_(reference),
        unknowns_(unknowns),
        rules_(given, reference, unknowns),
        emulator_(image, *this, fill),
        has_constructors_(!image.constructors().empty()) {}

  std::optional<Replayed> run(const Accesses& accesses) {
    state_ = {rules_.at_start().slots, accesses};
    rules_.look(state_.slots, kOnNumbers);
    tell_slots("before");
    for (std::size_t i = 0; i < 2; ++i)
      found_.slots.at(i) = hex(state_.slots.slot.at(i).bytes);
    try {
      call();
    } catch (const chip::Endless&) {
      // Running for long proves nothing, though an earlier claim may have.
      say("card", "does not return");
    } catch (const chip::Crash& crash) {
      require({{Concern::memory, crash.what(), {truth(false)}}});
    }
    if (!emulator_.has_started_whole()) return std::nullopt;
    if (!broken_) return Replayed{std::nullopt, found_};
    found_.lines.insert(found_.lines.begin(), broken_->failure);
    return Replayed{broken_->concern, found_};
  }

 private:
  void say(std::string_view heading, const std::string& text) {
    found_.lines.push_back(fmt::format("{:9}{}", heading, text));
  }

  void tell_slots(std::string_view heading) {
    const auto& [first, second] = state_.slots.slot;
    if (first.bytes == second.bytes) return say(heading, text_of(first));
    say(heading, "slot 0, " + text_of(first));
    say("", "slot 1, " + text_of(second));
  }

  void require(const std::vector<Claim>& claims) {
    for (const Claim& each : claims) {
      if (!broken_ && !conjunction(each.holds).is(1)) broken_ = each;
    }
  }

  void call() {
    const Function function = case_.call.function;
    const bool powered_up = case_.before == Before::powered_up;
    say("calls",
        fmt::format("{}init{}{}", has_constructors_ ? "constructors, " : "",
                    powered_up ? ", power_up" : "",
                    function == Function::init
                        ? ""
                        : std::string(", ") + word(function)));
    emulator_.start();
    preparing_ = true;
    if (powered_up) emulator_.power_up();
    preparing_ = false;
    if (function == Function::init) return emulator_.init();

    tell_expected();
    const std::vector<std::uint8_t> response = response_to(function);
    found_.actual = world::hex(response);
    say("card", text_of(response));
    if (state_.slots.saving || !state_.slots.are_settled()) tell_slots("after");
    require(rules_.answer(state_.slots, octets(response)));
  }

  std::vector<std::uint8_t> response_to(Function function) {
    std::vector<std::uint8_t> argument = numbers(reference_.argument);
    if (function == Function::transmit) {
      argument.resize(reference_.size.payload);
      return emulator_.transmit(argument, case_.call.buffers);
    }
    const auto status = static_cast<std::uint16_t>(
        function == Function::issue ? emulator_.issue(argument)
                                    : emulator_.power_up());
    return {static_cast<std::uint8_t>(status >> 8U),
            static_cast<std::uint8_t>(status)};
  }

  void tell_command() {
    const std::size_t size = reference_.size.payload;
    const std::size_t known = std::min(size, reference_.argument.size());
    const std::string start = hex(std::span(reference_.argument).first(known));
    found_.command = start + std::string(2 * (size - known), '0');
    say("command",
        (size == 0 ? "no bytes" : start) +
            (size > known ? fmt::format(" and {} zeros", size - known) : "") +
            (case_.call.has_one_buffer() ? ", in the response's buffer" : ""));
  }

  void tell_expected() {
    if (case_.call.function == Function::transmit) tell_command();
    if (case_.call.function == Function::issue)
      say("terms", terms_in(reference_.argument));
    const Outcome& outcome = reference_.outcomes.front();
    // Otherwise the answer also depends on what the card can load.
    if (case_.own || (outcome.needs_purse && !is_straightforward())) return;
    const std::vector<std::uint8_t> response =
        numbers(with_status(outcome.data, outcome.status));
    found_.expected = world::hex(response);
    say("rules", text_of(response));
    if (outcome.changed.is(1)) say("", "and save " + purse_in(outcome.next));
  }

  [[nodiscard]] bool is_straightforward() const {
    const bool issuing = case_.call.function == Function::issue;
    return state_.slots.both_hold(issuing ? Holding::torn : Holding::purse);
  }

  std::uint32_t read(unsigned slot, std::span<std::uint8_t> bytes) override {
    Octets buffer = reference_.purse;
    const Bits result =
        preparing_ ? number(0) : rules_.read(state_, slot, buffer, kOnNumbers);
    std::ranges::copy(numbers(buffer), bytes.begin());
    return told("reads", slot, result);
  }

  std::uint32_t write(unsigned slot, Bytes bytes) override {
    if (preparing_) return 0;
    std::vector<Claim> claims;
    const Bits result =
        rules_.write(state_, slot, octets(bytes), kOnNumbers, claims);
    require(claims);
    if (!broken_ && is_mirror_image(state_.slots)) throw NeedsNoProof();
    return told("writes", slot, result);
  }

  std::uint32_t told(std::string_view verb, unsigned slot, Bits result) {
    if (preparing_) return 0;
    if (case_.call.function == Function::init)
      require({{Concern::memory, "init touches the storage", {truth(false)}}});
    const auto failure = static_cast<std::int32_t>(result.payload);
    if (++accesses_ <= kAccessesTold) {
      say("card",
          fmt::format("{} slot {}", verb, slot) +
              (failure == 0 ? ""
                            : fmt::format(", which fails with {}", failure)));
    }
    return result.payload;
  }

  [[nodiscard]] Tag tag(Bytes message) const override {
    Tag made{};
    std::ranges::copy(numbers(unknowns_.tag(octets(message))), made.begin());
    return made;
  }

  static std::string word(Function function) {
    return std::string(chip::name_of(function)).substr(sizeof "mondex_card");
  }

  static constexpr int kAccessesTold = 12;

  const Case& case_;
  const Reference& reference_;
  Unknowns& unknowns_;
  StorageRules rules_;
  chip::Emulator emulator_;
  bool has_constructors_;
  StorageState state_;
  /// The power-up before the call is not under test, and its storage works.
  bool preparing_ = false;
  int accesses_ = 0;
  std::optional<Claim> broken_;
  Counterexample found_;
};

}  // namespace

std::optional<Replayed> replay(const chip::Image& image, const Case& given,
                               const Reference& reference, Unknowns& unknowns,
                               const Accesses& accesses, std::uint8_t fill) {
  try {
    return Replay(image, given, reference, unknowns, fill).run(accesses);
  } catch (const NeedsNoProof&) {
    return std::nullopt;
  }
}

}  // namespace mondex::firmware
