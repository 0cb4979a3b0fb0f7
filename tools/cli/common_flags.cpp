#include "tools/cli/common_flags.hpp"

#include <algorithm>
#include <thread>

namespace mondex::cli {

unsigned cores() { return std::max(std::thread::hardware_concurrency(), 1U); }

void declare_variant(Flags& flags, std::string& variant) {
  flags.variant("--variant", variant,
                "Change the purse: a name from `variants`, or a FILE.hpp");
}

Flag declare_firmware(Flags& flags, std::string& file, const char* help) {
  return flags.path("--firmware", file, help)
      .placeholder("FILE.elf")
      .excludes("--variant");
}

void declare_only_safety(Flags& flags, world::Checks& checks) {
  flags.choice("--only", checks,
               "Check only for harm, whatever our specification says",
               {{"safety", world::Checks::safety}});
}

void declare_trace(Flags& flags, std::string& file) {
  flags.output("--trace", file, "Where to save a failing run");
}

void declare_report(Flags& flags, std::string& file) {
  flags.output("--report", file, "Write an HTML report");
}

void declare_threads(Flags& flags, unsigned& threads) {
  flags.number("--threads", threads, "How many threads", 1, 256);
}

void declare_memory(Flags& flags, props::Budget& budget) {
  flags.size("--memory", budget.memory_bytes,
             "Stop at this size, a whole number like 1500M; default: most "
             "of what is free");
}

void declare_time_limit(Flags& flags, double& seconds) {
  flags.number("--timeout", seconds, "Stop after this many seconds", 0.001, 1e8)
      .placeholder("S")
      .default_text(seconds == 0 ? "" : fmt::to_string(seconds));
}

void declare_bounds(Flags& flags, world::Bounds& bounds, bool& given) {
  const auto all = {
      flags.number("--purses", bounds.purses, "How many purses", 2,
                   world::kMaxBoundedPurses),
      flags.number("--max-seq", bounds.max_seq,
                   "Sequence numbers of each purse"),
      flags.number("--max-value", bounds.max_value, "Largest payment"),
      flags.number("--balance", bounds.balance, "What each purse starts with"),
      flags.number("--log-capacity", bounds.log_capacity, "Records in each log",
                   1, kLogSlots),
      flags.number("--max-balance", bounds.max_balance,
                   "Default: purses x balance"),
      flags.toggle("--no-issuer", bounds.issuer,
                   "No read, archive or authorise", false)};
  for (Flag flag : all) {
    flag.heading("Scenario (with none of these, the two defaults)").sets(given);
  }
}

void declare_keys(Flags& flags, card::Keying& keying) {
  using enum card::Keying;
  flags.choice("--keys", keying,
               "One key for all cards (the default), or keys for each",
               {{std::string(word(shared)), shared},
                {std::string(word(per_card)), per_card}});
}

void declare_database(Flags& flags, std::string& file) {
  flags.path("database", file, "The issuer's database").required();
}

Flag declare_card(Flags& flags, const char* name, std::string& address) {
  return flags.path(name, address, "A card file, tcp:PORT or pcsc:READER")
      .placeholder("CARD");
}

void declare_timeout(Flags& flags, double& seconds) {
  flags.number("--timeout", seconds, "Seconds to wait for a card", 0.001, 3600)
      .placeholder("S");
}

void declare_tear(Flags& flags, std::uint64_t& frame) {
  flags.number("--tear-at", frame, "Cut the exchange at its Nth frame", 1)
      .default_text("");
}

Flag declare_retries(Flags& flags, unsigned& retries) {
  return flags.number("--retries", retries, "Time-outs to recover from", 0,
                      100);
}

}  // namespace mondex::cli
