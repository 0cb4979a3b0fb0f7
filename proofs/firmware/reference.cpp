#include "proofs/firmware/reference.hpp"

#include "proofs/decisions.hpp"
#include "proofs/firmware/bits/domain.hpp"
#include "spec/format_numbers.hpp"
#include "spec/properties/invariants.hpp"
#include "spec/responses.hpp"

namespace mondex::firmware {
namespace {

namespace format = spec::format;
using D = BitVectors;
using Stored = format::Stored<D>;
using Command = format::Command<D>;

format::MacOf<D> mac_of(Unknowns& unknowns) {
  return [&unknowns](const Octets& message) { return unknowns.tag(message); };
}

Bit blank_beyond_size(const Log<D>& log) {
  Bool blank = true;
  for (std::uint32_t i = 0; i < kLogSlots; ++i)
    blank = all(blank, any(i < log.size, log.records.items[i] == Payment<D>{}));
  return blank.bit;
}

Log<D> on_bits(const Log<>& log) {
  Log<D> made;
  for (const Payment<>& p : records(log))
    made.append({p.payer, p.payee, p.value, p.payer_seq, p.payee_seq});
  return made;
}

class Builder {
 public:
  Builder(Reference& made, Unknowns& unknowns, BitSolver& solver)
      : made_(made), unknowns_(unknowns), solver_(solver) {}

  void add_slots(const Case& given) {
    const Stored purse = any_stored("purse", given);
    const Stored other = any_stored("other", {});
    made_.purse = format::slot_of(purse, mac_);
    made_.other_purse = format::slot_of(other, mac_);
    assume(purse.generation != other.generation);

    Octets newer = unknowns_.secret_bytes("newer", kSlotSize - sizeof(Tag));
    newer[1] = number(static_cast<std::uint8_t>(Purpose::state), 8);
    made_.hypotheses.push_back(less(number(kStorageVersion, 8), newer[0]));
    made_.newer = format::with_tag<D>(newer, mac_);
  }

  void add_issue() {
    made_.argument = unknowns_.bytes("terms", chip::kTermsSize);
    // The fields are little-endian, so they are read from the last backwards.
    const Octets reversed(made_.argument.rbegin(), made_.argument.rend());
    format::Reading<D> in{reversed};
    Limits<D> limits;
    D::Value balance;
    D::Name name;
    Stored issued{.generation = 1};
    in(limits.log_capacity, 4);
    in(limits.max_seq, 4);
    in(limits.max_balance, 8);
    in(balance, 8);
    in(name, 8);
    in(issued.scheme, 8);
    issued.purse = new_purse<D>(name, balance, limits);
    add_outcomes([&]() -> Outcome {
      if (!format::can_issue(balance, limits))
        return {.needs_purse = false, .status = Sw::bad_field};
      return {.next = format::slot_of(issued, mac_), .changed = truth(true)};
    });
  }

  void add_transmit(const Case& given) {
    const std::optional<Form>& form = given.form;
    const Command command = form ? command_of(*form) : unformed_command(given);
    made_.argument = command.bytes;
    made_.size = command.size.parts[0];
    if (given.own) return made_.outcomes.push_back({.needs_purse = false});
    if (given.has_long_log() && !unknowns_.are_numbers())
      made_.code = unknowns_.secret_bytes("code", sizeof(Tag));
    const format::CodeOf<D> code_of = [&](const Log<D>& log) {
      return made_.code.empty() ? format::code_of(log, mac_) : made_.code;
    };
    add_outcomes([&] { return outcome_of(command, code_of); });
    if (form && form->instruction.ins == Ins::clear &&
        given.length == Case::Length::up_to)
      add_order(given.records);
  }

 private:
  void assume(Bool condition) { made_.hypotheses.push_back(condition.bit); }

  Stored any_stored(const std::string& name, const Case& given) {
    Stored stored = format::stored_in<D>(unknowns_.bytes(name, kSlotSize));
    Log<D>& log = stored.purse.log;
    if (given.example) log = on_bits(*given.example);
    if (given.has_long_log()) {
      log.size = given.records;
      std::ranges::fill(std::span(log.records.items).subspan(given.records),
                        Payment<D>{});
    }
    if (given.records < kLogSlots) assume(log.size <= given.records);
    spec::local_invariants(stored.purse,
                           [&](const char*, Bool holds) { assume(holds); });
    assume(stored.generation != UINT64_MAX);
    made_.blank_records.push_back(blank_beyond_size(stored.purse.log));
    return stored;
  }

  void add_order(unsigned count) {
    const Log<D> log = format::stored_in<D>(made_.purse).purse.log;
    for (std::uint32_t i = 0; i < count; ++i) {
      const Payment<D>& record = log.records.items.at(i);
      Path questions;
      for (const Payment<D>& earlier : std::span(log.records.items).first(i)) {
        questions.insert(questions.end(),
                         {format::comes_before(earlier, record).bit,
                          (earlier == record).bit});
      }
      made_.order_of_records.emplace_back((i < log.size).bit, questions);
    }
  }

  Command any_command() {
    return {unknowns_.bytes("command", format::kLongestCommand)};
  }

  Command command_of(const Form& form) {
    const std::uint8_t count = form.instruction.data_size;
    Command command = any_command();
    command.bytes[0] = number(kCla, 8);
    command.bytes[1] =
        number(static_cast<std::uint8_t>(form.instruction.ins), 8);
    if (count != 0) command.bytes[4] = number(count, 8);
    command.size = form.size();
    return command;
  }

  Command unformed_command(const Case& given) {
    Command command = any_command();
    command.size.parts[0] = unknowns_.value("command.size", 32);
    assume(command.size <= chip::kMaxCommand);
    if (given.own) {
      command.bytes[0] = number(given.own->cla, 8);
      command.bytes[1] = number(given.own->ins, 8);
      assume(command.size >= 2);
      return command;
    }
    for (const OwnCommand& each : given.left_to_other_rows) {
      assume(!all(command.size >= 2, command.cla() == each.cla,
                  command.ins() == each.ins));
    }
    for (const Form& form : every_form()) {
      const Command formed = command_of(form);
      assume(!all(command.size == formed.size,
                  D::same_bytes(command.bytes, formed.bytes)));
    }
    return command;
  }

  Outcome outcome_of(const Command& command, const format::CodeOf<D>& code_of) {
    if (const auto status = format::answer_without_purse(command))
      return {.needs_purse = false, .status = *status};
    Stored stored = format::stored_in<D>(made_.purse);
    const format::Response<D> response =
        format::respond(command, stored, mac_, code_of);
    Outcome outcome{.status = response.status, .data = response.data};
    if (response.purse) {
      outcome.is_sealed = !response.data.empty();
      stored.purse = *response.purse;
      outcome.changed =
          ~unknowns_.same_sealed(format::slot_of(stored, mac_), made_.purse);
      stored.generation += 1;
      outcome.next = format::slot_of(stored, mac_);
    }
    return outcome;
  }

  /// Runs the code again for each path through it.
  void add_outcomes(const std::function<Outcome()>& code) {
    proofs::Decisions decisions;
    do {
      Path path = made_.hypotheses;
      const Decide decide = [&](Bit condition) {
        const auto side_of = [&](bool side) {
          return side ? condition : ~condition;
        };
        const auto [side, forks] = decisions.next(
            [&](bool each) { return solver_.may_hold(path, side_of(each)); });
        if (forks) path.push_back(side_of(side));
        return side;
      };
      const Branching branching(decide);
      made_.outcomes.push_back(code());
      made_.outcomes.back().condition =
          conjunction(std::span(path).subspan(made_.hypotheses.size()));
    } while (decisions.backtrack());
  }

  Reference& made_;
  Unknowns& unknowns_;
  BitSolver& solver_;
  format::MacOf<D> mac_ = mac_of(unknowns_);
};

}  // namespace

Reference::Reference(const Case& given, Unknowns& unknowns, BitSolver& solver) {
  Builder builder(*this, unknowns, solver);
  builder.add_slots(given);
  switch (given.call.function) {
    case chip::Function::init:
    case chip::Function::power_up: outcomes.emplace_back(); break;
    case chip::Function::issue: builder.add_issue(); break;
    case chip::Function::transmit: builder.add_transmit(given); break;
  }
}

Bit Reference::records_compared_in(Bit condition) const {
  if (order_of_records.empty()) return truth(true);
  const std::vector<Bits>& symbols = Terms::current().symbols_in(condition);
  // This is a comparison of whole slots.
  if (symbols.size() > kSlotSize) return truth(true);
  const auto is_used = [&](Bits byte) {
    return std::ranges::binary_search(symbols, byte);
  };
  const auto log = records_in(purse);
  std::span<const Bits> first;
  Bit all_equal = truth(true);
  for (std::size_t i = 0; i < kLogSlots; ++i) {
    const auto record = log.subspan(i * kPaymentSize, kPaymentSize);
    if (std::ranges::none_of(record, is_used)) continue;
    if (first.empty()) first = record;
    all_equal = all_equal & equal(first, record);
  }
  return all_equal;
}

std::span<const Bits> records_in(const Octets& slot) {
  constexpr std::size_t kSize = kLogSlots * kPaymentSize;
  return std::span(slot).last(kSize + sizeof(Tag)).first(kSize);
}

std::span<const Bits> generation_in(const Octets& slot) {
  return std::span(slot).subspan(2, sizeof(std::uint64_t));
}

Octets code_of(const Octets& slot, Unknowns& unknowns) {
  return format::code_of(format::stored_in<D>(slot).purse.log,
                         mac_of(unknowns));
}

Path local_invariants_of(const Octets& slot) {
  const Purse<D> purse = format::stored_in<D>(slot).purse;
  Path each{blank_beyond_size(purse.log)};
  spec::local_invariants(
      purse, [&](const char*, Bool holds) { each.push_back(holds.bit); });
  return each;
}

Path has_small_fields(const Octets& slot) {
  Path small;
  const Stored stored = format::stored_in<D>(slot);
  format::slot_fields(
      [&](const auto& word, std::size_t) { small.push_back((word < 256).bit); },
      stored);
  return small;
}

Bit has_earlier_generation(const Octets& slot, const Octets& than) {
  return (format::generation_in<D>(slot) < format::generation_in<D>(than)).bit;
}

Bit has_right_tag(const Octets& sealed, Unknowns& unknowns) {
  return format::has_right_tag<D>(sealed, mac_of(unknowns)).bit;
}

}  // namespace mondex::firmware
