#include "world/terminal/exchange.hpp"

#include "world/card/apdus.hpp"
#include "world/errors.hpp"

namespace mondex::world {

std::vector<std::uint8_t> data_of(std::vector<std::uint8_t> reply) {
  const Response response(reply);
  if (response.status == Sw::ok) {
    reply.resize(response.data.size());
    return reply;
  }
  const std::string answer = "the card answered " + describe(response.status);
  if (response.status == Sw::write_failed) throw std::runtime_error(answer);
  throw Refused(answer);
}

}  // namespace mondex::world
