// Our table, as a variant's file changes it.
#pragma once

#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "spec/table.hpp"

namespace mondex::spec {

inline constexpr std::size_t kMaxAddedMessages = 8;

/// The steps of an honest payment, with each operation as its word.
using HonestWords = std::vector<std::pair<Party, std::string>>;

/// A change that makes no sense throws std::invalid_argument, with the cause.
class TableBuilder {
 public:
  TableBuilder() = default;
  /// The rows refer to the words that it keeps.
  TableBuilder(const TableBuilder&) = delete;
  TableBuilder& operator=(const TableBuilder&) = delete;

  void add_message(Kind kind, const std::string& word, Party sender);
  /// Adds an operation of the purse. It replaces one of ours of the same word.
  void add_operation(const std::string& word, Takes takes, Kind consumes,
                     First first);
  void remove_operation(const std::string& word);
  void set_honest_payment(HonestWords steps) {
    honest_words_ = std::move(steps);
  }
  /// Checks that the name of a property can be part of an obligation's name.
  void add_property(const std::string& name);

  /// Checks that the changes fit together. The table refers to this object.
  Table finish();

 private:
  void check_consumers() const;

  std::deque<std::string> words_;
  std::vector<std::string> properties_;
  std::vector<Operation> operations_{kOperations.begin(), kOperations.end()};
  std::vector<MessageKind> kinds_{kMessageKinds.begin(), kMessageKinds.end()};
  HonestWords honest_words_;
  std::vector<HonestStep> honest_payment_;
  std::size_t next_op_ = number_of(Op::first_added);
  bool changed_ = false;
};

}  // namespace mondex::spec
