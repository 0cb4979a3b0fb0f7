#include "tools/cli/flags.hpp"

#include <CLI/CLI.hpp>
#include <regex>

#include "tools/io/text_file.hpp"

namespace mondex::cli {
namespace {

std::string not_empty(const std::string& name) {
  if (name.empty()) throw world::BadInput("the name is empty");
  return name;
}

std::string not_a_stream(const std::string& name) {
  if (name != io::kStandardStream) return not_empty(name);
  throw world::BadInput(
      "this cannot be standard input or output; for a file named -, write ./-");
}

// CLI11 knows the units, but would read 020 as octal. So it is asked only for
// the size of the unit. Version 0.1.0 took a plus sign too, and hexadecimal
// before a unit.
std::uint64_t bytes_in(const std::string& size) {
  const std::regex form(
      R"( *\+?(?:0[xX]([[:xdigit:]]*\d)(?!$)|(\d+))([a-zA-Z ]*))");
  constexpr std::size_t kMaxLength = 100;
  std::smatch part;
  const bool fits = size.size() <= kMaxLength && regex_match(size, part, form);
  std::string unit = fits ? "1" + part.str(3) : "";
  if (!fits || !CLI::AsSizeValue(false)(unit).empty()) {
    throw world::BadInput(
        fmt::format("'{}' is not a whole size, such as 1500M or 2G", size));
  }
  const std::string count =
      part[1].matched
          ? std::to_string(std::strtoull(part.str(1).c_str(), nullptr, 16))
          : part.str(2);
  const std::uint64_t each = std::stoull(unit);
  return each * decimal<std::uint64_t>(count, 1, UINT64_MAX / each);
}

}  // namespace

Flag Flag::required() { return Flag(option_->required()->default_str("")); }

Flag Flag::needs(const char* other) {
  return Flag(option_->needs(std::string(other)));
}

Flag Flag::excludes(const char* other) {
  return Flag(option_->excludes(std::string(other)));
}

Flag Flag::placeholder(const char* word) {
  return Flag(option_->type_name(word));
}

Flag Flag::default_text(const std::string& text) {
  return Flag(option_->default_str(text));
}

Flag Flag::heading(const char* title) { return Flag(option_->group(title)); }

Flag Flag::sets(bool& given) {
  return Flag(option_->each([&given](const std::string&) { given = true; }));
}

Flag Flags::toggle(const char* name, bool& target, const char* help,
                   bool value) {
  return Flag(
      app_.add_flag_callback(name, [&target, value] { target = value; }, help));
}

namespace {

/// A refusal of the value then names the flag.
Flags::Setter for_flag(const char* name, Flags::Setter set) {
  return [name, set = std::move(set)](const std::string& given) {
    try {
      set(given);
    } catch (const world::BadInput& error) {
      throw CLI::ValidationError(name, error.what());
    }
  };
}

}  // namespace

Flag Flags::custom(const char* name, Setter set, const char* help) {
  return Flag(app_.add_option_function<std::string>(
      name, for_flag(name, std::move(set)), help));
}

Flag Flags::repeated(const char* name, const Setter& set, const char* help) {
  using Values = std::vector<std::string>;
  const auto set_each = [each = for_flag(name, set)](const Values& given) {
    for (const std::string& value : given) each(value);
  };
  return Flag(
      app_.add_option_function<Values>(name, set_each, help)->delimiter(','));
}

Flag Flags::text(const char* name, std::string& target, const char* help) {
  return custom(
      name, [&target](const std::string& given) { target = given; }, help);
}

Flag Flags::nonempty(const char* name, std::string& target, const char* help) {
  const auto set = [&target](const std::string& given) {
    target = not_empty(given);
  };
  return custom(name, set, help);
}

Flag Flags::texts(const char* name, std::vector<std::string>& target,
                  const char* help) {
  return Flag(app_.add_option(name, target, help));
}

Flag Flags::texts(const char* name, std::set<std::string>& target,
                  const char* help) {
  return Flag(app_.add_option(name, target, help));
}

Flag Flags::input(const char* name, std::string& target, const char* help) {
  streams_.add_input(name, target);
  return nonempty(name, target, help).placeholder("FILE");
}

Flag Flags::inputs(const char* name, std::vector<std::string>& target,
                   const char* help) {
  const auto note = [&streams = streams_, name](const std::string& given) {
    streams.add_input_copy(name, given);
  };
  return Flag(app_.add_option(name, target, help)->each(note))
      .placeholder("FILE");
}

Flag Flags::output(const char* name, std::string& target, const char* help) {
  streams_.add_output(name, target);
  return nonempty(name, target, help).placeholder("FILE");
}

Flag Flags::variant(const char* name, std::string& target, const char* help) {
  streams_.set_variant(target);
  return nonempty(name, target, help).placeholder("NAME");
}

Flag Flags::path(const char* name, std::string& target, const char* help) {
  const auto set = [&target](const std::string& given) {
    target = not_a_stream(given);
  };
  streams_.add_path(target);
  return custom(name, set, help).placeholder("FILE");
}

Flag Flags::paths(const char* name, std::vector<std::string>& target,
                  const char* help) {
  const auto check = [](const std::string& given) {
    try {
      not_a_stream(given);
    } catch (const world::BadInput& error) {
      throw CLI::ValidationError(error.what());
    }
  };
  return Flag(app_.add_option(name, target, help)->each(check));
}

Flag Flags::query_folder(const char* name, std::string& target,
                         const char* help) {
  streams_.set_query_folder(target);
  return path(name, target, help).placeholder("DIR");
}

Flag Flags::size(const char* name, std::uint64_t& target, const char* help) {
  const auto set = [&target](const std::string& given) {
    target = bytes_in(given);
  };
  return custom(name, set, help).placeholder("SIZE");
}

Flag Flags::word(const char* name, std::string& target, const char* help,
                 const std::vector<std::string>& words) {
  const auto set = [&target](const std::string& given) { target = given; };
  return one_of(name, set, help, words);
}

Flag Flags::one_of(const char* name, Setter set, const char* help,
                   const std::vector<std::string>& words) {
  custom(name, std::move(set), help);
  return Flag(
      app_.get_option(name)->transform(CLI::IsMember(words, CLI::ignore_case)));
}

}  // namespace mondex::cli
