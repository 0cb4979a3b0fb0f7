// The reference of `prove --firmware` calls the format's numbers by the names
// that our card gives them. Here they are again, as docs/card-format.md has
// them, so that a slip in the card's source cannot become the reference.
#pragma once

#include "purse/store.hpp"

namespace mondex::spec::format {

constexpr bool is(auto name, unsigned number) {
  return static_cast<unsigned>(name) == number;
}

/// The sizes of the data and of the reply, and the kind of a protected command.
constexpr bool is(Ins ins, unsigned number, unsigned data, unsigned reply,
                  unsigned kind) {
  const Instruction row = instruction_of(ins);
  return is(row.ins, number) && is(row.data_size, data) &&
         is(row.reply_size, reply) && is(row.purpose, kind);
}

static_assert(is(kCla, 0x80) && is(kWireVersion, 1) && is(kStorageVersion, 1));
static_assert(kAid == std::array<std::uint8_t, 8>{0xF0, 0x4D, 0x4F, 0x4E, 0x44,
                                                  0x45, 0x58, 0x01});
static_assert(sizeof(Tag) == 16 && kSlotSize == 357 && kLogSlots == 8);

static_assert(kInstructions.size() == 11);
static_assert(is(Ins::enquire, 0x10, 0, 77, 0));
static_assert(is(Ins::start_from, 0x20, 20, 0, 0));
static_assert(is(Ins::start_to, 0x22, 20, 50, 0));
static_assert(is(Ins::req, 0x24, 50, 50, 1));
static_assert(is(Ins::val, 0x26, 50, 50, 2));
static_assert(is(Ins::ack, 0x28, 50, 0, 3));
static_assert(is(Ins::abort, 0x2A, 0, 0, 0));
static_assert(is(Ins::increase, 0x2C, 34, 0, 6));
static_assert(is(Ins::resend, 0x2E, 0, 50, 0));
static_assert(is(Ins::read, 0x30, 4, 58, 0));
static_assert(is(Ins::clear, 0x32, 42, 0, 5));

static_assert(is(Kind::req, 1) && is(Kind::val, 2) && is(Kind::ack, 3) &&
              is(Kind::result, 4));
static_assert(is(Purpose::increase, 6) && is(Purpose::code, 7) &&
              is(Purpose::state, 8));
static_assert(is(Status::ea_from, 0) && is(Status::ea_to, 1) &&
              is(Status::epr, 2) && is(Status::epv, 3) && is(Status::epa, 4));

static_assert(is(status_word(Refusal::own_name), 0x9D01));
static_assert(is(status_word(Refusal::seq_exhausted), 0x9D02));
static_assert(is(status_word(Refusal::log_full), 0x6A84));
static_assert(is(status_word(Refusal::insufficient_funds), 0x9D04));
static_assert(is(status_word(Refusal::balance_limit), 0x9D05));
static_assert(is(status_word(Refusal::unexpected), 0x6985));
static_assert(is(status_word(Refusal::wrong_payment), 0x9D07));
static_assert(is(status_word(Refusal::no_such_record), 0x6A83));
static_assert(is(status_word(Refusal::wrong_name), 0x9D09));
static_assert(is(status_word(Refusal::waiting), 0x9D0A));
static_assert(is(status_word(Refusal::log_empty), 0x9D0B));
static_assert(is(status_word(Refusal::wrong_code), 0x9D0C));
static_assert(is(status_word(Refusal::not_waiting), 0x9D0D));

static_assert(is(Sw::ok, 0x9000));
static_assert(is(Sw::wrong_length, 0x6700));
static_assert(is(Sw::wrong_le, 0x6C00));
static_assert(is(Sw::wrong_class, 0x6E00));
static_assert(is(Sw::wrong_instruction, 0x6D00));
static_assert(is(Sw::wrong_parameters, 0x6A86));
static_assert(is(Sw::no_such_application, 0x6A82));
static_assert(is(Sw::bad_mac, 0x6982));
static_assert(is(Sw::bad_field, 0x6A80));
static_assert(is(Sw::stale_permit, 0x9D20));
static_assert(is(Sw::write_failed, 0x6581));
static_assert(is(Sw::read_failed, 0x9D30));
static_assert(is(Sw::damaged, 0x9D31));
static_assert(is(Sw::newer_storage, 0x9D32));
static_assert(is(Sw::already_issued, 0x9D33));

}  // namespace mondex::spec::format
