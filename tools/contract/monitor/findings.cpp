#include "tools/contract/monitor/findings.hpp"

namespace mondex::contract {

std::string_view Audit::outcome() const {
  if (findings.empty()) return cut_off.empty() ? "holds" : "inconclusive";
  return findings[0].kind == Finding::Kind::unmet ? "unmet" : "violated";
}

void Audit::note(Finding where, Finding::Kind kind,
                 const std::vector<std::string>& items) {
  where.kind = kind;
  for (const std::string& item : items) {
    where.what = item;
    if (findings.size() == kMaxFindings)
      throw world::Inconclusive("there are more than 20 findings");
    findings.push_back(where);
  }
}

void Audit::note(const Finding& where, const std::string& step,
                 const Monitor::Result& result) {
  if (!result.refusal.empty())
    note(where, Finding::Kind::refused, {step + ": " + result.refusal});
  note(where, Finding::Kind::violated, result.violated);
}

Audit audit_within_limits(const std::function<void(Audit&)>& fill) {
  Audit audit;
  try {
    fill(audit);
  } catch (const world::Inconclusive& error) {
    audit.cut_off = error.what();
  }
  return audit;
}

}  // namespace mondex::contract
