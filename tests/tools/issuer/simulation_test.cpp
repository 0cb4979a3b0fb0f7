// A scheme's whole life in one process, with a real database. Its judge is the
// cash that crosses the issuer's counter, which owes nothing to the books.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <deque>
#include <random>

#include "tests/support/cards.hpp"
#include "tests/support/catch.hpp"
#include "tools/issuer/audit.hpp"
#include "tools/issuer/database.hpp"
#include "tools/issuer/issuer.hpp"
#include "tools/issuer/own_purse.hpp"
#include "tools/issuer/write_off.hpp"
#include "world/errors.hpp"

namespace mondex::test {
namespace {

using Errand = issuer::Event::Kind;
using spec::Wide;

struct PulledAway {};

/// Counts frames and commits, and stops the work at a chosen one.
struct Fuse {
  int left = -1;

  void burn() {
    if (left-- == 0) throw PulledAway{};
  }
};

/// A database that can be cut off just before or just after a commit.
struct FragileScheme final : issuer::Scheme {
  issuer::Database& database;
  Fuse& fuse;

  FragileScheme(issuer::Database& kept, Fuse& cut)
      : database(kept), fuse(cut) {}

  [[nodiscard]] std::uint64_t id() const override { return database.id(); }
  [[nodiscard]] const Mac& key() const override { return database.key(); }
  [[nodiscard]] const issuer::Books& books() const override {
    return database.books();
  }
  void commit(const issuer::Entries& entries) override {
    fuse.burn();
    database.commit(entries);
    fuse.burn();
  }
};

struct Holder {
  TestCard card;
  /// What the holder has asked of the issuer, and has not yet had an answer to.
  std::optional<std::pair<Errand, Native::Value>> errand;
  std::string id;  ///< of that errand, if it has one
  bool is_lost = false;

  explicit Holder(const Purse<>& purse) : card(purse) {}
};

struct SchemeFolder {
  io::Path path;

  SchemeFolder() {
    std::string name = std::filesystem::temp_directory_path() / "scheme-XXXXXX";
    path = mkdtemp(name.data());
    issuer::Database::init(path / "db", {kScheme, kKey});
  }
  SchemeFolder(const SchemeFolder&) = delete;
  SchemeFolder& operator=(const SchemeFolder&) = delete;
  ~SchemeFolder() {
    std::error_code ignored;
    remove_all(path, ignored);
  }
};

class Simulation {
 public:
  static constexpr std::size_t kCards = 20;

  explicit Simulation(std::uint64_t seed) : random_(seed) {
    while (live_.size() < kCards) live_.push_back(issue());
  }

  void step() {
    Holder*& holder = live_.at(below(kCards));
    fuse_.left = below(3) == 0 ? static_cast<int>(below(22)) : -1;
    try {
      act(*holder);
    } catch (const PulledAway&) {
      ++tally["tears"];
      // The others walk away, and come back only after more has happened.
      if (below(2) == 0 && holder->errand) visit_issuer(*holder, false);
    }
    fuse_.left = -1;
    if (below(holder->errand ? 12 : 400) == 0) lose(*holder);
    if (holder->is_lost ||
        (!holder->errand && books().is_retired(holder->card.purse().name)))
      holder = issue();
  }

  [[nodiscard]] issuer::Audit audit(bool with_lost = true) const {
    std::vector<issuer::SeenCard> seen;
    seen.reserve(all_.size());
    for (const Holder& each : all_) {
      if (with_lost || !each.is_lost) seen.push_back({"", each.card.purse()});
    }
    return issuer::audit(books(), seen);
  }

  /// A loss can come to light after its payer has retired, so each comes twice.
  /// The lost cards are found again, or there could be no judging the till.
  void wind_up() {
    for (Holder& each : all_) {
      if (each.errand) visit_issuer(each, true);
    }
    for (int round = 0; round < 2; ++round) {
      for (Holder& each : all_) {
        each.errand = {Errand::retire, 0};
        each.id.clear();
        visit_issuer(each, true);
      }
    }
  }

  /// Makes the first card lose 1 to the second, and refunds it.
  Holder& lose_and_refund() {
    Holder& loser = *live_.emplace_back(issue({100, 100, kLogSlots}, 10));
    Holder& other = *live_.emplace_back(issue({100, 100, kLogSlots}, 10));
    fuse_.left = 10;
    CHECK_THROWS_AS(pay(link_to(loser), link_to(other), {.amount = 1}),
                    PulledAway);
    issuer::Issuer(scheme_, link_to(other), true).collect();
    loser.errand = {Errand::refund, 0};
    visit_issuer(loser, true);
    return loser;
  }

  /// The fault: the issuer's purse pays with no look at what is owed.
  void refund_regardless(Holder& holder, Errand entered_as) {
    const auto own = [&](Bytes command) {
      return issuer::tell_own_purse(scheme_, command, {entered_as});
    };
    pay(own, link_to(holder), {.amount = 1});
  }

  /// The fault: the books forget all since `backup`.
  void restore(const io::Path& backup) {
    copy_file(backup, folder.path / "db",
              std::filesystem::copy_options::overwrite_existing);
    database.reopen();
  }

  [[nodiscard]] const issuer::Books& books() const { return database.books(); }

  SchemeFolder folder;
  issuer::Database database{folder.path / "db"};
  Wide cash = 0;  ///< in the issuer's till
  std::map<std::string, int> tally;

 private:
  std::uint64_t below(std::uint64_t bound) { return random_() % bound; }

  // Some cards soon fill their logs, reach their limits or run out of numbers.
  Holder* issue() {
    const Limits<> limits{below(4) == 0 ? 150 : UINT64_MAX,
                          below(4) == 0 ? 25 : UINT32_MAX,
                          static_cast<Native::Count>(1 + below(kLogSlots))};
    return issue(limits, below(100));
  }

  Holder* issue(const Limits<>& limits, Native::Value balance) {
    const Purse<> purse = new_purse(all_.size() + 1, balance, limits);
    database.commit({.cards = {purse}});
    cash += balance;
    return &all_.emplace_back(purse);
  }

  issuer::Exchange link_to(Holder& holder) {
    return [this, &holder](Bytes command) {
      fuse_.burn();
      const Apdu reply = holder.card.card.transmit(command);
      fuse_.burn();
      return transport::Frame(reply.bytes().begin(), reply.bytes().end());
    };
  }

  void act(Holder& holder) {
    const std::uint64_t roll = below(100);
    if (roll < 45) {
      const world::Order order{.amount = below(30),
                               .resume = below(6) == 0,
                               .abandon = below(4) != 0};
      Holder& payee = *live_.at(below(kCards));
      if (pay(link_to(holder), link_to(payee), order)) ++tally["payments"];
    } else if (roll < 60) {
      collect(holder);
    } else {
      const Errand kind = roll < 75   ? Errand::load
                          : roll < 87 ? Errand::redeem
                          : roll < 99 ? Errand::refund
                                      : Errand::retire;
      if (!holder.errand) {
        holder.errand = {kind, 1 + below(40)};
        holder.id = below(2) == 0 ? "" : std::to_string(random_());
      }
      try_errand(holder, below(4) != 0);
    }
  }

  static bool pay(const issuer::Exchange& payer, const issuer::Exchange& payee,
                  const world::Order& order) {
    const world::Terminal terminal(order);
    world::TerminalState state = terminal.start();
    while (state.ending == world::Ending::none) {
      const auto& link = state.to == spec::Party::payer ? payer : payee;
      terminal.on_reply(state, link(state.command.bytes()));
    }
    return state.ending == world::Ending::paid;
  }

  void collect(Holder& holder) {
    try {
      issuer::Issuer(scheme_, link_to(holder), below(2) == 0).collect();
      ++tally["collections"];
    } catch (const world::Refused&) {
      ++tally["refusals"];
    }
  }

  void visit_issuer(Holder& holder, bool abandon) {
    fuse_.left = -1;
    try_errand(holder, abandon);
  }

  void try_errand(Holder& holder, bool abandon) {
    const auto [kind, amount] = holder.errand.value_or(std::pair{Errand{}, 0});
    try {
      const issuer::Receipt receipt = order(holder, kind, amount, abandon);
      issuer::mark_reported(database, receipt);
      hand_over(kind, amount, receipt);
      holder.errand.reset();
      if (holder.id.empty() || receipt.events.empty()) return;
      // The answer is lost, so the order is given again, and no cash moves.
      fuse_.left = -1;
      CHECK(order(holder, kind, amount, abandon).is_reported());
      ++tally["repeats"];
    } catch (const world::Refused&) {
      ++tally["refusals"];
      if (!has_unfinished_event(holder)) holder.errand.reset();
    }
  }

  issuer::Receipt order(Holder& holder, Errand kind, Native::Value amount,
                        bool abandon) {
    issuer::Issuer issuer(scheme_, link_to(holder), abandon, holder.id);
    return kind == Errand::load     ? issuer.load(amount)
           : kind == Errand::redeem ? issuer.redeem(amount)
           : kind == Errand::refund ? issuer.refund()
                                    : issuer.retire(true);
  }

  /// The cash for each order that this ends moves as the books now take it.
  void lose(Holder& holder) {
    const issuer::WriteOff result =
        issuer::write_off(database, holder.card.purse().name, "");
    issuer::mark_reported(database, result.receipt);
    for (const issuer::Event& each : result.receipt.events) {
      if (each.state == issuer::Event::State::unknown) ++tally["unknown"];
      if (each.outcome() != issuer::Event::State::done ||
          each.kind == Errand::refund)
        continue;
      cash += each.kind == Errand::load ? each.value : -each.value;
    }
    ++tally["write-off"];
    holder.errand.reset();
    holder.is_lost = true;
  }

  bool has_unfinished_event(const Holder& holder) const {
    return !books().unfinished(holder.card.purse().name).empty();
  }

  void hand_over(Errand kind, Native::Value amount,
                 const issuer::Receipt& receipt) {
    if (kind == Errand::load) cash += amount;
    if (kind == Errand::redeem) cash -= amount;
    for (const issuer::Event& each : receipt.events) {
      if (kind == Errand::retire) cash -= each.value;
      ++tally[std::string(word(each.kind))];
    }
    if (receipt.resumed) ++tally["second tries"];
  }

  std::mt19937_64 random_;
  Fuse fuse_;
  FragileScheme scheme_{database, fuse_};
  std::deque<Holder> all_;
  std::vector<Holder*> live_;
};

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

}  // namespace

TEST_CASE("a scheme's life neither makes nor loses money") {
  const std::uint64_t steps = setting("MONDEX_SCHEME_STEPS", 3000);
  Simulation scheme(setting("MONDEX_SCHEME_SEED", 1));
  for (std::uint64_t step = 1; step <= steps; ++step) {
    scheme.step();
    if (step % (steps / 100) == 0) require_agreement(scheme);
    if (step % (steps / 5) == 0) scheme.database.reopen();
  }
  require_agreement(scheme);
  fmt::print("{} steps: {}\n", steps, scheme.tally);
  for (const char* each : {"payments", "tears", "collections", "load", "redeem",
                           "refund", "take-back", "trust", "retire",
                           "second tries", "repeats", "write-off", "unknown"}) {
    INFO(each);
    CHECK(scheme.tally[each] > 0);
  }

  scheme.wind_up();
  require_agreement(scheme);
  CHECK(fmt::to_string(scheme.cash) == "0");
  CHECK(fmt::to_string(scheme.books().circulation()) == "0");
  scheme.books().each_event(
      [](const issuer::Event& each) { REQUIRE_FALSE(each.is_unfinished()); });
}

TEST_CASE("a second refund is caught if it is in the books") {
  Simulation scheme(2);
  Holder& loser = scheme.lose_and_refund();
  REQUIRE(loser.card.purse().balance == 10);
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
