// What a certificate calls the parts of a protocol. Each of a user's words gets
// a prefix, so that none can be mistaken for one of ours or of Coq's.
#pragma once

#include "proofs/certificate/printer.hpp"
#include "spec/protocol.hpp"

namespace mondex::certificate {

/// Different words give different identifiers.
std::string identifier(std::string_view prefix, std::string_view word);

/// The text, changed so that it cannot end a comment.
std::string in_comment(std::string_view text);
std::string comment(std::string_view text);

std::string field_name(const spec::FieldRow& field);

/// The names of the protocol's messages and of its refusals, by their numbers.
std::map<std::string, std::string> kind_names(const spec::Table& table);
std::map<std::string, std::string> refusal_names(const spec::Table& table);

/// A field of a card, or an argument of an operation.
struct Part : Named {
  std::uint64_t most = 0;  ///< For a number, the largest that its type holds.
};

std::vector<Part> parts_of(const spec::Table& table,
                           const proofs::AnyPurse& card);
std::vector<Part> parts_of(const spec::Table& table,
                           const spec::Step<Symbolic>& step);

/// The step's operation with its arguments, as a term.
Text operation_in(const spec::Table& table, const spec::Step<Symbolic>& step,
                  Printer& printer);

/// The operations that a certificate has. Losing a message is not one.
std::vector<spec::Operation> operations_of(const spec::Table& table);

}  // namespace mondex::certificate
