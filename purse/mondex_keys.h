/* A Mondex card with keys of its own, for C and foreign-function interfaces.
 *
 *   mondex_keyed_card card;
 *   mondex_keyed_card_init(&card, &host, credentials);
 *   mondex_keyed_card_issue(&card, &terms);             once in its life
 *   size = mondex_keyed_card_transmit(&card, command, command_size, response);
 *
 * It is the card of mondex.h inside the key layer, and all that is said there
 * holds here. The layer's commands are in docs/keys.md.
 */
#ifndef MONDEX_KEYS_H
#define MONDEX_KEYS_H

/* NOLINTBEGIN(modernize-*,performance-enum-size): this is C. */
#include "purse/mondex.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  MONDEX_KEYED_CARD_SIZE = 3072,
  MONDEX_CREDENTIALS_SIZE = 214,
  MONDEX_KEY_SIZE = 32,
  MONDEX_SIGNATURE_SIZE = 64,
  MONDEX_LIST_SIZE = 2132,
  MONDEX_MAX_KEYED_RESPONSE = 242
};

/* Each function that returns int gives 0 for success. */
typedef struct {
  void* context;
  /* The purse's two slots, as in mondex_host. */
  int (*read)(void* context, unsigned slot, uint8_t* bytes);
  int (*write)(void* context, unsigned slot, const uint8_t* bytes);
  /* Two more such slots, of MONDEX_LIST_SIZE bytes, for the block list. */
  int (*read_list)(void* context, unsigned slot, uint8_t* bytes);
  int (*write_list)(void* context, unsigned slot, const uint8_t* bytes);
  /* The first MONDEX_TAG_SIZE bytes of libsodium's crypto_auth_hmacsha256. One
   * that fails must not return. */
  void (*mac)(void* context, const uint8_t* key, const uint8_t* message,
              size_t size, uint8_t* tag);
  /* crypto_box_beforenm: writes the key that two cards share. */
  int (*agree)(void* context, const uint8_t* secret_key,
               const uint8_t* public_key, uint8_t* shared);
  /* crypto_sign_verify_detached. */
  int (*verify)(void* context, const uint8_t* public_key,
                const uint8_t* message, size_t size, const uint8_t* signature);
} mondex_keys_host;

typedef struct {
  uint64_t opaque[MONDEX_KEYED_CARD_SIZE / 8];
} mondex_keyed_card;

/* Copies `host` and MONDEX_CREDENTIALS_SIZE bytes, and touches no storage. */
void mondex_keyed_card_init(mondex_keyed_card* card,
                            const mondex_keys_host* host,
                            const uint8_t* credentials);

/* It also refuses a scheme or a name that is not the certificate's. The new
 * card starts no payment until it has been given a block list. */
uint16_t mondex_keyed_card_issue(mondex_keyed_card* card,
                                 const mondex_terms* terms);

/* It also forgets the card that this one has met. */
uint16_t mondex_keyed_card_power_up(mondex_keyed_card* card);

/* Writes 2 to MONDEX_MAX_KEYED_RESPONSE bytes, and returns how many. */
size_t mondex_keyed_card_transmit(mondex_keyed_card* card,
                                  const uint8_t* command, size_t size,
                                  uint8_t* response);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,performance-enum-size) */

#endif
