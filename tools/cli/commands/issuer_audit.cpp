// `mondex issuer audit` compares the cards with the books.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/issuer_common.hpp"
#include "tools/issuer/reading.hpp"

namespace mondex::cli {

struct IssuerAuditCommand final : Command {
  std::string database;
  std::vector<std::string> cards;
  double timeout = kDefaultTimeout;

  void declare(Flags& flags) override {
    declare_database(flags, database);
    flags.paths("cards", cards, "Card files, tcp:PORT or pcsc:READER")
        .placeholder("CARD");
    declare_timeout(flags, timeout);
  }

  [[nodiscard]] Exit run() const override;
};

namespace {

std::vector<std::string> as_texts(const std::vector<Native::Name>& names) {
  std::vector<std::string> texts;
  texts.reserve(names.size());
  for (const Native::Name name : names) texts.push_back(std::to_string(name));
  return texts;
}

void print_audit(const issuer::Audit& audit, spec::Wide circulation) {
  fmt::print("held {} + in transit {} + lost and not repaid {} = {}\n",
             audit.held, audit.in_transit, audit.lost,
             audit.held + audit.in_transit + audit.lost);
  if (audit.written_off != 0) {
    fmt::print("taken to be on the cards that are written off: {}\n",
               audit.written_off);
  }
  fmt::print("in circulation, by the books: {}\n", circulation);
  if (!audit.missing.empty())
    fmt::print("missing cards: {}\n", fmt::join(audit.missing, ", "));
  if (!audit.unread.empty()) {
    fmt::print(
        "cards whose logs cannot be read without changing them: {}; collect "
        "them first\n",
        fmt::join(audit.unread, ", "));
  }
  for (const std::string& each : audit.unreached) fmt::print("{}\n", each);
  if (audit.verdict() == world::Verdict::holds)
    fmt::print("the cards agree with the books\n");
  if (audit.verdict() == world::Verdict::inconclusive)
    fmt::print("cannot tell whether the cards agree with the books\n");
  fmt::print("{}", evidence_text(audit.evidence));
}

}  // namespace

Exit IssuerAuditCommand::run() const {
  const issuer::Database scheme(database);
  const issuer::Reading reading =
      issuer::read_together(cards, scheme, transport::Duration(timeout));
  issuer::Audit audit = issuer::audit(scheme.books(), reading.cards);
  audit.unreached = reading.unreached;
  const spec::Wide circulation = scheme.books().circulation();
  if (json) {
    print_json({{"verdict", word(audit.verdict())},
                {"circulation", sum_json(circulation)},
                {"held", sum_json(audit.held)},
                {"in_transit", sum_json(audit.in_transit)},
                {"lost", sum_json(audit.lost)},
                {"written_off", sum_json(audit.written_off)},
                {"missing", as_texts(audit.missing)},
                {"unread", as_texts(audit.unread)},
                {"unreached", audit.unreached},
                {"evidence", evidence_json(audit.evidence)}});
  } else {
    print_audit(audit, circulation);
  }
  return exit_status(audit.verdict());
}

CommandPtr issuer_audit_command() {
  return std::make_unique<IssuerAuditCommand>();
}

}  // namespace mondex::cli
