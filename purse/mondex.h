/* The Mondex card, for C and for foreign-function interfaces.
 *
 *   mondex_card card;
 *   mondex_card_init(&card, &host);
 *   mondex_card_issue(&card, &terms);                   once in its life
 *   size = mondex_card_transmit(&card, command, command_size, response);
 *
 * It uses no heap and no globals. Calls on one card must not overlap. A
 * function that returns uint16_t gives a status word: MONDEX_OK, or the reason.
 * The APDUs and status words are in docs/card-format.md.
 */
#ifndef MONDEX_H
#define MONDEX_H

/* NOLINTBEGIN(modernize-*,performance-enum-size): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
  MONDEX_OK = 0x9000,
  MONDEX_CARD_SIZE = 480,
  MONDEX_SLOT_SIZE = 357,
  MONDEX_TAG_SIZE = 16,
  MONDEX_MAX_RESPONSE = 80
};

/* What the embedder supplies. `context` is passed back to each function. */
typedef struct {
  void* context;
  /* Two slots, 0 and 1, of MONDEX_SLOT_SIZE bytes. These return 0 for success.
   * A write returns only once its bytes would survive the loss of power, and
   * never disturbs the other slot. */
  int (*read)(void* context, unsigned slot, uint8_t* bytes);
  int (*write)(void* context, unsigned slot, const uint8_t* bytes);
  /* The scheme's MAC: writes MONDEX_TAG_SIZE bytes. It cannot report failure:
   * one that fails must not return. */
  void (*mac)(void* context, const uint8_t* message, size_t size, uint8_t* tag);
} mondex_host;

typedef struct {
  uint64_t scheme;
  uint64_t name;
  uint64_t balance;
  uint64_t max_balance;
  uint32_t max_seq;
  uint32_t log_capacity; /* 1 to 8 */
} mondex_terms;

/* Once initialised it must not be moved or copied, and nothing else may write
 * to its slots. It needs no clean-up. */
typedef struct {
  uint64_t opaque[MONDEX_CARD_SIZE / 8];
} mondex_card;

/* Copies `host`, and touches no storage. */
void mondex_card_init(mondex_card* card, const mondex_host* host);

/* Makes a new purse. It refuses storage that holds one already. */
uint16_t mondex_card_issue(mondex_card* card, const mondex_terms* terms);

/* Loads the purse and finishes any torn write. Call it at each reset. */
uint16_t mondex_card_power_up(mondex_card* card);

/* Takes any bytes. Writes 2 to MONDEX_MAX_RESPONSE bytes, ending with a status
 * word, and returns how many. Send only those. The two buffers may be the same.
 */
size_t mondex_card_transmit(mondex_card* card, const uint8_t* command,
                            size_t size, uint8_t* response);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,performance-enum-size) */

#endif
