#include "spec/table_builder.hpp"

#include <algorithm>
#include <cctype>
#include <stdexcept>

namespace mondex::spec {
namespace {

void require_of_table(bool condition, const std::string& cause) {
  if (!condition) throw std::invalid_argument(cause);
}

/// Such a word needs no quoting in a scenario, a file's name or a diagram.
void check_plain_word(const std::string& word) {
  const auto plain = [](unsigned char c) {
    return c < 0x80 && (std::isalnum(c) != 0 || c == '-' || c == '_');
  };
  require_of_table(
      !word.empty() && word.size() <= 60 && std::ranges::all_of(word, plain),
      "'" + word + "' must be one word of 1 to 60 letters, digits, - and _");
}

/// A scenario reads words without their letter case, hyphens and underscores.
bool read_alike(std::string_view a, std::string_view b) {
  const auto letters = [](std::string_view word) {
    std::string kept;
    for (const char c : word) {
      if (c != '-' && c != '_') kept += static_cast<char>(std::tolower(c));
    }
    return kept;
  };
  return letters(a) == letters(b);
}

void check_new_word(const std::string& word, const auto& taken,
                    const char* noun) {
  check_plain_word(word);
  for (const std::string_view each : taken) {
    require_of_table(!read_alike(each, word),
                     std::string("another ") + noun + " is called '" +
                         std::string(each) + "' already");
  }
}

}  // namespace

void TableBuilder::add_message(Kind kind, const std::string& word,
                               Party sender) {
  check_plain_word(word);
  require_of_table(kind > static_cast<Kind>(Purpose::state),
                   "the Kind of the message '" + word + "' must be 9 or more");
  require_of_table(
      word != "clear" &&
          std::ranges::count(kinds_, word, &MessageKind::word) == 0 &&
          std::ranges::count(kinds_, kind, &MessageKind::kind) == 0,
      "another message has the word or the Kind of '" + word + "'");
  require_of_table(kinds_.size() < kMessageKinds.size() + kMaxAddedMessages,
                   "a variant can add at most 40 messages");
  kinds_.push_back({kind, words_.emplace_back(word), sender});
  changed_ = true;
}

void TableBuilder::add_operation(const std::string& word, Takes takes,
                                 Kind consumes, First first) {
  check_plain_word(word);
  require_of_table(word != "init", "'init' is the name of the initial state");
  require_of_table(next_op_ < kMaxOperations,
                   "a variant can add at most 51 operations");
  const auto same_word = std::ranges::find(operations_, word, &Operation::word);
  if (same_word != operations_.end()) {
    require_of_table(is_ours(same_word->op), "'" + word + "' is added twice");
    remove_operation(word);
  }
  operations_.push_back({static_cast<Op>(next_op_++), words_.emplace_back(word),
                         Performer::purse, takes, consumes, first});
  changed_ = true;
}

void TableBuilder::extend_operation(Performer by,
                                    const Declarations& arguments) {
  Operation& row = operations_.back();
  row.by = by;
  row.arguments = arguments_.emplace_back(rows_for(Keeper::step, arguments));
  require_of_table(
      std::ranges::count(arguments, Type::set, &Declaration::type) == 0,
      "'" + std::string(row.word) + "' cannot take a set as an argument");
  stands_alone_ |= by == Performer::issuer || !arguments.empty() ||
                   (row.takes == Takes::payment && row.consumes == Kind::none);
  if (by == Performer::issuer &&
      std::ranges::count(kinds_, kRepayment, &MessageKind::kind) == 0) {
    kinds_.push_back({kRepayment, "repayment", Party::payer});
  }
}

void TableBuilder::remove_operation(const std::string& word) {
  const auto found = std::ranges::find(operations_, word, &Operation::word);
  require_of_table(
      found != operations_.end() && found->by != Performer::terminal,
      "a purse has no operation '" + word + "' to remove");
  operations_.erase(found);
  changed_ = true;
}

void TableBuilder::start_from_nothing() {
  require_of_table(!changed_,
                   "from_nothing must come before the other changes");
  std::erase_if(operations_,
                [](const Operation& row) { return row.op != Op::lose; });
  kinds_.clear();
  statuses_.clear();
  changed_ = from_nothing_ = stands_alone_ = true;
}

std::vector<FieldRow> TableBuilder::rows_for(Keeper keeper,
                                             const Declarations& fields) {
  require_of_table(fields.size() <= kMaxFields,
                   "a struct can have at most 32 fields");
  std::vector<FieldRow> rows;
  std::vector<std::string_view> taken;
  if (keeper != Keeper::step) {
    taken = {"next", "lost"};
    for (const FieldRow& each : fields_) taken.push_back(each.word);
  }
  std::size_t words = 0;
  std::size_t sets = 0;
  for (const auto& [word, type, choices] : fields) {
    check_new_word(word, taken, "field");
    std::vector<std::string_view>& kept = choices_.emplace_back();
    for (const std::string& each : choices) {
      check_new_word(each, kept, "choice");
      kept.emplace_back(words_.emplace_back(each));
    }
    require_of_table(
        type != Type::choice || !kept.empty(),
        "the field '" + word + "' needs a word for each of its values");
    rows.push_back({words_.emplace_back(word), type, keeper,
                    type == Type::set ? sets++ : words, kept});
    taken.push_back(rows.back().word);
    for_each_word(rows.back(), [&](Type, std::size_t) { ++words; });
  }
  return rows;
}

void TableBuilder::add_fields(Keeper keeper, const Declarations& fields,
                              const Words<Native>& first) {
  std::ranges::copy(rows_for(keeper, fields), std::back_inserter(fields_));
  const auto sets = std::ranges::count(fields, Type::set, &Declaration::type);
  new_fields_.own(keeper) = {
      first, std::vector<PaymentSet<>>(static_cast<std::size_t>(sets))};
  changed_ = stands_alone_ = true;
}

void TableBuilder::add_status(Status status, const std::string& word) {
  check_new_word(word, statuses_, "status");
  const auto number = static_cast<std::size_t>(status);
  statuses_.resize(std::max(statuses_.size(), number + 1));
  require_of_table(statuses_[number].empty(),
                   "the Status of '" + word + "' is that of '" +
                       std::string(statuses_[number]) + "' already");
  statuses_[number] = words_.emplace_back(word);
  changed_ = stands_alone_ = true;
}

void TableBuilder::add_refusal(Refusal refusal, const std::string& word,
                               const std::string& cause) {
  std::vector<std::string_view> taken;
  taken.reserve(refusals_.size());
  for (const RefusalRow& each : refusals_) taken.push_back(each.word);
  check_new_word(word, taken, "refusal");
  require_of_table(
      refusal >= kFirstOwnRefusal &&
          std::ranges::count(refusals_, refusal, &RefusalRow::refusal) == 0,
      "the Refusal of '" + word + "' must be 32 or more, and that of no other");
  refusals_.push_back(
      {refusal, words_.emplace_back(word), words_.emplace_back(cause)});
}

void TableBuilder::add_property(const std::string& name) {
  check_plain_word(name);
  require_of_table(std::ranges::count(properties_, name) == 0,
                   "two properties are called '" + name + "'");
  properties_.push_back(name);
}

void TableBuilder::check_consumers() const {
  for (const Operation& row : operations_) {
    if (row.consumes == Kind::none) continue;
    require_of_table(
        std::ranges::count(kinds_, row.consumes, &MessageKind::kind) == 1,
        "'" + std::string(row.word) +
            "' takes a message that needs an add_message");
  }
}

Table TableBuilder::finish() {
  check_consumers();
  require_of_table(
      std::ranges::count(kinds_, "repayment", &MessageKind::word) <= 1,
      "the issuer's message is called 'repayment' already");
  require_of_table(!from_nothing_ || !honest_words_.empty(),
                   "name the steps of a payment with honest_payment");
  if (honest_words_.empty()) {
    for (const auto& [party, op] : kHonestPayment) {
      honest_words_.emplace_back(party, Table{}[op].word);
    }
  }
  for (const auto& [party, word] : honest_words_) {
    const auto row = std::ranges::find(operations_, word, &Operation::word);
    require_of_table(row != operations_.end() && row->by != Performer::terminal,
                     "an honest payment has the step '" + word +
                         "', which the purse lacks; name its steps with "
                         "honest_payment");
    honest_payment_.push_back({party, row->op});
  }
  std::ranges::find(fields_, Type::choice, &FieldRow::type)->choices =
      statuses_;
  return {operations_, kinds_,       honest_payment_, changed_,     fields_,
          refusals_,   &new_fields_, from_nothing_,   stands_alone_};
}

}  // namespace mondex::spec
