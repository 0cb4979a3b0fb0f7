#include "props/conformance/spoilt.hpp"

#include <fmt/format.h>

#include "purse/commands.hpp"

namespace mondex::props {
namespace {

constexpr std::size_t kHeaderSize = 4;
constexpr std::size_t kDataOffset = 5;  ///< The header and Lc come first.

Instruction instruction_in(const Apdu& command) {
  return instruction_of(Ins{command.data[1]});
}

std::size_t tag_offset(const Apdu& command) {
  return kDataOffset + instruction_in(command).data_size - sizeof(Tag);
}

Apdu flipped(Apdu command, std::size_t at, unsigned bits) {
  command.data.at(at) ^= static_cast<std::uint8_t>(bits);
  return command;
}

Apdu tagged_afresh(Apdu command, const Mac& mac) {
  const std::size_t tag = tag_offset(command);
  std::ranges::copy(mac.tag(command.bytes().first(tag).subspan(kDataOffset)),
                    &command.data.at(tag));
  return command;
}

/// The command's header, this Lc, and so many bytes: its own data, then zeros.
Apdu resized(const Apdu& command, std::size_t lc, std::size_t bytes) {
  Apdu made;
  made.put(command.bytes().first(kHeaderSize));
  if (lc != 0 || bytes != 0) made.put(static_cast<std::uint8_t>(lc));
  for (std::size_t i = 0; i < bytes; ++i)
    made.put(command.data.at(kDataOffset + i));
  return made;
}

void send_wrong_permits(Script& script, Native::Seq amount) {
  const Purse<>& purse = script.purse();
  const auto add = [&](const std::string& what, Native::Name name,
                       Native::Seq seq, Sw status) {
    script.expect_status("a permit for " + what,
                         increase_command(name, seq, amount, script.mac()),
                         status);
  };
  add("another card", kOther, purse.next_seq, status_word(Refusal::wrong_name));
  add("the number before", purse.name, purse.next_seq - 1, Sw::stale_permit);
  add("the number after", purse.name, purse.next_seq + 1, Sw::stale_permit);
}

/// An authentic permit or clear with one byte of what the card must compare
/// changed. The other messages are steps of the model.
void send_near_misses(Script& script, const Apdu& command) {
  const Purpose purpose = instruction_in(command).purpose;
  if (purpose != Purpose::increase && purpose != Purpose::clear) return;
  const bool permit = purpose == Purpose::increase;
  const std::size_t compared =
      sizeof(Native::Name) + (permit ? sizeof(Native::Seq) : sizeof(Tag));
  for (std::size_t i = 0; i < compared; ++i) {
    const Sw rest =
        permit ? Sw::stale_permit : status_word(Refusal::wrong_code);
    script.expect_status(
        fmt::format(
            "the next step, authentic, with byte {} of its body changed", i),
        tagged_afresh(flipped(command, kDataOffset + 2 + i, 0x10),
                      script.mac()),
        i < sizeof(Native::Name) ? status_word(Refusal::wrong_name) : rest);
  }
  if (permit) return;
  const std::size_t code = kDataOffset + 2 + sizeof(Native::Name);
  Apdu blank = command;
  std::fill_n(&blank.data.at(code), sizeof(Tag), 0);
  for (const Apdu& wrong :
       {blank, flipped(flipped(command, code, 0x80), code + 8, 0x80)}) {
    script.expect_status("the next step, authentic, with another code",
                         tagged_afresh(wrong, script.mac()),
                         status_word(Refusal::wrong_code));
  }
}

/// A card may compare tags as it would strings, and stop at a zero byte. This
/// finds a like message whose tag begins with one, and spoils the tag's end.
Apdu wrong_after_a_zero(Apdu command, const Mac& mac) {
  const std::size_t tag = tag_offset(command);
  while (command.data.at(tag) != 0) {
    if (++command.data.at(tag - 1) == 0) ++command.data.at(tag - 2);
    command = tagged_afresh(command, mac);
  }
  return flipped(command, tag + sizeof(Tag) - 1, 1);
}

void send_wrong_lengths(Script& script, const Apdu& command) {
  const std::size_t size = instruction_in(command).data_size;
  const auto add = [&](std::size_t lc, std::size_t bytes) {
    script.expect_status(
        fmt::format("the next command, with Lc {} and {} bytes after it", lc,
                    bytes),
        resized(command, lc, bytes), Sw::wrong_length);
  };
  for (std::size_t length = 0; length <= size + sizeof(Tag); ++length) {
    if (length != size) add(length, length);
  }
  add(size, size + 2);
  if (size == 0) return add(0, 1);
  for (const std::size_t lc :
       {std::size_t{0}, std::size_t{1}, size - 1, size + 1, size | 0x80U}) {
    add(lc, size);
  }
  add(size, size - 1);
  if (size > sizeof(Tag)) add(size, size - sizeof(Tag));
}

void send_wrong_headers(Script& script, const Apdu& command) {
  const auto add = [&](const char* field, std::size_t at, unsigned bit,
                       Sw status) {
    const Apdu spoilt = flipped(command, at, bit);
    script.expect_status(fmt::format("the next command, with {} {:02X}", field,
                                     spoilt.data.at(at)),
                         spoilt, status);
  };
  for (unsigned bit = 1; bit <= 0x80; bit *= 2) {
    add("CLA", 0, bit, bit == kCla ? Sw::wrong_instruction : Sw::wrong_class);
    // ISO 7816-3 forbids 6X and 9X, so a reader may not pass them on.
    const Apdu other = flipped(command, 1, bit);
    const int high = other.data[1] & 0xF0;
    if (instruction_in(other).ins == Ins{} && high != 0x60 && high != 0x90) {
      add("INS", 1, bit, Sw::wrong_instruction);
    }
    add("P1", 2, bit, Sw::wrong_parameters);
    if (instruction_in(command).ins != Ins::enquire)
      add("P2", 3, bit, Sw::wrong_parameters);
  }
}

}  // namespace

Apdu with_le(const Apdu& command, std::optional<std::uint8_t> le) {
  const std::size_t size = instruction_in(command).data_size;
  Apdu made = resized(command, size, size);
  if (le) made.put(*le);
  return made;
}

void send_unauthentic(Script& script, const spec::Step<>& step) {
  const Apdu command = script.command_for(step);
  if (!instruction_in(command).is_protected()) return;
  if (instruction_in(command).purpose == Purpose::increase)
    send_wrong_permits(script, step.number);
  const std::size_t tag = tag_offset(command);
  const auto add = [&](const std::string& what, const Apdu& spoilt, Sw status) {
    script.expect_status("the next step, with " + what, spoilt, status);
  };
  const auto authentic = [&](std::size_t at, unsigned bits) {
    return tagged_afresh(flipped(command, at, bits), script.mac());
  };
  add("a tag whose first byte is wrong", flipped(command, tag, 1), Sw::bad_mac);
  add("a tag whose last byte is wrong",
      flipped(command, tag + sizeof(Tag) - 1, 1), Sw::bad_mac);
  add("another version", authentic(kDataOffset, 3), Sw::bad_field);
  // A req, a val and an ack each carry one payment. A payee that took its own
  // req for the val would create money.
  for (const auto& [kind, word, sender] : spec::kMessageKinds) {
    const unsigned bits =
        command.data[kDataOffset + 1] ^ static_cast<unsigned>(kind);
    if (bits != 0)
      add(fmt::format("the kind of a {}", word),
          authentic(kDataOffset + 1, bits), Sw::bad_mac);
  }
  script.enquire();
}

void send_every_wrong_tag(Script& script, const spec::Step<>& step) {
  const Apdu command = script.command_for(step);
  if (!instruction_in(command).is_protected()) return;
  const std::size_t tag = tag_offset(command);
  const auto add = [&](const std::string& what, const Apdu& spoilt) {
    if (same_bytes(spoilt.bytes(), command.bytes())) return;
    script.expect_status("the next step, with " + what, spoilt, Sw::bad_mac);
  };
  for (std::size_t at = kDataOffset; at < tag; ++at) {
    add(fmt::format("byte {} changed under the old tag", at - kDataOffset),
        flipped(command, at, 1));
  }
  for (std::size_t i = 0; i < sizeof(Tag); ++i) {
    for (unsigned bit = 1; bit <= 0x80; bit *= 2) {
      add(fmt::format("byte {} of its tag wrong", i),
          flipped(command, tag + i, bit));
    }
    // A card may sum the differences, or compare sums, instead of the bytes.
    for (std::size_t j = 0; j < i; ++j) {
      const std::string what =
          fmt::format("bytes {} and {} of its tag wrong", j, i);
      add(what, flipped(flipped(command, tag + i, 0x80), tag + j, 0x80));
      Apdu swapped = command;
      std::swap(swapped.data.at(tag + i), swapped.data.at(tag + j));
      add(what, swapped);
    }
  }
  for (const std::uint8_t byte : std::array<std::uint8_t, 2>{0x00, 0xFF}) {
    Apdu blank = command;
    std::fill_n(&blank.data.at(tag), sizeof(Tag), byte);
    add(fmt::format("a tag of {:02X} throughout", byte), blank);
  }
  add("a tag that is wrong after a zero byte",
      wrong_after_a_zero(command, script.mac()));
  send_near_misses(script, command);
  script.enquire();
}

void send_wrong_selects(Script& script) {
  const Apdu select = select_command();
  const std::size_t size = select.data[kHeaderSize];
  const auto add = [&](const char* what, const Apdu& command, Sw status) {
    script.expect_status(fmt::format("a select with {}", what), command,
                         status);
  };
  for (std::size_t i = 0; i < size; ++i) {
    add("another AID", flipped(select, kDataOffset + i, 1),
        Sw::no_such_application);
  }
  add("a shorter AID", resized(select, size - 1, size - 1),
      Sw::no_such_application);
  add("a longer AID", resized(select, size + 1, size + 1),
      Sw::no_such_application);
  add("another P1", flipped(select, 2, 1), Sw::no_such_application);
  add("a wrong P2", flipped(select, 3, 1), Sw::wrong_parameters);
  add("its other P2", flipped(select, 3, 0x0C), Sw::ok);
}

void send_malformed(Script& script, const Apdu& command) {
  send_wrong_lengths(script, command);
  send_wrong_headers(script, command);
  const std::uint8_t size = instruction_in(command).reply_size;
  for (const int le : {1, size - 1}) {
    if (size == 0) break;
    script.expect_status(
        fmt::format("the next command, with Le {}", le),
        with_le(command, static_cast<std::uint8_t>(le)),
        static_cast<Sw>(static_cast<int>(Sw::wrong_le) + size));
  }
  script.enquire();
}

}  // namespace mondex::props
