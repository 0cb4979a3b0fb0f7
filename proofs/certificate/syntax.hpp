// Reads the records and definitions of a Coq text, in the small part of the
// language that a certificate's model uses. The proof is then found for the
// very text that Coq will check it against.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace mondex::certificate {

struct Binder {
  std::string name;
  std::string type;  ///< For a function, the type of its result.
  std::size_t arity = 0;
};

/// A name or a number with its arguments, or else `if`, `let`, `fun` or
/// `match`. An arm of a match has a constructor as its head, and its result as
/// its part.
struct Expression {
  std::string head;
  std::vector<Expression> parts{};
  std::vector<Binder> binders{};
};

struct Definition {
  std::vector<Binder> parameters;
  std::string result;
  Expression body;
};

struct Field {
  Binder binder;
  std::string constructor;
  std::size_t place = 0;
};

struct Source {
  std::map<std::string, Definition> definitions;
  std::map<std::string, Field> fields;
  std::map<std::string, std::string>
      records;  ///< The type of each constructor.
};

/// It passes over lemmas, fixpoints and definitions of propositions.
Source read_source(std::string_view text);

Expression read_expression(std::string_view text);

}  // namespace mondex::certificate
