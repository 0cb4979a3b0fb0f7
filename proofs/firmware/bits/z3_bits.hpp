// Asks Z3 about bit-vectors.
#pragma once

#include <filesystem>

#include "proofs/firmware/bits/guesser.hpp"
#include "proofs/smt/term.hpp"

namespace mondex::firmware {

class Z3Bits {
 public:
  /// Each query is written to a file whose path begins with `export_to`, unless
  /// that is empty.
  Z3Bits(double timeout_seconds, std::filesystem::path export_to)
      : timeout_seconds_(timeout_seconds), export_to_(std::move(export_to)) {}

  struct Answer {
    bool satisfiable = false;
    Values values;
    /// If there is no solution, some of the conditions that already have none.
    std::vector<Bit> core;
  };

  /// Can the conditions all hold? Throws Inconclusive if Z3 does not say.
  Answer ask(std::span<const Bit> conditions);

  [[nodiscard]] std::size_t queries() const { return queries_; }

 private:
  void export_query(std::span<const Bit> conditions, const char* status);
  proofs::Term as_truth(Bit bit);
  proofs::Term as_vector(Bits bits);
  proofs::Term translate(Bits term);

  proofs::Context context_;
  double timeout_seconds_;
  std::filesystem::path export_to_;
  std::size_t queries_ = 0;
  std::unordered_map<std::uint32_t, proofs::Term> translated_;
};

}  // namespace mondex::firmware
