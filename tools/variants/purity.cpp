#include "tools/variants/purity.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <sstream>

#include "tools/variants/diagnostics.hpp"
#include "world/errors.hpp"

namespace mondex::variants {
namespace {

// Each pattern is a shell's, with @(a|b) for a choice.

struct Forbidden {
  const char* tokens;  ///< There is a pattern for each, with spaces between.
  const char* cause;
};

constexpr const char* kTestsDomain =
    "can tell machine words from the prover's symbols, so the proof might not "
    "be about the code that runs";
constexpr const char* kKeepsState =
    "can keep state, but a rule must be a function of its arguments";
constexpr const char* kReadsMemory =
    "works on raw memory, which the prover cannot follow";

constexpr std::array kForbidden = std::to_array<Forbidden>({
    {"@(Native|Symbolic|OnlyReads|proofs|sizeof|alignof|typeid|requires|"
     "concept)",
     kTestsDomain},
    {"@(is_same|same_as|is_*_v|__is_*|?(un)?(signed_)integral|convertible_to)",
     kTestsDomain},
    {"@(enable_if|conditional|void)_t", kTestsDomain},
    {"std : : @(is_!(sorted*|permutation)|enable_if|conditional)",
     kTestsDomain},
    {"if @(constexpr|consteval)", kTestsDomain},
    {"< >", kTestsDomain},
    {". term", kTestsDomain},
    {"numeric_limits",
     "gives 0 for the prover's symbols; write a constant such as UINT64_MAX"},
    {"catch", "can hide from the prover that it has not followed a path"},
    {"@(mutable|thread_local|const_cast|new|make_shared|make_unique)",
     kKeepsState},
    {"@(reinterpret_cast|bit_cast|union|?(__)asm?(__)|mem@(cpy|cmp|set|move))",
     kReadsMemory},
    {"@(__builtin_@(ia32_rd*|readcyclecounter|*_address)|__rdtsc*)",
     "asks the outside world, but a rule must be a function of its arguments"},
});

/// These look like the above, and mean the same in both domains.
constexpr std::array kHarmless = {
    "@(class|typename) * = Native",
    "numeric_limits < @(?(u)int+([0-9])_t|unsigned|int|long)",
    "numeric_limits < std : : ?(u)int+([0-9])_t",
    "@(less|greater) < >",
};

constexpr const char* kWritable = ".@(data|bss|tdata|tbss)*";
/// The loader makes this section read-only once it has filled it in.
constexpr const char* kReadOnly = ".data.rel.ro*";
/// Exceptions and <iostream> need these.
constexpr const char* kCompilersData = "@(DW.ref.*|std::__ioinit|.*)";

/// These are the parts of the C++ library that reach the outside world.
constexpr const char* kOutside =
    "*std::*@(chrono|random_device|fstream|filebuf|__basic_file|filesystem|"
    "thread|cin|pmr::|xalloc|_M_grow_words|set_terminate|_handler)*";

constexpr std::array kMayUse = {
    "@(*std::*|*mondex::*|*__cxxabiv1::*|typeinfo for *|operator new*|"
    "operator delete*)",
    "@(__cxa_*|__gxx_*|_Unwind_*|__dso_handle|_GLOBAL_OFFSET_TABLE_|"
    "__stack_chk_*|__dynamic_cast|__libc_single_threaded|__*[dt]i[234])",
    "@(mem@(cpy|move|set|cmp|chr)|bcmp|str@(len|cmp|ncmp|chr))",
    "@(?(f|sn|vsn)printf|?(f)puts|?(f)putc|putchar|fwrite|fflush|stdout|"
    "stderr)",
    // The command catches these when they are called, and names the rule.
    "@(exit|abort|__assert_fail)",
};

bool fits(const char* pattern, const std::string& text) {
  return fnmatch(pattern, text.c_str(), FNM_EXTMATCH) == 0;
}

/// How many tokens at the front fit the patterns: all of them, or 0.
std::size_t fitting(const char* patterns, std::span<const Token> tokens) {
  std::istringstream each(patterns);
  std::size_t count = 0;
  for (std::string pattern; each >> pattern; ++count) {
    if (count == tokens.size() || !fits(pattern.c_str(), tokens[count].text)) {
      return 0;
    }
  }
  return count;
}

void refuse_forbidden(std::span<const Token> tokens) {
  for (const auto& [patterns, cause] : kForbidden) {
    const std::size_t count = fitting(patterns, tokens);
    if (count == 0) continue;
    std::string words;
    for (const Token& token : tokens.first(count)) {
      words += token.text == "if" ? "if " : token.text;
    }
    throw world::BadInput(at_line(tokens[0].file, tokens[0].line,
                                  fmt::format("'{}' {}", words, cause)));
  }
}

std::string trimmed(const std::string& cell) {
  return cell.substr(0, cell.find_last_not_of(' ') + 1);
}

bool may_use(const std::string& name) {
  const auto allows = [&](const char* pattern) { return fits(pattern, name); };
  return !fits(kOutside, name) && std::ranges::any_of(kMayUse, allows);
}

}  // namespace

void check_source(std::span<const Token> tokens) {
  while (!tokens.empty()) {
    std::size_t harmless = 0;
    for (const char* patterns : kHarmless) {
      harmless = std::max(harmless, fitting(patterns, tokens));
    }
    if (harmless == 0) refuse_forbidden(tokens);
    tokens = tokens.subspan(std::max<std::size_t>(harmless, 1));
  }
}

void check_symbols(const std::string& symbols, const std::string& file) {
  std::istringstream rows(symbols);
  std::size_t count = 0;
  for (std::string row; std::getline(rows, row);) {
    if (row.find('|') == std::string::npos) continue;
    ++count;
    const std::string name = trimmed(row.substr(0, row.find('|')));
    const std::string section = trimmed(row.substr(row.rfind('|') + 1));
    if (fits(kWritable, section) && !fits(kReadOnly, section) &&
        !fits(kCompilersData, name)) {
      throw world::BadInput(fmt::format(
          "{} keeps state in '{}', but a rule must be a function of its "
          "arguments; make a constant constexpr",
          file, name));
    }
    if (section == "*UND*" && !may_use(name)) {
      throw world::BadInput(fmt::format(
          "{} uses '{}' from the outside world, but a rule must be a function "
          "of its arguments",
          file, name));
    }
  }
  if (count == 0) {
    throw world::BadInput("nm lists nothing that was compiled from " + file);
  }
}

}  // namespace mondex::variants
