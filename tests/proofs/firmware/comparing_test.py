"""A card may compare its two slots whole, in any of the usual ways."""

from support.firmware import FirmwareTest

# Each says whether the 357 bytes at `a` and at `b` are the same.
WAYS = {
    "by a loop": """
        for (unsigned i = 0; i < kSlotSize; ++i) if (a[i] != b[i]) return false;
        return true;""",
    "backwards": """
        for (unsigned i = kSlotSize; i-- > 0;) if (a[i] != b[i]) return false;
        return true;""",
    "by a difference": "return difference(a, b) == 0;",
    "by an order": "return order(a, b) == 0;",
    "by words and then bytes, as newlib does": """
        unsigned i = 0;
        for (std::uint32_t x, y; i + 4 <= kSlotSize; i += 4) {
          __builtin_memcpy(&x, a + i, 4);
          __builtin_memcpy(&y, b + i, 4);
          if (x != y) break;
        }
        for (; i < kSlotSize; ++i) if (a[i] != b[i]) return false;
        return true;""",
    "in constant time": """
        unsigned bits = 0;
        for (unsigned i = 0; i < kSlotSize; ++i) bits |= a[i] ^ b[i];
        return (bits - 1) >> 8 & 1;""",
    "by a flag": """
        bool same = true;
        for (unsigned i = 0; i < kSlotSize; ++i) same &= a[i] == b[i];
        return same;""",
}
FUNCTIONS = """
using At = const std::uint8_t*;
[[gnu::noipa, maybe_unused]] int difference(At a, At b) {
  for (unsigned i = 0; i < kSlotSize; ++i) if (a[i] != b[i]) return a[i] - b[i];
  return 0;
}
[[gnu::noipa, maybe_unused]] int order(At a, At b) {
  for (unsigned i = 0; i < kSlotSize; ++i)
    if (a[i] != b[i]) return a[i] < b[i] ? -1 : 1;
  return 0;
}
[[gnu::noinline]] bool are_same(At a, At b) { %s }
"""
DECODE = "bool decode(Bytes slot"
SECOND = "  const Sw second = fetch(1, slot);\n"


def comparing(way, also="first == second && "):
    read = "first != Sw::read_failed && second != Sw::read_failed"
    return (("store.cpp", DECODE, FUNCTIONS % way + DECODE),
            ("store.cpp", SECOND, f"""const Slot copy = slot; {SECOND}
             const bool same = {read} &&
                               are_same(&copy.data[0], &slot.data[0]);"""),
            ("store.cpp",
             "first == second && first_generation == second_generation",
             also + "same"))


class Comparing(FirmwareTest):
    def test_each_way(self):
        for number, (name, way) in enumerate(WAYS.items()):
            with self.subTest(name):
                self.proved("power-up", *comparing(way),
                            flags=("--cpu", ("m4", "m0")[number % 2]))

    def test_a_comparison_that_misses_one_byte(self):
        way = WAYS["by a loop"].replace("if (", "if (i != 200 && ")
        call = self.refuted("power-up/recovery", *comparing(way, also=""))
        first, second = map(bytes.fromhex, call["slots"])
        self.assertEqual(
            [i for i in range(357) if first[i] != second[i]], [200])
