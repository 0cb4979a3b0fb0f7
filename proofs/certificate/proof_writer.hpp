// Writes the steps of a proof by resolution as Coq terms. Only those that a
// goal rests on are written.
#pragma once

#include <set>

#include "proofs/certificate/resolution.hpp"

namespace mondex::certificate {

class ProofWriter {
 public:
  ProofWriter(Terms& terms, const Resolution& resolution)
      : terms_(terms), resolution_(resolution) {}

  /// The name of a proof that a truth has the value that is settled for it.
  std::string settled(Id truth);

  std::string definitions;  ///< What those names need, in order.
  /// Lemmas about numbers and payments. Most serve many steps, in every case.
  std::set<std::string> lemmas;

 private:
  std::string name(Id id);
  std::string written(Id id);
  std::string statement(Literal literal);
  std::string use(std::size_t number, const std::set<Id>& supposed);
  std::string deduce(Deduction step, std::set<Id>& supposed);
  std::string proof_of(std::size_t number);
  std::string split(Id truth);
  std::string learned(const Clause& clause);
  std::string by_lemma(const Clause& clause);
  /// Gives the name, and writes `Definition name body().` the first time.
  std::string define(const std::string& name,
                     const std::function<std::string()>& body);

  Terms& terms_;
  const Resolution& resolution_;
  std::set<std::string> defined_;
};

}  // namespace mondex::certificate
