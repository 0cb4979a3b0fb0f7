// libFuzzer: the input is commands for a card with keys of its own, each after
// a byte that gives its length. A length of 1 is a power cut.
#include "purse/keys/layer.hpp"

#include "purse/commands.hpp"
#include "tests/fuzz/weak_card.hpp"
#include "tests/support/memory_lists.hpp"

namespace {

using namespace mondex;

/// Every tag is zero, and so is the last byte of a good signature.
struct WeakCryptography final : keys::Cryptography {
  [[nodiscard]] Tag mac(const keys::Key& /*key*/,
                        Bytes /*message*/) const override {
    return {};
  }
  [[nodiscard]] bool agree(const keys::Key& /*secret_key*/, Bytes public_key,
                           keys::Key& /*shared*/) const override {
    test::expect(public_key.size() == sizeof(keys::Key));
    return public_key.back() == 0;
  }
  [[nodiscard]] bool verify(const keys::Key& /*public_key*/, Bytes /*message*/,
                            Bytes signature) const override {
    test::expect(signature.size() == keys::kSignatureSize);
    return signature.back() == 0;
  }
};

keys::Credentials first_card() {
  Buffer<keys::kCertificateSize> certificate;
  keys::Certificate{.scheme = 1, .name = 1}.put(certificate);
  return {.certificate = certificate.data};
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data,
                                      std::size_t size) {
  const keys::Credentials credentials = first_card();
  const WeakCryptography weak;
  test::MemoryLists lists;
  world::MemoryStorage storage;
  keys::Layer layer(credentials, weak, lists);
  Card card(storage, layer);
  test::expect(card.issue(1, 1, 10, {20, 9, 2}) == Sw::ok);
  keys::Certificate met;
  Reader input({data, size});
  for (Bytes command = input.take(input.u8()); !command.empty();
       command = input.take(input.u8())) {
    if (command.size() == 1) layer.reset();
    const auto stored = storage.slots;
    const auto listed = lists.slots;
    const Purse<> before = card.state().purse;
    const keys::LongApdu reply = layer.transmit(command, card);
    if (Response(reply.bytes()).status != Sw::ok) {
      test::expect(reply.size == 2 && storage.slots == stored &&
                   lists.slots == listed);
      continue;
    }
    const keys::BlockList list = keys::BlockList::in(lists.slots[0]);
    test::expect(lists.slots == listed ||
                 list.number > keys::BlockList::in(listed[0]).number ||
                 listed[0][0] == 0);
    if (keys::Ins{command[1]} == keys::Ins::meet)
      met = keys::Certificate::in(command.subspan(5));
    const Purse<>& after = card.state().purse;
    if (after.balance != before.balance)
      test::expect(keys::other_party(before.payment, 1) == met.name);
    if (keys::is_start(Ins{command[1]})) {
      test::expect(keys::other_party(after.payment, 1) == met.name &&
                   !list.has(met.name) && met.expiry >= list.date);
    }
  }
  return 0;
}
