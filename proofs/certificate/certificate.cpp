#include "proofs/certificate/certificate.hpp"

#include <boost/algorithm/string/trim.hpp>

#include "proofs/certificate/cases.hpp"
#include "proofs/certificate/examples.hpp"
#include "proofs/certificate/files.hpp"
#include "proofs/certificate/model.hpp"

namespace mondex::certificate {
namespace {

/// Puts each section in the place of the line that has its name between @
/// signs. One that is not written yet is left out.
std::string filled(std::string_view form, const Sections& sections) {
  std::string text;
  for (std::size_t at = form.find("\n@"); at != std::string_view::npos;
       at = form.find("\n@")) {
    const std::size_t end = form.find('@', at + 2);
    const auto section =
        sections.find(std::string(form.substr(at + 2, end - at - 2)));
    text += form.substr(0, at + 1);
    if (section != sections.end())
      text += boost::trim_right_copy(section->second);
    form.remove_prefix(end + 1);
  }
  return text += form;
}

}  // namespace

std::string write(const proofs::Variant& variant,
                  const proofs::Argument& argument, const Options& options) {
  const std::string form = std::string(kModel) + "\n" + std::string(kProof);
  Symbols symbols(variant.symbolic);
  Sections sections;
  for (const std::string& line : options.about)
    sections["about"] += wrapped(in_comment(line), 3) + "\n";
  write_cards(symbols, sections);
  write_rules(symbols, sections);
  write_world(symbols, sections);
  const std::vector<Fact> facts = write_claims(symbols, argument, sections);
  const Source source = read_source(filled(form, sections));
  write_examples(symbols, variant.native, options.runs, sections);
  write_cases(symbols, facts, source, options.threads, sections);
  return filled(form, sections);
}

}  // namespace mondex::certificate
