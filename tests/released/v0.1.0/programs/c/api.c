/* This compiles only while mondex.h has its released layout and functions. */
#include <purse/mondex.h>

_Static_assert(MONDEX_OK == 0x9000, "");
_Static_assert(MONDEX_CARD_SIZE == 480 && sizeof(mondex_card) == 480, "");
_Static_assert(MONDEX_SLOT_SIZE == 357, "");
_Static_assert(MONDEX_TAG_SIZE == 16, "");
_Static_assert(MONDEX_MAX_RESPONSE == 80, "");

_Static_assert(offsetof(mondex_host, context) == 0, "");
_Static_assert(offsetof(mondex_host, read) == sizeof(void*), "");
_Static_assert(offsetof(mondex_host, write) == 2 * sizeof(void*), "");
_Static_assert(offsetof(mondex_host, mac) == 3 * sizeof(void*), "");
_Static_assert(sizeof(mondex_host) == 4 * sizeof(void*), "");

_Static_assert(offsetof(mondex_terms, scheme) == 0, "");
_Static_assert(offsetof(mondex_terms, name) == 8, "");
_Static_assert(offsetof(mondex_terms, balance) == 16, "");
_Static_assert(offsetof(mondex_terms, max_balance) == 24, "");
_Static_assert(offsetof(mondex_terms, max_seq) == 32, "");
_Static_assert(offsetof(mondex_terms, log_capacity) == 36, "");
_Static_assert(sizeof(mondex_terms) == 40, "");

void (*init)(mondex_card*, const mondex_host*) = mondex_card_init;
uint16_t (*issue)(mondex_card*, const mondex_terms*) = mondex_card_issue;
uint16_t (*power_up)(mondex_card*) = mondex_card_power_up;
size_t (*transmit)(mondex_card*, const uint8_t*, size_t,
                   uint8_t*) = mondex_card_transmit;
