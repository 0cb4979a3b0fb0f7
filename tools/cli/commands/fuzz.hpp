// `mondex fuzz`.
#pragma once

#include "props/fuzz/fuzz.hpp"
#include "tools/cli/output.hpp"

namespace mondex::cli {

struct FuzzCommand {
  props::FuzzOptions options;
  std::string variant;
  std::string trace;
  bool json = false;

  [[nodiscard]] Exit run() const;
};

std::string summary(const props::Fuzzing& result,
                    const props::FuzzOptions& options);
Json to_json(const props::Fuzzing& result, const props::FuzzOptions& options);

}  // namespace mondex::cli
