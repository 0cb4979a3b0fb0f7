// Our table, as a variant's file changes it.
#pragma once

#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "spec/table.hpp"

namespace mondex::spec {

inline constexpr std::size_t kMaxAddedMessages = 40;
inline constexpr std::size_t kMaxFields = 32;
inline constexpr Refusal kFirstOwnRefusal{32};

/// The steps of an honest payment, with each operation as its word.
using HonestWords = std::vector<std::pair<Party, std::string>>;

/// A field as a variant's file declares it.
struct Declaration {
  std::string word;
  Type type{};
  std::vector<std::string> choices{};
};
using Declarations = std::vector<Declaration>;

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
  /// Says more of the operation that was added last.
  void extend_operation(Performer by, const Declarations& arguments);
  void remove_operation(const std::string& word);
  /// Removes all our operations, messages and statuses.
  void start_from_nothing();
  /// `first` has the fields' words in a new purse.
  void add_fields(Keeper keeper, const Declarations& fields,
                  const Words<Native>& first);
  void add_status(Status status, const std::string& word);
  void add_refusal(Refusal refusal, const std::string& word,
                   const std::string& cause);
  void set_honest_payment(HonestWords steps) {
    honest_words_ = std::move(steps);
  }
  /// Checks that the name of a property can be part of an obligation's name.
  void add_property(const std::string& name);

  /// Checks that the changes fit together. The table refers to this object.
  Table finish();

 private:
  std::vector<FieldRow> rows_for(Keeper keeper, const Declarations& fields);
  void check_consumers() const;

  std::deque<std::string> words_;
  std::vector<std::string> properties_;
  std::vector<Operation> operations_{kOperations.begin(), kOperations.end()};
  std::vector<MessageKind> kinds_{kMessageKinds.begin(), kMessageKinds.end()};
  std::vector<FieldRow> fields_{kFields.begin(), kFields.end()};
  std::vector<std::string_view> statuses_{kStatusWords.begin(),
                                          kStatusWords.end()};
  std::deque<std::vector<std::string_view>> choices_;
  std::deque<std::vector<FieldRow>> arguments_;
  std::vector<RefusalRow> refusals_;
  ModelPurse<> new_fields_;
  HonestWords honest_words_;
  std::vector<HonestStep> honest_payment_;
  std::size_t next_op_ = number_of(Op::first_added);
  bool changed_ = false;
  bool from_nothing_ = false;
  bool stands_alone_ = false;
};

}  // namespace mondex::spec
