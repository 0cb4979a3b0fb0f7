// libFuzzer: the input is commands, each after a byte that gives its length.
#include "purse/commands.hpp"
#include "spec/properties/invariants.hpp"
#include "tests/fuzz/weak_card.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data,
                                      std::size_t size) {
  using namespace mondex;
  test::WeakCard weak;
  test::expect(weak.card.issue(1, 1, 10, {20, 9, 2}) == Sw::ok);
  Reader input({data, size});
  for (Bytes command = input.take(input.u8()); !command.empty();
       command = input.take(input.u8())) {
    const auto stored = weak.storage.slots;
    const Apdu reply = weak.card.transmit(command);
    const bool refused = Response(reply.bytes()).status != Sw::ok;
    test::expect(!refused || (reply.size == 2 && weak.storage.slots == stored));
    spec::local_invariants(
        weak.card.state().purse,
        [](const char*, bool truth) { test::expect(truth); });
    // A terminal reads such bytes too.
    (void)Enquiry(command);
    (void)relay_command(command);
  }
  return 0;
}
