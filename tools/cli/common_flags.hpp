// The flags that several commands have, so that each is spelt the same way.
#pragma once

#include "props/search/search.hpp"
#include "tools/card/scheme_keys.hpp"
#include "tools/cli/flags.hpp"
#include "world/lockstep/lockstep.hpp"
#include "world/machine/bounds.hpp"

namespace mondex::cli {

/// How many seconds a card has to answer, unless `--timeout` says otherwise.
inline constexpr double kDefaultTimeout = 5;

/// How many threads an engine gets by default.
unsigned cores();

void declare_variant(Flags& flags, std::string& variant);
/// It comes after `declare_variant`, and excludes that flag.
Flag declare_firmware(Flags& flags, std::string& file, const char* help);
void declare_only_safety(Flags& flags, world::Checks& checks);
void declare_trace(Flags& flags, std::string& file);
void declare_report(Flags& flags, std::string& file);
void declare_threads(Flags& flags, unsigned& threads);
void declare_memory(Flags& flags, props::Budget& budget);
/// For `stop_cleanly`.
void declare_time_limit(Flags& flags, double& seconds);
/// Sets `given` if the user gives any of the bounds.
void declare_bounds(Flags& flags, world::Bounds& bounds, bool& given);

void declare_keys(Flags& flags, card::Keying& keying);
void declare_database(Flags& flags, std::string& file);
/// A card in a file, on a port or in a reader.
Flag declare_card(Flags& flags, const char* name, std::string& address);
void declare_timeout(Flags& flags, double& seconds);
/// With 0, the exchange is never cut.
void declare_tear(Flags& flags, std::uint64_t& frame);
Flag declare_retries(Flags& flags, unsigned& retries);

}  // namespace mondex::cli
