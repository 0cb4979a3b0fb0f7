// The reasons for which a purse refuses, one row each.
#pragma once

#include <cstdint>

// A row has the enumerator, its number, the card's status word, the word that
// reports and scenario files use, and the cause. The numbers and status words
// are public, so they never change. ISO 7816-4 has words for three refusals,
// and the others are 9Dxx. It is a macro so that the enumeration comes from the
// same rows, and so that no text reaches a card.
// clang-format off
#define MONDEX_REFUSALS(ROW)                                                   \
  ROW(own_name,            1, 0x9D01, "own-name",                              \
      "a purse cannot pay itself")                                             \
  ROW(seq_exhausted,       2, 0x9D02, "seq-exhausted",                         \
      "the sequence number would pass max-seq")                                \
  ROW(log_full,            3, 0x6A84, "log-full",                              \
      "no log slot would be free")                                             \
  ROW(insufficient_funds,  4, 0x9D04, "insufficient-funds",                    \
      "the value is above the balance")                                        \
  ROW(balance_limit,       5, 0x9D05, "balance-limit",                         \
      "the balance would pass max-balance")                                    \
  ROW(unexpected,          6, 0x6985, "unexpected",                            \
      "the purse does not expect this message")                                \
  ROW(wrong_payment,       7, 0x9D07, "wrong-payment",                         \
      "it is not the payment under way")                                       \
  ROW(no_such_record,      8, 0x6A83, "no-such-record",                        \
      "the log has no such record")                                            \
  ROW(wrong_name,          9, 0x9D09, "wrong-name",                            \
      "the clear is for another purse")                                        \
  ROW(waiting,            10, 0x9D0A, "waiting",                               \
      "the purse is waiting on a payment")                                     \
  ROW(log_empty,          11, 0x9D0B, "log-empty",                             \
      "the log is empty")                                                      \
  ROW(wrong_code,         12, 0x9D0C, "wrong-code",                            \
      "the code is not that of the log's records")                             \
  ROW(not_waiting,        13, 0x9D0D, "not-waiting",                           \
      "there is nothing to resend")
// clang-format on

namespace mondex {

enum class Refusal : std::uint8_t {
  none = 0,
#define MONDEX_ENUMERATOR(name, number, ...) name = (number),
  MONDEX_REFUSALS(MONDEX_ENUMERATOR)
#undef MONDEX_ENUMERATOR
};

}  // namespace mondex
