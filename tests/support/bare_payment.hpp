// Two cards that pay, lose and clear, using nothing outside purse/. It runs in
// a project that has only the installed purse.
#pragma once

#include <purse/commands.hpp>

namespace mondex::test {

/// A stand-in with no security.
struct ToyMac final : Mac {
  [[nodiscard]] Tag tag(Bytes message) const override {
    Tag made{};
    std::size_t at = 0;
    for (const std::uint8_t byte : message) {
      std::uint8_t& mixed = made[at++ % made.size()];
      mixed = static_cast<std::uint8_t>(mixed * 31 + byte + 1);
    }
    return made;
  }
};

/// `alice` and `bob` take a command and give a response. They are new cards
/// named 1 and 2, with 10 and 0.
bool pay_and_clear(auto&& alice, auto&& bob) {
  const auto data = [](const Apdu& reply) {
    return Response(reply.bytes()).data;
  };
  const auto purse = [&](auto& card) {
    return Enquiry(data(card(enquire_command()))).purse;
  };
  alice(start_from_command({2, 3, 0}));
  Apdu reply = bob(start_to_command({1, 3, 0}));
  reply = alice(relay_command(data(reply)));
  reply = bob(relay_command(data(reply)));
  alice(relay_command(data(reply)));
  const bool paid = purse(alice).balance == 7 && purse(bob).balance == 3 &&
                    purse(alice).status == Status::ea_from;

  Log<> log;
  bob(start_to_command({1, 1, 1}));
  bob(resend_command());
  log.append(message_in(data(bob(read_command(0)))).payment);
  bob(clear_command(2, log, ToyMac{}));
  bob(increase_command(2, 2, 5, ToyMac{}));
  return paid && purse(bob).log.size == 0 && purse(bob).next_seq == 7;
}

}  // namespace mondex::test
