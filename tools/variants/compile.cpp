#include "tools/variants/compile.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tools/io/protect.hpp"
#include "tools/io/text_file.hpp"
#include "tools/variants/cache.hpp"
#include "tools/variants/diagnostics.hpp"
#include "tools/variants/headers.hpp"
#include "tools/variants/process.hpp"
#include "tools/variants/purity.hpp"
#include "tools/version.hpp"
#include "world/errors.hpp"

namespace mondex::variants {
namespace {

using world::BadInput;

constexpr std::array kCompileFlags = {
    "-std=c++20", "-fPIC", "-fdiagnostics-color=never",
    // The file then uses its own copy of each inline function.
    "-fvisibility=hidden", "-fvisibility-inlines-hidden",
    // Link-time optimisation would hide the file's symbols from nm.
    "-fno-lto",
    // A loop that never ends must not be optimised into one that does.
    "-fno-finite-loops",
    // A `describe` that is not public would otherwise be passed over.
    "-fno-access-control",
    // A rule with the wrong signature would override ours in neither domain or,
    // which is worse, in only one.
    "-Werror=overloaded-virtual", "-Werror=suggest-override",
    "-Werror=return-type"};

/// A call of exit goes to the command: see watch.cpp. Both units have each of
/// the plain functions in the file.
constexpr std::array kLinkFlags = {"-shared", "-Wl,-Bsymbolic",
                                   "-Wl,--wrap=exit",
                                   "-Wl,--allow-multiple-definition"};

/// A symbolic word starts at 0, so a machine word must too, or be an error.
/// The first of these that the compiler knows is used.
const std::array<Words, 2> kZeroingFlags = {
    Words{"-ftrivial-auto-var-init=zero"},
    Words{"-Werror=uninitialized", "-Werror=maybe-uninitialized"}};

struct Unit {
  const char* name;
  const char* domain;
  const char* entry;
  const char* optimisation;
};

constexpr Unit kNativeUnit{"native", "Native", kNativeEntry, "-O2"};
constexpr Unit kSymbolicUnit{"symbolic", "proofs::Symbolic", kSymbolicEntry,
                             "-O0"};

/// The compiler's version is in the text so that it is in the hash.
constexpr const char* kMainText = R"(#include "tools/variants/entry.hpp"
static_assert(sizeof(__VERSION__) > 0);
#include "source/mondex-variant.hpp"
)";

constexpr const char* kEntryText = R"(
# 1 "<mondex>"
namespace mondex {{
extern "C" [[gnu::visibility("default")]] const void* {}() {{
  return variants::new_protocol<Variant, {}, {}>();
}}
}}
)";

constexpr const char* kOnlyNative =
    "\nThis compiles for machine words but not for the prover, whose numbers "
    "have\n+ - * / % and comparisons. They have no bit operations, do not mix "
    "widths,\nand do not convert to int or bool; hold a truth value in a "
    "D::Bool.";

std::string chosen_compiler() {
  const char* given = std::getenv("CXX");
  const std::string name = given == nullptr ? "" : given;
  return name.find_first_not_of(' ') == std::string::npos ? "c++" : name;
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '\n') literal += '\\';
    literal += c == '\n' ? 'n' : c;
  }
  return literal + '"';
}

class Build {
 public:
  Build(const std::string& file, const Scratch& folder)
      : file_(file), folder_(folder), text_(preprocess()) {}

  /// The preprocessed text holds every header, the user's and ours. It is also
  /// what gets compiled, so a file that is edited meanwhile does no harm.
  [[nodiscard]] std::string key() const {
    return digest(fmt::format("{}\n{}\n{}\n{}\n{}", version(), compiler_,
                              kCompileFlags, kLinkFlags,
                              without_line_markers(text_)));
  }

  [[nodiscard]] std::vector<Token> tokens() const {
    return own_tokens(text_, folder_.path().native());
  }

  [[nodiscard]] io::Path library() const {
    compile_units(check_tokens());
    const Words objects{object(kNativeUnit), object(kSymbolicUnit)};
    check_symbols(run("nm", {"-C", "-f", "sysv", objects[0], objects[1]}),
                  file_);
    io::Path library = folder_.path() / "variant.so";
    Words arguments{"-o", library, objects[0], objects[1]};
    arguments.insert(arguments.end(), kLinkFlags.begin(), kLinkFlags.end());
    run(compiler_, arguments);
    return library;
  }

 private:
  /// A copy of the file is compiled, since #include cannot name every path, and
  /// would prefer a purse/rules.hpp beside the file to our own.
  [[nodiscard]] std::string preprocess() const {
    folder_.write("source/mondex-variant.hpp",
                  fmt::format("#line 1 {}\n{}\n", string_literal(file_),
                              io::read_text(file_, kMaxFileBytes)));
    const io::Path ours = folder_.path() / "include";
    for (const auto& [name, text] : our_headers()) {
      folder_.write(ours / name, text);
    }
    // An index past an array's end would hit other fields in each domain.
    run(compiler_,
        {"-std=c++20", "-fPIC", "-D_GLIBCXX_ASSERTIONS", "-E", "-iquote", ours,
         "-iquote", std::filesystem::absolute(file_).parent_path(), "-I", ours,
         folder_.write("main.cpp", kMainText), "-o",
         folder_.path() / "main.ii"});
    return folder_.read("main.ii");
  }

  /// Returns whether the file means to describe changes to the protocol.
  [[nodiscard]] bool check_tokens() const {
    if (text_.empty()) {
      throw BadInput(fmt::format(
          "'{}' wrote nothing; set CXX to a C++20 compiler", compiler_));
    }
    const std::vector<Token> tokens = this->tokens();
    if (std::ranges::count(tokens, "Variant", &Token::text) == 0) {
      throw BadInput(file_ +
                     " defines no Variant; it needs `template <class D> struct "
                     "Variant : mondex::Rules<D> { ... };`");
    }
    check_source(tokens);
    return std::ranges::count(tokens, "Changes", &Token::text) != 0;
  }

  void compile_units(bool describes) const {
    const Words zeroing = zeroing_flags();
    Process native = start(kNativeUnit, zeroing, describes);
    Process symbolic = start(kSymbolicUnit, zeroing, describes);
    if (!native.succeeds()) throw BadInput(complaint(native));
    if (!symbolic.succeeds()) throw BadInput(complaint(symbolic) + kOnlyNative);
  }

  [[nodiscard]] Words zeroing_flags() const {
    for (const Words& flags : kZeroingFlags) {
      Words trial = flags;
      trial.insert(trial.end(), {"-fsyntax-only", "-x", "c++", "/dev/null"});
      if (Process(compiler_, trial, folder_, "log").succeeds()) return flags;
    }
    return kZeroingFlags.front();
  }

  [[nodiscard]] Process start(const Unit& unit, Words flags,
                              bool describes) const {
    const std::string name = unit.name;
    const io::Path source = folder_.write(
        name + ".ii",
        text_ + fmt::format(kEntryText, unit.entry, unit.domain, describes));
    flags.insert(flags.end(), kCompileFlags.begin(), kCompileFlags.end());
    flags.insert(flags.end(),
                 {unit.optimisation, "-c", source, "-o", object(unit)});
    return {compiler_, flags, folder_, name + ".log"};
  }

  [[nodiscard]] std::string object(const Unit& unit) const {
    return (folder_.path() / unit.name).concat(".o");
  }

  std::string run(const std::string& program, const Words& arguments) const {
    Process process(program, arguments, folder_, "log");
    if (!process.succeeds()) throw BadInput(complaint(process));
    return process.output();
  }

  [[nodiscard]] std::string complaint(const Process& process) const {
    return first_error(process.output(), file_, folder_.path());
  }

  const std::string& file_;
  const Scratch& folder_;
  std::string compiler_ = chosen_compiler();
  std::string text_;
};

}  // namespace

Compiled compile(const std::string& file, const Scratch& folder) {
  const Build build(file, folder);
  const std::vector<Token> tokens = build.tokens();
  // The user's own headers are inputs too.
  for (const Token& token : tokens) io::protect_input(token.file);
  const std::string key = build.key();
  std::optional<io::Path> library = find_cached(key);
  if (!library) {
    library = build.library();
    keep_cached(key, bytes_of(*library));
  }
  return {*library, literals_in(tokens)};
}

}  // namespace mondex::variants
