// A page is fixed, apart from one block of JSON. Its script puts that on the
// screen as text nodes, so nothing from a user's file can become markup.
#include "tools/report/html.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "report_files.hpp"
#include "tools/report/docs.hpp"

namespace mondex::report {
namespace {

constexpr std::string_view kDocument = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>Mondex</title>
<style>
{}</style>
</head>
<body>
<noscript>This page needs JavaScript. It loads nothing from anywhere.</noscript>
<main></main>
<script id="data" type="application/json">{}</script>
<script>
"use strict";
{{
{}{}{}}}
</script>
</body>
</html>
)";

/// The marks are Unicode's isolates, which are dropped from every file that we
/// read. So no name or comment can imitate them.
std::string marked(Native::Name name) {
  return fmt::format("\xE2\x81\xA8{}\xE2\x81\xA9", name);
}

void mark_names(std::vector<world::Expectation>& expectations,
                const world::Labels& labels) {
  for (world::Expectation& each : expectations) {
    if (each.purse == 0) continue;
    each.text.replace(each.text.find(' ') + 1, labels.text(each.purse).size(),
                      marked(each.purse));
  }
}

}  // namespace

std::string html(nlohmann::ordered_json data,
                 const nlohmann::ordered_json& own_words,
                 std::string_view script) {
  data["glossary"] = glossary();
  data["glossary"]["Own"] = own_words;
  std::string escaped;
  for (const char c :
       data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {
    // With every < escaped, nothing in the data can end its script element.
    escaped += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  }
  return fmt::format(kDocument, files::kStyle, escaped, files::kWords,
                     files::kState, script);
}

world::Scenario with_marked_names(world::Scenario scenario) {
  mark_names(scenario.expectations, scenario.labels);
  for (world::Line& line : scenario.lines)
    mark_names(line.expectations, scenario.labels);
  world::Labels numbers(scenario.labels.table());
  for (const auto& [name, label] : scenario.labels.by_name())
    numbers.add(name, marked(name));
  scenario.labels = numbers;
  return scenario;
}

nlohmann::ordered_json names_of(const world::Labels& labels) {
  nlohmann::ordered_json names;
  for (const auto& [name, label] : labels.by_name())
    names[std::to_string(name)] = label;
  return names;
}

}  // namespace mondex::report
