#include "tools/card/dates.hpp"

#include <fmt/chrono.h>

#include <cstdlib>
#include <ctime>

#include "world/errors.hpp"
#include "world/text/line_reader.hpp"

namespace mondex::card {
namespace {

constexpr std::time_t kSecondsInADay = 86'400;

}  // namespace

keys::Date date_in(const std::string& text) {
  std::tm parts{};
  const char* end = strptime(text.c_str(), "%Y-%m-%d", &parts);
  const int day = parts.tm_mday;
  // This moves a day such as 30 February on to the next month.
  const std::time_t time = timegm(&parts);
  if (end == nullptr || *end != '\0' || time < 0 || parts.tm_mday != day)
    throw world::BadInput(world::quoted(text) +
                          " is not a date like 2030-12-31");
  return static_cast<keys::Date>(time / kSecondsInADay);
}

std::string date_text(keys::Date date) {
  return fmt::format("{:%Y-%m-%d}", fmt::gmtime(date * kSecondsInADay));
}

keys::Date today() {
  const char* given = std::getenv("MONDEX_TODAY");
  if (given == nullptr || *given == '\0')
    return static_cast<keys::Date>(std::time(nullptr) / kSecondsInADay);
  try {
    return date_in(given);
  } catch (const world::BadInput& error) {
    throw world::BadInput(std::string("MONDEX_TODAY: ") + error.what());
  }
}

}  // namespace mondex::card
