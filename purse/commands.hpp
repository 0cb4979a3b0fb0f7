// The other end of the wire: making a card's commands and reading its
// responses.
#pragma once

#include "purse/wire.hpp"

namespace mondex {

/// Any instruction with its data. It has an Le if the instruction has a reply.
Apdu make_command(Ins ins, Bytes data = {}, std::uint8_t p2 = 0);
Apdu start_command(Ins ins, const Start<>& start);

// Anyone can make these.

Apdu select_command();
/// The answer ends with `mark`, which tells it from a late answer to another.
Apdu enquire_command(std::uint8_t mark = 0);
Apdu start_from_command(const Start<>& start);
Apdu start_to_command(const Start<>& start);
Apdu abort_command();
Apdu resend_command();
Apdu read_command(Native::Count index);
/// Hands on a req, val or ack just as the other card gave it.
Apdu relay_command(Bytes message);

// Only the issuer can make these.

Apdu clear_command(Native::Name name, const Log<>& records, const Mac& mac);
Apdu increase_command(Native::Name name, Native::Seq current,
                      Native::Seq amount, const Mac& mac);

struct Response {
  Bytes data;
  Sw status{};  ///< 0 if the response is too short to have one

  explicit Response(Bytes bytes);
};

/// What a response's message says; blank if it is none. It checks no MAC.
Message<> message_in(Bytes data);

struct Enquiry {
  std::uint8_t version = 0;
  bool understood = false;  ///< otherwise only the version is known
  std::uint64_t scheme = 0;
  Purse<> purse;  ///< with the size of its log, but no records
  std::uint8_t mark = 0;

  explicit Enquiry(Bytes data);
};

}  // namespace mondex
