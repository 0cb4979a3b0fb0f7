// The symbols from which a certificate's definitions are made, and a printer
// that knows their names in Coq.
#pragma once

#include "proofs/certificate/names.hpp"

namespace mondex::certificate {

/// The text that takes the place of each @NAME@ in model.v and proof.v.
using Sections = std::map<std::string, std::string>;

/// Any world in which no message is lost.
struct AnyLossless : proofs::AnyWorldOf {
  static proofs::Bool visible(const auto& message) { return sent(message); }
};

struct Symbols {
  explicit Symbols(const spec::Protocol<Symbolic>& of);
  Symbols(const Symbols&) = delete;
  Symbols& operator=(const Symbols&) = delete;

  /// Any step of the operation by `me`. Its arguments get their names.
  spec::Step<Symbolic> step(const spec::Operation& row);

  std::string text(const auto& value) {
    return printer.print(value_of(value)).text;
  }

  /// A definition by cases on the operation, with `otherwise` for each case in
  /// which the body is just that.
  std::string by_operation(
      const std::string& heading, const std::string& otherwise,
      const std::function<std::string(const spec::Step<Symbolic>&)>& body);

  proofs::Context context;
  const spec::Protocol<Symbolic>& protocol;
  const spec::Table& table = protocol.table;
  Printer printer;
  std::string log_functions;  ///< Their definitions.

  AnyLossless w{proofs::AnyWorldOf(table)};
  proofs::Name me = proofs::arbitrary<proofs::Name>("step.actor");
  proofs::Name n = proofs::arbitrary<proofs::Name>("n");
  proofs::AnyPayment p = proofs::arbitrary<proofs::AnyPayment>("p");
  proofs::AnyPayment q = proofs::arbitrary<proofs::AnyPayment>("q");
  Log<Symbolic> l = proofs::arbitrary<Log<Symbolic>>("l");
  proofs::AnyPurse c;
  spec::Effect<Symbolic> o;

 private:
  proofs::AnyPurse any_card(const std::string& name);
  void name_card(const std::string& name, const proofs::AnyPurse& card);
  void define_log_functions();
  void recognise_the_world();
};

/// `Definition heading := body.`
std::string definition(const std::string& heading, const std::string& body);

}  // namespace mondex::certificate
