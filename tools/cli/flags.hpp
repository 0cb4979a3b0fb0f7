// How flags are declared and checked. CLI11 is slow to compile, so only
// main.cpp includes this.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <limits>
#include <map>
#include <optional>

#include "tools/cli/output.hpp"

namespace mondex::cli {

/// CLI11 alone reads 010 as octal and lets "nan" through any range.
template <class T>
CLI::Validator between(T min, T max) {
  const auto check = [=](std::string& text) {
    T value{};
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error == std::errc{} && stop == end && value >= min && value <= max) {
      text = fmt::format("{}", value);
      return std::string();
    }
    return fmt::format("'{}' is not a {} from {} to {}", text,
                       std::is_integral_v<T> ? "whole number" : "number", min,
                       max);
  };
  return {check, ""};
}

/// CLI11's own message for 1.5G names a C++ type and no remedy.
inline CLI::Validator byte_size() {
  const auto check = [](std::string& text) {
    const std::string given = text;
    try {
      return CLI::AsSizeValue(false)(text);
    } catch (const CLI::ValidationError&) {
      return fmt::format("'{}' is not a whole size, such as 1500M or 2G",
                         given);
    }
  };
  return {check, ""};
}

template <class T>
CLI::Option* number(
    CLI::App& app, const char* name, T& value, const char* help,
    std::type_identity_t<T> min = 0,
    std::type_identity_t<T> max = std::numeric_limits<T>::max()) {
  return app.add_option(name, value, help)
      ->type_name("N")
      ->transform(between(min, max))
      ->capture_default_str();
}

template <class T>
CLI::Option* optional_number(CLI::App& app, const char* name,
                             std::optional<T>& value, const char* help) {
  return app.add_option(name, value, help)
      ->type_name("N")
      ->transform(between<T>(0, std::numeric_limits<T>::max()));
}

CLI::Option* path(CLI::App& app, const char* name, auto& value,
                  const char* help) {
  const auto check = [](const std::string& text) {
    return text.empty() ? "the name is empty" : "";
  };
  return app.add_option(name, value, help)->type_name("FILE")->check(check);
}

template <class E>
CLI::Option* choice(CLI::App& app, const char* name, E& value, const char* help,
                    const std::map<std::string, E>& words) {
  const auto set = [&value, words](const std::string& word) {
    value = words.at(word);
  };
  return app.add_option_function<std::string>(name, set, help)
      ->check(CLI::IsMember(words, CLI::ignore_case))
      ->transform(CLI::detail::to_lower);
}

}  // namespace mondex::cli
