// A scheme's whole life in one process, with a real database. Its judges are
// the cash that crosses the issuer's counter and the payments that reach each
// card, which owe nothing to the books.
#pragma once

#include <deque>
#include <random>

#include "tests/tools/issuer/fragile_scheme.hpp"
#include "tests/tools/issuer/thief.hpp"
#include "tools/issuer/audit.hpp"
#include "tools/issuer/blocking.hpp"
#include "tools/issuer/issuer.hpp"
#include "tools/issuer/own_purse.hpp"
#include "tools/issuer/write_off.hpp"
#include "world/errors.hpp"

namespace mondex::test {

class Simulation {
 public:
  static constexpr std::size_t kCards = 20;

  /// With `forges`, thieves open the cards that they steal.
  explicit Simulation(std::uint64_t seed,
                      card::Keying keying = card::Keying::shared,
                      bool forges = false)
      : folder(keying), random_(seed), forges_(forges) {
    while (live_.size() < kCards) live_.push_back(issue());
  }

  void step() {
    Holder*& holder = live_.at(below(kCards));
    fuse_.left =
        below(3) == 0
            ? static_cast<int>(below(database.keys().are_per_card() ? 40 : 22))
            : -1;
    try {
      act(*holder);
    } catch (const PulledAway&) {
      ++tally["tears"];
      // The others walk away, and come back only after more has happened.
      if (below(2) == 0 && holder->errand) visit_issuer(*holder, false);
    }
    fuse_.left = -1;
    if (below(100) == 0) ++scheme_.day;
    if (holder->is_stolen || below(150) == 0) steal(*holder);
    if (below(holder->errand || holder->is_stolen ? 12 : 400) == 0)
      lose(*holder);
    if (holder->is_lost ||
        (!holder->errand && books().is_retired(holder->purse().name)))
      holder = issue();
  }

  [[nodiscard]] issuer::Audit audit(bool with_lost = true) const {
    std::vector<issuer::SeenCard> seen;
    seen.reserve(all_.size());
    for (const Holder& each : all_) {
      if (with_lost || !each.is_lost) seen.push_back({"", each.purse()});
    }
    return issuer::audit(books(), seen);
  }

  /// A loss can come to light after its payer has retired, so each comes twice.
  /// The lost cards are found again, or there could be no judging the till.
  /// Those that have been opened never come back.
  void wind_up() {
    is_over_ = true;
    for (Holder& each : all_) {
      if (each.is_stolen && !each.is_lost) lose(each);
      if (each.errand) visit_issuer(each, true);
    }
    for (int round = 0; round < 2; ++round) {
      for (Holder& each : all_) {
        if (each.is_opened) continue;
        each.errand = {Errand::retire, 0};
        each.id.clear();
        visit_issuer(each, true);
      }
    }
  }

  /// What the holder was debited for payments to cards that have been opened.
  /// Such a card may keep a val and deny it, or take one and forge a record.
  [[nodiscard]] std::pair<Wide, Wide> sent_to_thieves(
      const Holder& holder) const {
    std::pair<Wide, Wide> open_and_arrived;
    for (const auto& [p, has_arrived] : debits_[holder.purse().name]) {
      if (all_.at(p.payee - 1).is_opened)
        (has_arrived ? open_and_arrived.second : open_and_arrived.first) +=
            p.value;
    }
    return open_and_arrived;
  }
  [[nodiscard]] const std::deque<Holder>& holders() const { return all_; }

  /// Makes the first card lose 1 to the second, and refunds it.
  Holder& lose_and_refund() {
    Holder& loser = *live_.emplace_back(issue({100, 100, kLogSlots}, 10));
    Holder& other = *live_.emplace_back(issue({100, 100, kLogSlots}, 10));
    fuse_.left = 10;
    CHECK_THROWS_AS(pay(link_to(loser), link_to(other), {.amount = 1}),
                    PulledAway);
    issuer::Issuer(scheme_, link_to(other), {true}).collect();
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
    const keys::Date expiry = scheme_.day + (below(4) == 0 ? 5 : 200);
    issuer::Entries entries{.cards = {purse}};
    if (database.keys().are_per_card()) entries.expiries[purse.name] = expiry;
    database.commit(entries);
    Holder& holder = all_.emplace_back(database.keys(), purse, expiry);
    debits_.emplace_back();
    issuer::give_newest_list(scheme_, link_to(holder));
    take_cash(holder, balance);
    return &holder;
  }

  void take_cash(Holder& holder, Wide value) {
    cash += value;
    holder.due += value;
  }

  /// Notes what a command has done to a payment between two holders.
  void watch(const Purse<>& before, const Purse<>& after) {
    const Payment<>& p = before.payment;
    if (after.balance == before.balance || p.payer == 0 || p.payee == 0) return;
    if (after.balance < before.balance)
      return debits_.at(p.payer).push_back({p});
    all_.at(p.payee - 1).due += p.value;
    for (auto& [debited, has_arrived] : debits_.at(p.payer)) {
      if (debited != p || std::exchange(has_arrived, true)) continue;
      all_.at(p.payer - 1).due -= p.value;
    }
  }

  /// The thief goes on using the card, before it is blocked and after.
  void steal(Holder& holder) {
    if (!holder.is_stolen && holder.errand) return;
    holder.is_stolen = true;
    if (below(6) == 0 && issuer::block(scheme_, holder.purse().name))
      ++tally["block"];
    if (!forges_) return;
    holder.is_opened = true;
    Holder& victim = *live_.at(below(kCards));
    forge_commands(holder, victim);
    forge_state(holder, victim.purse(), random_);
    ++tally["forgeries"];
  }

  issuer::Exchange link_to(Holder& holder) {
    holder.transmit(select_command().bytes());
    return [this, &holder](Bytes command) {
      fuse_.burn();
      const Purse<> before = holder.purse();
      std::vector<std::uint8_t> reply = holder.transmit(command);
      watch(before, holder.purse());
      fuse_.burn();
      return reply;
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

  bool pay(const issuer::Exchange& payer, const issuer::Exchange& payee,
           const world::Order& order) {
    const world::Terminal terminal(order);
    world::TerminalState state = terminal.start();
    while (state.ending == world::Ending::none) {
      const auto& link = state.to == spec::Party::payer ? payer : payee;
      std::vector<std::uint8_t> reply = link(state.command.bytes());
      if (Response(reply).status == Sw::not_met) {
        world::introduce(payer, payee);
        reply = link(state.command.bytes());
      }
      terminal.on_reply(state, reply);
    }
    if (state.trouble == world::Trouble::barred)
      ++tally[state.status == Sw::peer_blocked ? "blocked" : "expired"];
    return state.ending == world::Ending::paid;
  }

  void collect(Holder& holder) {
    try {
      issuer::Issuer(scheme_, link_to(holder), {below(2) == 0}).collect();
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
      hand_over(holder, kind, amount, receipt);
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
    const issuer::Consent consent{
        .abandon = abandon,
        .on_trust = is_over_ || (kind == Errand::retire && !holder.is_stolen &&
                                 !database.keys().are_per_card()),
        .at_a_loss = forges_};
    issuer::Issuer issuer(scheme_, link_to(holder), consent, holder.id);
    return kind == Errand::load     ? issuer.load(amount)
           : kind == Errand::redeem ? issuer.redeem(amount)
           : kind == Errand::refund ? issuer.refund()
                                    : issuer.retire();
  }

  /// The cash for each order that this ends moves as the books now take it.
  void lose(Holder& holder) {
    const issuer::WriteOff result = issuer::write_off(
        database, holder.purse().name, "", {.at_a_loss = forges_});
    issuer::mark_reported(database, result.receipt);
    for (const issuer::Event& each : result.receipt.events) {
      if (each.state == issuer::Event::State::unknown) ++tally["unknown"];
      if (each.outcome() != issuer::Event::State::done ||
          each.kind == Errand::refund)
        continue;
      take_cash(holder, each.kind == Errand::load ? each.value : -each.value);
    }
    ++tally["write-off"];
    holder.errand.reset();
    holder.is_lost = true;
  }

  bool has_unfinished_event(const Holder& holder) const {
    return !books().unfinished(holder.purse().name).empty();
  }

  void hand_over(Holder& holder, Errand kind, Native::Value amount,
                 const issuer::Receipt& receipt) {
    if (!is_over_ && books().is_blocked(holder.purse().name))
      FAIL("the issuer has served a card that is blocked");
    if (kind == Errand::load) take_cash(holder, amount);
    if (kind == Errand::redeem) take_cash(holder, -Wide{amount});
    for (const issuer::Event& each : receipt.events) {
      if (kind == Errand::retire) take_cash(holder, -each.value);
      ++tally[std::string(word(each.kind))];
    }
    if (receipt.resumed) ++tally["second tries"];
  }

  std::mt19937_64 random_;
  bool forges_;
  bool is_over_ = false;
  Fuse fuse_;
  FragileScheme scheme_{database, fuse_};
  std::deque<Holder> all_;
  std::vector<Holder*> live_;
  struct Debit {
    Payment<> payment;
    bool has_arrived = false;
  };
  std::vector<std::vector<Debit>> debits_{1};  ///< by their payers' names
};

}  // namespace mondex::test
