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
                   "a variant can add at most 8 messages");
  kinds_.push_back({kind, words_.emplace_back(word), sender});
  changed_ = true;
}

void TableBuilder::add_operation(const std::string& word, Takes takes,
                                 Kind consumes, First first) {
  check_plain_word(word);
  require_of_table(word != "init", "'init' is the name of the initial state");
  require_of_table(next_op_ < kMaxOperations,
                   "a variant can add at most 19 operations");
  const auto same_word = std::ranges::find(operations_, word, &Operation::word);
  if (same_word != operations_.end()) {
    require_of_table(is_ours(same_word->op), "'" + word + "' is added twice");
    remove_operation(word);
  }
  operations_.push_back({static_cast<Op>(next_op_++), words_.emplace_back(word),
                         Performer::purse, takes, consumes, first});
  changed_ = true;
}

void TableBuilder::remove_operation(const std::string& word) {
  const auto found = std::ranges::find(operations_, word, &Operation::word);
  require_of_table(found != operations_.end() && found->by == Performer::purse,
                   "a purse has no operation '" + word + "' to remove");
  operations_.erase(found);
  changed_ = true;
}

void TableBuilder::add_property(const std::string& name) {
  check_plain_word(name);
  require_of_table(std::ranges::count(properties_, name) == 0,
                   "two properties are called '" + name + "'");
  properties_.push_back(name);
}

// A message is delivered by its kind alone, so one operation takes each kind.
void TableBuilder::check_consumers() const {
  for (const Operation& row : operations_) {
    if (row.takes != Takes::payment) continue;
    const std::string word(row.word);
    require_of_table(
        std::ranges::count(kinds_, row.consumes, &MessageKind::kind) == 1,
        "'" + word + "' takes a message that needs an add_message");
    require_of_table(
        std::ranges::count(operations_, row.consumes, &Operation::consumes) ==
            1,
        "'" + word +
            "' and another operation take the same kind of message; "
            "remove one");
  }
}

Table TableBuilder::finish() {
  check_consumers();
  if (honest_words_.empty()) {
    for (const auto& [party, op] : kHonestPayment) {
      honest_words_.emplace_back(party, Table{}[op].word);
    }
  }
  for (const auto& [party, word] : honest_words_) {
    const auto row = std::ranges::find(operations_, word, &Operation::word);
    require_of_table(row != operations_.end() && row->by == Performer::purse,
                     "an honest payment has the step '" + word +
                         "', which the purse lacks; name its steps with "
                         "honest_payment");
    honest_payment_.push_back({party, row->op});
  }
  return {operations_, kinds_, honest_payment_, changed_};
}

}  // namespace mondex::spec
