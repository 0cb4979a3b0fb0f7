// Coq terms, simplified only in ways that Coq sees by computing. So a term may
// stand for its source in a proof, with no step in between.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>

#include "proofs/certificate/syntax.hpp"

namespace mondex::certificate {

/// Equal terms have the same number.
using Id = std::uint32_t;

struct Node {
  /// The parts of a `fun` are its variables and then its body.
  std::string head;
  std::vector<Id> parts;
  std::string type;      ///< It is empty for a function.
  std::vector<Id> free;  ///< The variables in it that a `fun` outside it binds.

  [[nodiscard]] bool is_scalar() const {
    return type == "bool" || type == "Z" || type == "Payment";
  }
  [[nodiscard]] bool is_number() const {
    return head.front() >= '0' && head.front() <= '9';
  }
};

/// A truth that is `then` if `test` holds, and else `otherwise`.
struct Split {
  Id test;
  Id then;
  Id otherwise;
  /// The truth as a function of its test, if computing does not show this.
  std::optional<Id> function{};
};

/// Is a definition of this name left folded until a proof needs its body?
bool stays_folded(const std::string& name);

class Terms {
 public:
  static constexpr Id kFalse = 0;
  static constexpr Id kTrue = 1;

  explicit Terms(const Source& source);

  void declare(const Binder& variable) { variables_[variable.name] = variable; }
  Id read(std::string_view text) { return evaluate(read_expression(text), {}); }
  const Node& operator[](Id id) const { return nodes_[id]; }

  Id make(const std::string& head, const std::vector<Id>& parts);
  /// A variable for a `fun` to bind. The same name gives the same one.
  Id bound(const std::string& name, const std::string& type);
  Id function(std::vector<Id> variables, Id body);

  /// The body of a folded definition, with its arguments.
  Id unfolded(Id call);
  /// Is it a truth about logs, such as `contains`? Many proofs need only that
  /// such a truth is the same for the same arguments.
  [[nodiscard]] bool is_about_logs(Id id) const;

  /// Takes one step into a truth, unless it is an atom.
  std::optional<Split> split(Id truth);

  /// An equal term, if a record in this one is an `if` or a folded call.
  std::optional<Id> without_records(Id scalar);

  /// Rebuilds a term with each of its largest scalar parts changed.
  Id with_scalars(Id id, const std::function<Id(Id)>& change);

 private:
  using Scope = std::map<std::string, Id>;

  Id evaluate(const Expression& expression, const Scope& scope);
  Id evaluate_match(const Expression& match, Scope scope);
  Id apply(Id function, std::vector<Id> arguments);
  Id substitute(Id id, std::map<Id, Id>& changes);
  std::optional<Id> simplified(const std::string& head,
                               const std::vector<Id>& parts);
  std::optional<Id> computed(const std::string& head, Id a, Id b);
  [[nodiscard]] std::string type_of(const std::string& head,
                                    const std::vector<Id>& parts) const;
  Id add(Node node);

  [[nodiscard]] bool hides_parts(Id id) const;
  std::optional<Id> find(Id id, bool in_scalars,
                         const std::function<bool(Id)>& wanted) const;
  Id replaced(Id id, Id part, Id by);

  const Source& source_;
  std::map<std::string, Binder> variables_;
  std::deque<Node> nodes_;
  std::map<std::pair<std::vector<Id>, std::string>, Id> made_;
  std::map<Id, Id> unfolded_;
};

}  // namespace mondex::certificate
