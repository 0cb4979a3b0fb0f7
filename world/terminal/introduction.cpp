#include "world/terminal/introduction.hpp"

#include "world/errors.hpp"

namespace mondex::world {
namespace {

using keys::BlockList;

/// It is empty if the card has no list.
std::vector<std::uint8_t> first_part_of_list(const Exchange& card) {
  std::vector<std::uint8_t> reply =
      card(layer_command(keys::Ins::give_list).bytes());
  if (Response(reply).status == Sw::no_list) return {};
  return data_of(std::move(reply));
}

std::vector<std::uint8_t> whole_list(const Exchange& card,
                                     std::vector<std::uint8_t> list) {
  if (list.empty()) return list;
  const std::size_t size = BlockList::in(list).size();
  for (std::size_t index = 1;
       size <= keys::kMaxListSize && index * keys::kPartSize < size; ++index) {
    const std::vector<std::uint8_t> part =
        ask(card, layer_command(keys::Ins::give_list, {}, index).bytes());
    list.insert(list.end(), part.begin(), part.end());
  }
  if (list.size() != size)
    throw Refused("the card gave a block list that makes no sense");
  return list;
}

}  // namespace

keys::LongApdu layer_command(keys::Ins ins, Bytes data, std::size_t p2) {
  keys::LongApdu command;
  command.put(std::array<std::uint8_t, 4>{kCla, static_cast<std::uint8_t>(ins),
                                          0, static_cast<std::uint8_t>(p2)});
  if (!data.empty()) command.put(static_cast<std::uint8_t>(data.size()));
  command.put(data);
  if (ins != keys::Ins::meet && ins != keys::Ins::take_list)
    command.put(std::uint8_t{0});
  return command;
}

bool is_of_introduction(Bytes command) {
  return keys::is_of_layer(command[1]) &&
         keys::Ins{command[1]} != keys::Ins::prove;
}

std::vector<std::uint8_t> certificate_of(const Exchange& card) {
  std::vector<std::uint8_t> certificate =
      ask(card, layer_command(keys::Ins::certificate).bytes());
  if (certificate.size() != keys::kCertificateSize)
    throw Refused("the card gave a certificate that makes no sense");
  return certificate;
}

void meet(const Exchange& card, Bytes certificate) {
  std::vector<std::uint8_t> reply =
      card(layer_command(keys::Ins::meet, certificate).bytes());
  if (Response(reply).status == Sw::bad_mac)
    throw Refused(
        "the other party's certificate is not from this card's issuer");
  data_of(std::move(reply));
}

std::vector<std::uint8_t> list_of(const Exchange& card) {
  return whole_list(card, first_part_of_list(card));
}

void give_list(const Exchange& card, Bytes list) {
  for (std::size_t index = 0; index * keys::kPartSize < list.size(); ++index) {
    std::vector<std::uint8_t> reply = card(
        layer_command(keys::Ins::take_list, keys::part_of(list, index), index)
            .bytes());
    const Sw status = Response(reply).status;
    if (status == Sw::old_list) return;
    if (status == Sw::bad_mac)
      throw Refused("the block list is not from this card's issuer");
    data_of(std::move(reply));
  }
}

void introduce(const Exchange& a, const Exchange& b) {
  const std::vector<std::uint8_t> of_a = first_part_of_list(a);
  const std::vector<std::uint8_t> of_b = first_part_of_list(b);
  const auto order = BlockList::in(of_a).number <=> BlockList::in(of_b).number;
  if (std::is_gt(order)) give_list(b, whole_list(a, of_a));
  if (std::is_lt(order)) give_list(a, whole_list(b, of_b));
  meet(a, certificate_of(b));
  meet(b, certificate_of(a));
}

}  // namespace mondex::world
