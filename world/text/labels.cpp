#include "world/text/labels.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

namespace mondex::world {

using spec::Op;

std::string stock_name(std::uint64_t number) {
  static constexpr std::array kNames = {
      "alice", "bob",  "carol", "dave", "erin", "frank", "grace",  "heidi",
      "ivan",  "judy", "ken",   "lena", "mike", "nina",  "oliver", "peggy"};
  if (number >= 1 && number <= kNames.size()) return kNames.at(number - 1);
  return fmt::format("purse{}", number);
}

Labels Labels::stock(std::uint64_t count) {
  Labels labels;
  for (std::uint64_t n = 1; n <= count; ++n) labels.add(n, stock_name(n));
  return labels;
}

void Labels::add(std::uint64_t name, std::string label) {
  by_name_.emplace(name, std::move(label));
}

std::string Labels::text(std::uint64_t name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? std::to_string(name) : found->second;
}

std::string Labels::text(const Payment<>& p) const {
  return fmt::format("{}>{}:{}@{},{}", text(p.payer), text(p.payee), p.value,
                     p.payer_seq, p.payee_seq);
}

std::string Labels::text(const Log<>& log) const {
  std::string list;
  for (const Payment<>& p : records(log)) {
    list += (list.empty() ? "" : " ") + text(p);
  }
  return list;
}

std::string Labels::text(const Message<>& m) const {
  if (m.kind == Kind::none) return "nothing";
  const std::string owner = m.kind == Kind::result ? text(m.name) + " " : "";
  return fmt::format("{} {}{}", word(m.kind), owner, text(m.payment));
}

std::string Labels::text(const spec::Clear<>& clear) const {
  return fmt::format("clear {} {}", text(clear.name), text(clear.code));
}

std::string Labels::text(const Purse<>& purse) const {
  const bool blank = purse.payment == Payment<>{};
  return fmt::format("balance {}, {}{}, next {}, log [{}]", purse.balance,
                     word(purse.status), blank ? "" : " " + text(purse.payment),
                     purse.next_seq, text(purse.log));
}

std::string Labels::text(const spec::Step<>& step) const {
  const std::string actor = text(step.actor);
  std::string head = fmt::format("{} {}", actor, word(step.op));
  switch (step.op) {
    case Op::start_from:
    case Op::start_to:
      return fmt::format("{} {} {} {}", head, text(step.start.other),
                         step.start.value, step.start.seq);
    case Op::req:
    case Op::val:
    case Op::ack: return head + " " + text(step.payment);
    case Op::increase:
    case Op::read: return fmt::format("{} {}", head, step.number);
    case Op::clear:
      if (step.clear.name != step.actor) return actor + " " + text(step.clear);
      return head + " " + text(step.clear.code);
    case Op::archive:
      return fmt::format("issuer archive {} {}", actor, text(step.payment));
    case Op::authorise:
      return fmt::format("issuer authorise {} {}", actor,
                         text(step.clear.code));
    case Op::lose:
      return "lose " +
             (spec::is_blank(step.lost) ? text(step.clear) : text(step.lost));
    case Op::abort:
    case Op::resend: break;
  }
  return head;
}

std::string text(const Limits<>& limits) {
  return fmt::format("max-balance {} max-seq {} log-capacity {}",
                     limits.max_balance, limits.max_seq, limits.log_capacity);
}

}  // namespace mondex::world
