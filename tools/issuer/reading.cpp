#include "tools/issuer/reading.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <list>

#include "tools/card/card_file.hpp"
#include "tools/issuer/collection.hpp"
#include "tools/transport/link.hpp"
#include "world/errors.hpp"

namespace mondex::issuer {
namespace {

/// How many card files can be kept open, beside the links and the database.
std::size_t most_files_to_hold(const std::vector<std::string>& addresses) {
  constexpr std::size_t kSpare = 32;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
  const auto files = std::ranges::count_if(addresses, transport::names_a_file);
  const std::size_t others =
      kSpare + addresses.size() - static_cast<std::size_t>(files);
  return limit.rlim_cur - std::min<std::size_t>(limit.rlim_cur, others);
}

SeenCard see_file(const std::string& address, const card::CardFile& file,
                  const Database& scheme) {
  if (file.state().scheme != scheme.id() ||
      file.key() != scheme.keys().own_key(file.state().purse.name)) {
    throw world::BadInput(address + ": the card belongs to another scheme");
  }
  return {address, file.state().purse};
}

/// A port with no server, or an empty reader, is a card that is away.
std::unique_ptr<transport::Link> reach_card(const std::string& address,
                                            transport::Duration timeout) {
  try {
    return transport::open_link(address, timeout);
  } catch (const world::BadInput& error) {
    throw transport::Gone(error.what());
  }
}

// Reading a record aborts, which leaves only a purse in eaFrom as it was.
SeenCard see_link(const std::string& address, transport::Link& link,
                  const Database& scheme) {
  const Exchange exchange = with_proofs(
      [&](Bytes command) { return link.exchange(command); }, scheme.keys());
  try {
    link.select();
    SeenCard seen{address, enquire(exchange, scheme.id())};
    Purse<>& purse = seen.purse;
    seen.has_records = purse.log.size == 0 || purse.status == Status::ea_from;
    if (seen.has_records)
      purse.log = read_log(exchange, purse, scheme.keys().of(purse.name));
    return seen;
  } catch (const world::Refused& error) {
    throw world::BadInput(address + ": " + error.what());
  }
}

/// A card that was let go counts if it has saved nothing since: it was then as
/// it was read at the moment when the last card was read.
void check_unchanged(const std::string& address, std::uint64_t generation,
                     Reading& reading) {
  try {
    const card::CardFile file(address, card::CardFile::ReadOnly{}, {});
    if (file.state().generation == generation) return;
    reading.unreached.push_back(address + " changed during the audit");
  } catch (const world::Refused& in_use) {
    reading.unreached.emplace_back(in_use.what());
  }
  std::erase_if(reading.cards,
                [&](const SeenCard& each) { return each.address == address; });
}

}  // namespace

Reading read_together(const std::vector<std::string>& addresses,
                      const Database& scheme, transport::Duration timeout) {
  const std::size_t most_files = most_files_to_hold(addresses);
  std::map<std::string, std::string> in_order;
  for (const std::string& each : addresses)
    in_order.emplace(transport::canonical_address(each), each);
  std::list<card::CardFile> files;
  std::vector<std::unique_ptr<transport::Link>> links;
  std::map<std::string, std::uint64_t> let_go;
  Reading reading;
  for (const auto& [canonical, address] : in_order) {
    try {
      if (transport::names_a_file(address)) {
        files.emplace_back(address, card::CardFile::ReadOnly{}, timeout);
        reading.cards.push_back(see_file(address, files.back(), scheme));
        if (files.size() <= most_files) continue;
        let_go[address] = files.back().state().generation;
        files.pop_back();
      } else {
        links.push_back(reach_card(address, timeout));
        reading.cards.push_back(see_link(address, *links.back(), scheme));
      }
    } catch (const world::Refused& in_use) {
      reading.unreached.emplace_back(in_use.what());
    } catch (const transport::Gone& error) {
      reading.unreached.push_back(address + ": " + error.what());
    }
  }
  for (const auto& [address, generation] : let_go)
    check_unchanged(address, generation, reading);
  std::ranges::sort(reading.cards, {}, &SeenCard::address);
  return reading;
}

}  // namespace mondex::issuer
