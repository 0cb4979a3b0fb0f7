// libFuzzer: the input is the text of a contract. If it parses, it is also run.
#include <cstdlib>
#include <string_view>

#include "tools/contract/language/monitor.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data,
                                      std::size_t size) {
  using namespace mondex::contract;
  std::optional<Contract> contract;
  try {
    contract = parse_contract({reinterpret_cast<const char*>(data), size});
  } catch (const Error& error) {
    // Every error begins with its line.
    if (std::strtol(error.what(), nullptr, 10) < 1) std::abort();
    return 0;
  }
  try {
    Monitor monitor(*contract, Enforcement::history);
    for (Id action = 0; action < contract->actions.list().size(); ++action)
      monitor.step({action}, action);
    (void)monitor.unmet(0);
  } catch (const mondex::world::Inconclusive&) {
    return -1;
  }
  return 0;
}
