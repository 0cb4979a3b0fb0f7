#include "tools/transport/short_apdus.hpp"

namespace mondex::transport {
namespace {

/// CLA, INS, P1 and P2. The next byte is Lc if there is data, and otherwise Le.
constexpr std::size_t kHeader = 4;

constexpr std::uint8_t kMoreData = 0x61;
constexpr std::uint8_t kWrongLe = 0x6C;

/// A card could otherwise promise more data for ever.
constexpr int kMaxParts = 256;

/// The second byte of the status word, if the first is `sw1`.
std::optional<std::uint8_t> length_in(const std::optional<Frame>& reply,
                                      std::uint8_t sw1) {
  if (!reply || reply->size() < 2 || reply->end()[-2] != sw1)
    return std::nullopt;
  return reply->back();
}

/// T=0 has one byte for a length: never none, and never both Lc and Le.
Frame for_t0(Frame command) {
  if (command.size() == kHeader) command.push_back(0);
  const std::size_t lc = command.at(kHeader);
  if (lc != 0 && command.size() == kHeader + 1 + lc + 1) command.pop_back();
  return command;
}

/// A sender that gave a length of its own is told that it was wrong.
std::optional<Frame> with_right_le(Frame command, const Transmit& transmit) {
  std::optional<Frame> reply = transmit(command);
  const std::optional<std::uint8_t> le = length_in(reply, kWrongLe);
  command.resize(std::max(command.size(), kHeader + 1));
  const bool has_le =
      command.size() != kHeader + 1 + command[kHeader] || command[kHeader] == 0;
  if (!le || (has_le && command.back() != 0)) return reply;
  if (has_le) command.pop_back();
  command.push_back(*le);
  return transmit(command);
}

}  // namespace

bool t0_carries(Bytes command) {
  if (command.size() <= kHeader + 1) return command.size() >= kHeader;
  const std::size_t with_data = kHeader + 1 + command[kHeader];
  return command[kHeader] != 0 &&
         (command.size() == with_data ||
          (command.size() == with_data + 1 && command.back() == 0));
}

std::optional<Frame> whole_response(Bytes command, bool t0,
                                    const Transmit& transmit) {
  const Frame given(command.begin(), command.end());
  if (given.size() < kHeader) return transmit(given);
  std::optional<Frame> reply =
      with_right_le(t0 ? for_t0(given) : given, transmit);
  Frame whole;
  for (int parts = 0; reply && parts < kMaxParts; ++parts) {
    const std::optional<std::uint8_t> more = length_in(reply, kMoreData);
    whole.insert(whole.end(), reply->begin(), reply->end() - (more ? 2 : 0));
    if (!more) return whole;
    const Frame get_response{0x00, 0xC0, 0x00, 0x00, *more};
    reply = with_right_le(get_response, transmit);
  }
  return std::nullopt;
}

}  // namespace mondex::transport
