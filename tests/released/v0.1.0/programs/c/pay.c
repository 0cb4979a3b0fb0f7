/* Embeds two cards and pays 3 from one to the other.
 *
 *   cc pay.c $(pkg-config --cflags --libs mondex libsodium) -o pay
 */
#include <purse/mondex.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The host: two slots of memory for each card, and the scheme's key. */

typedef uint8_t Slot[MONDEX_SLOT_SIZE];
static uint8_t key[crypto_auth_hmacsha256_KEYBYTES];

static int read_slot(void* slots, unsigned slot, uint8_t* bytes) {
  memcpy(bytes, ((Slot*)slots)[slot], sizeof(Slot));
  return 0;
}

static int write_slot(void* slots, unsigned slot, const uint8_t* bytes) {
  memcpy(((Slot*)slots)[slot], bytes, sizeof(Slot));
  return 0;
}

static void mac(void* slots, const uint8_t* message, size_t size,
                uint8_t* tag) {
  uint8_t whole[crypto_auth_hmacsha256_BYTES];
  (void)slots;
  crypto_auth_hmacsha256(whole, message, size, key);
  memcpy(tag, whole, MONDEX_TAG_SIZE);
}

static void issue(mondex_card* card, Slot* slots, uint64_t name,
                  uint64_t balance) {
  const mondex_host host = {slots, read_slot, write_slot, mac};
  const mondex_terms terms = {1, name, balance, 1000, 1000, 8};
  mondex_card_init(card, &host);
  if (mondex_card_issue(card, &terms) != MONDEX_OK) exit(1);
}

/* The terminal: each reply's data is the next command's. */

static uint8_t reply[MONDEX_MAX_RESPONSE];

static size_t send_to(mondex_card* card, uint8_t ins, const uint8_t* data,
                      size_t size) {
  uint8_t command[5 + MONDEX_MAX_RESPONSE] = {0x80, ins, 0, 0, (uint8_t)size};
  memcpy(command + 5, data, size);
  size = mondex_card_transmit(card, command, 5 + size, reply) - 2;
  if ((reply[size] << 8 | reply[size + 1]) != MONDEX_OK) exit(1);
  return size;
}

static int small_balance(mondex_card* card) {
  send_to(card, 0x10, reply, 0);
  return reply[24];
}

int main(void) {
  static Slot slots[2][2];
  mondex_card alice;
  mondex_card bob;
  if (sodium_init() < 0) return 1;
  crypto_auth_hmacsha256_keygen(key);
  issue(&alice, slots[0], 1, 10);
  issue(&bob, slots[1], 2, 0);

  /* The other's name (8 bytes), the value (8) and the other's number (4). */
  const uint8_t to_bob[20] = {[7] = 2, [15] = 3};
  const uint8_t from_alice[20] = {[7] = 1, [15] = 3};
  send_to(&alice, 0x20, to_bob, sizeof to_bob);
  const size_t req = send_to(&bob, 0x22, from_alice, sizeof from_alice);
  const size_t val = send_to(&alice, 0x24, reply, req);
  const size_t ack = send_to(&bob, 0x26, reply, val);
  send_to(&alice, 0x28, reply, ack);

  printf("alice %d, ", small_balance(&alice));
  printf("bob %d\n", small_balance(&bob));
  return 0;
}
