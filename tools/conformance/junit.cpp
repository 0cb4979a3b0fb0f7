#include "tools/conformance/junit.hpp"

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

namespace mondex::conformance {
namespace {

using world::Verdict;

void add_outcome(pugi::xml_node test, const TestResult& result) {
  if (result.skipped) test.append_child("skipped");
  if (result.verdict == Verdict::holds) return;
  pugi::xml_node fault = test.append_child(
      result.verdict == Verdict::violated ? "failure" : "error");
  fault.append_attribute("message") = result.difference.c_str();
  fault.text() = result.scenario.c_str();
}

}  // namespace

std::string junit_xml(const std::vector<props::ConformanceTest>& suite,
                      const std::vector<TestResult>& results) {
  const auto count = [&](Verdict verdict) {
    return std::ranges::count(results, verdict, &TestResult::verdict);
  };
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuite");
  root.append_attribute("name") = "mondex conform";
  root.append_attribute("tests") = suite.size();
  root.append_attribute("failures") = count(Verdict::violated);
  root.append_attribute("errors") = count(Verdict::inconclusive);
  root.append_attribute("skipped") =
      std::ssize(suite) - std::ssize(results) +
      std::ranges::count(results, true, &TestResult::skipped);
  for (std::size_t i = 0; i < suite.size(); ++i) {
    pugi::xml_node test = root.append_child("testcase");
    test.append_attribute("classname") = "conform";
    test.append_attribute("name") = suite[i].name.c_str();
    if (i < results.size()) {
      add_outcome(test, results[i]);
    } else {
      test.append_child("skipped");
    }
  }
  std::ostringstream xml;
  document.save(xml, "  ",
                pugi::format_indent | pugi::format_skip_control_chars);
  return xml.str();
}

}  // namespace mondex::conformance
