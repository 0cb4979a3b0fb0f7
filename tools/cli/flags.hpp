// How a command declares its flags. CLI11 does the parsing, and is kept out of
// this header because it is slow to compile.
#pragma once

#include <fmt/format.h>

#include <charconv>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/cli/streams.hpp"
#include "world/errors.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace mondex::cli {

/// One declared flag. The calls can be chained.
class Flag {
 public:
  explicit Flag(CLI::Option* option) : option_(option) {}

  Flag required();
  /// The other flag must have been declared already.
  Flag needs(const char* other);
  Flag excludes(const char* other);
  /// Sets the word that stands for the value in the help, such as FILE.
  Flag placeholder(const char* word);
  /// Sets what the help gives as the default. An empty text hides it.
  Flag default_text(const std::string& text);
  /// Lists the flag under this heading in the help.
  Flag heading(const char* title);
  /// Sets `given` if the user gives this flag.
  Flag sets(bool& given);

 private:
  CLI::Option* option_;
};

/// Reads a decimal number, whatever zeros it begins with. Throws BadInput.
template <class T>
T decimal(const std::string& text, T min, T max) {
  T value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error == std::errc{} && stop == end && value >= min && value <= max) {
    return value;
  }
  throw world::BadInput(
      fmt::format("'{}' is not a {} from {} to {}", text,
                  std::is_integral_v<T> ? "whole number" : "number", min, max));
}

/// The flags of one command. A name with no dashes is a positional argument.
/// Each target must outlive the parsing, and holds the default until then.
class Flags {
 public:
  using Setter = std::function<void(const std::string&)>;

  Flags(CLI::App& app, Streams& streams) : app_(app), streams_(streams) {}

  /// A flag with no value, which sets `target` to `value`.
  Flag toggle(const char* name, bool& target, const char* help,
              bool value = true);

  /// A flag with one value. `set` refuses a value by throwing BadInput.
  Flag custom(const char* name, Setter set, const char* help);

  /// The same, but the flag may be given again, and `set` gets each value.
  Flag repeated(const char* name, const Setter& set, const char* help);

  Flag text(const char* name, std::string& target, const char* help);
  Flag nonempty(const char* name, std::string& target, const char* help);
  Flag texts(const char* name, std::vector<std::string>& target,
             const char* help);
  Flag texts(const char* name, std::set<std::string>& target, const char* help);

  /// A text file to read, or `-` for standard input.
  Flag input(const char* name, std::string& target, const char* help);
  Flag inputs(const char* name, std::vector<std::string>& target,
              const char* help);
  /// A text file to write, or `-` for standard output.
  Flag output(const char* name, std::string& target, const char* help);
  /// The name of a variant, or its file, which no output may replace.
  Flag variant(const char* name, std::string& target, const char* help);
  /// A card, a database or a program, for which no stream can stand in.
  Flag path(const char* name, std::string& target, const char* help);
  Flag paths(const char* name, std::vector<std::string>& target,
             const char* help);
  /// A folder in which to write files that end in `.smt2`.
  Flag query_folder(const char* name, std::string& target, const char* help);

  /// A number of bytes, with or without a unit such as M or G.
  Flag size(const char* name, std::uint64_t& target, const char* help);

  template <class T>
  Flag number(const char* name, T& target, const char* help,
              std::type_identity_t<T> min = 0,
              std::type_identity_t<T> max = std::numeric_limits<T>::max()) {
    const auto set = [=, &target](const std::string& given) {
      target = decimal<T>(given, min, max);
    };
    return custom(name, set, help)
        .placeholder("N")
        .default_text(fmt::to_string(target));
  }

  template <class T>
  Flag number(const char* name, std::optional<T>& target, const char* help) {
    const auto set = [&target](const std::string& given) {
      target = decimal<T>(given, 0, std::numeric_limits<T>::max());
    };
    return custom(name, set, help).placeholder("N");
  }

  /// One of some words, in upper or lower case, each with its meaning.
  template <class T>
  Flag choice(const char* name, T& target, const char* help,
              const std::vector<std::pair<std::string, T>>& meanings) {
    std::vector<std::string> words;
    words.reserve(meanings.size());
    for (const auto& each : meanings) words.push_back(each.first);
    const auto set = [&target, meanings](const std::string& given) {
      for (const auto& [word, meaning] : meanings) {
        if (word == given) target = meaning;
      }
    };
    return one_of(name, set, help, words);
  }

  /// One of some words. `target` gets the word as it is spelt in `words`.
  Flag word(const char* name, std::string& target, const char* help,
            const std::vector<std::string>& words);

 private:
  Flag one_of(const char* name, Setter set, const char* help,
              const std::vector<std::string>& words);

  CLI::App& app_;
  Streams& streams_;
};

}  // namespace mondex::cli
