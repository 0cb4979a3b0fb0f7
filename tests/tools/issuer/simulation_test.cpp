#include "tests/tools/issuer/simulation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace mondex::test {
namespace {

std::vector<std::string> complaints(const issuer::Audit& audit) {
  std::vector<std::string> all;
  all.reserve(audit.evidence.size());
  for (const auto& [kind, text] : audit.evidence)
    all.push_back(fmt::format("{}: {}", kind, text));
  return all;
}

void require_agreement(const Simulation& scheme) {
  for (const bool with_lost : {true, false}) {
    const issuer::Audit audit = scheme.audit(with_lost);
    INFO(fmt::to_string(fmt::join(complaints(audit), "\n")));
    REQUIRE(audit.verdict() == world::Verdict::holds);
  }
}

std::uint64_t setting(const char* variable, std::uint64_t otherwise) {
  const char* text = std::getenv(variable);
  return text == nullptr ? otherwise : std::stoull(text);
}

/// Runs it, and sees that each of these things has happened.
void live(Simulation& scheme, void (*check)(const Simulation&),
          std::vector<const char*> also) {
  const std::uint64_t steps = setting("MONDEX_SCHEME_STEPS", 3000);
  for (std::uint64_t step = 1; step <= steps; ++step) {
    scheme.step();
    if (step % (steps / 100) == 0) check(scheme);
    if (step % (steps / 5) == 0) scheme.database.reopen();
  }
  fmt::print("{} steps: {}\n", steps, scheme.tally);
  also.insert(also.end(), {"payments", "tears", "collections", "load", "redeem",
                           "refund", "take-back", "retire", "second tries",
                           "repeats", "write-off", "unknown", "block"});
  for (const char* each : also) {
    INFO(each);
    CHECK(scheme.tally[each] > 0);
  }
  scheme.wind_up();
  check(scheme);
}

void require_no_honest_holder_out(const Simulation& scheme) {
  for (const Holder& each : scheme.holders()) {
    if (each.is_opened) continue;
    const auto [open, arrived] = scheme.sent_to_thieves(each);
    INFO(fmt::format("card {} is due {}", each.purse().name, each.due));
    REQUIRE((each.due <= open && each.due >= -arrived));
  }
}

void require_all_settled(const Simulation& scheme) {
  require_no_honest_holder_out(scheme);
  CHECK(fmt::to_string(scheme.cash) == "0");
  CHECK(fmt::to_string(scheme.books().circulation()) == "0");
  scheme.books().each_event(
      [](const issuer::Event& each) { REQUIRE_FALSE(each.is_unfinished()); });
}

void require_no_honest_card_in_doubt(const Simulation& scheme) {
  for (const issuer::Reuse& each : scheme.books().reuses())
    REQUIRE((each.card != 0 && scheme.holders().at(each.card - 1).is_opened));
}

std::uint64_t chosen_seed() { return setting("MONDEX_SCHEME_SEED", 1); }

}  // namespace

TEST_CASE("a scheme's life with a shared key neither makes nor loses money") {
  Simulation scheme(chosen_seed());
  live(scheme, require_agreement, {"trust"});
  require_all_settled(scheme);
}

TEST_CASE("a scheme's life with per-card keys neither makes nor loses money") {
  Simulation scheme(chosen_seed(), card::Keying::per_card);
  live(scheme, require_agreement, {"blocked", "expired"});
  require_all_settled(scheme);
}

TEST_CASE("a scheme's life among forgers leaves no honest holder out") {
  Simulation scheme(chosen_seed(), card::Keying::per_card, true);
  live(scheme, require_no_honest_card_in_doubt,
       {"blocked", "expired", "forgeries"});
  require_no_honest_holder_out(scheme);
}

TEST_CASE("a second refund is caught if it is in the books") {
  Simulation scheme(2);
  Holder& loser = scheme.lose_and_refund();
  REQUIRE(loser.purse().balance == 10);
  require_agreement(scheme);
  scheme.refund_regardless(loser, Errand::refund);
  CHECK(complaints(scheme.audit()) ==
        std::vector<std::string>{
            "repaid-twice: card 21 has been repaid 1 more than it lost"});
}

TEST_CASE("a second refund is caught if the books have forgotten it") {
  Simulation scheme(2);
  Holder& loser = scheme.lose_and_refund();
  const io::Path backup = scheme.folder.path / "backup";
  copy_file(scheme.folder.path / "db", backup);
  scheme.refund_regardless(loser, Errand::refund);
  scheme.restore(backup);
  const issuer::Audit audit = scheme.audit();
  REQUIRE(audit.evidence.size() == 1);
  CHECK(audit.evidence[0].kind == "too-much-held");
}

}  // namespace mondex::test
