// libFuzzer: the input is the start of each of the two slots, in halves.
#include "purse/commands.hpp"
#include "tests/fuzz/weak_card.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data,
                                      std::size_t size) {
  using namespace mondex;
  test::WeakCard weak;
  Reader input({data, size});
  for (auto& slot : weak.storage.slots) {
    std::ranges::copy(input.take(std::min(size / 2, kSlotSize)), slot.begin());
  }
  if (weak.card.power_up() != Sw::ok) return 0;
  for (const Apdu& command :
       {enquire_command(), resend_command(), read_command(7),
        start_to_command({2, 1, 0}), abort_command()}) {
    test::expect(weak.card.transmit(command.bytes()).size >= 2);
  }
  return 0;
}
