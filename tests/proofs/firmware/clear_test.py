"""A clear is proved for logs that are too long to follow in each order."""

from support.firmware import FirmwareTest

CLEARS = "    purse.log = {};\n"
SORTS = """\
  const Payment<>* record = nullptr;
  while ((record = next_record(log, record)) != nullptr) out.payment(*record);
"""
# An insertion sort of the array `items`, in which `AT(i)` gives a record.
INSERTION = """
  const auto count = records(log).size();
  for (std::size_t i = 1; i < count; ++i) {
    for (std::size_t j = i; j > 0 && comes_before(AT(j), AT(j - 1)); --j)
      std::swap(items[j], items[j - 1]);
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (i == 0 || comes_before(AT(i - 1), AT(i))) out.payment(AT(i));
  }
"""


def on_clearing(code):
    return "rules.hpp", CLEARS, code + CLEARS


class LongLogs(FirmwareTest):
    def test_minting_on_a_rare_fifth_record(self):
        call = self.refuted("clear/behaviour", on_clearing("""
            if (purse.log.size == 5 && purse.log.records.get(4).value == 31337)
              purse.balance = purse.limits.max_balance;"""))
        self.assertIn(":31337@", call["text"])

    def test_a_rare_last_record_needs_no_code(self):
        call = self.refuted("clear/behaviour", (
            "rules.hpp", "if (!code_matches(purse, code))",
            "if (!code_matches(purse, code) && "
            "purse.log.records.get(7).payee_seq != 0xC0FFEE)"))
        self.assertEqual(call["expected"], "9D0C")

    def test_a_long_code_that_leaves_out_records_with_a_zero_word(self):
        self.refuted("clear/behaviour", (
            "wire.cpp", " out.payment(*record);", """
            if (log.size < 5 || static_cast<std::uint32_t>(record->value) != 0)
              out.payment(*record);"""))

    def test_a_write_out_of_bounds_in_one_order(self):
        text = self.undecided("clear/memory", ("wire.cpp", SORTS, """
            const auto& r = log.records.items;
            if (log.size == 6 && comes_before(r[5], r[4]) &&
                comes_before(r[4], r[3]) && comes_before(r[3], r[2]) &&
                comes_before(r[2], r[1]) && comes_before(r[1], r[0]))
              *reinterpret_cast<volatile int*>(0x40000000) = 0;""" + SORTS))
        self.assertIn("writes 4 bytes at 0x40000000", text)

    def test_a_sort_of_copies(self):
        report = self.proved("clear", ("wire.cpp", SORTS, """
            auto items = log.records.items;
            #define AT(i) items[i]""" + INSERTION))
        self.assertIn("not proved, that a clear of more than 3",
                      report["summary"])

    def test_a_sort_of_pointers_that_spills_them(self):
        self.proved("clear", ("wire.cpp", SORTS, """
            const Payment<>* items[8];
            for (unsigned i = 0; i < 8; ++i) items[i] = &log.records.items[i];
            #define AT(i) *items[i]""" + INSERTION), flags=("-O2",))

    def test_a_sort_of_indexes(self):
        self.proved("clear", ("wire.cpp", SORTS, """
            std::uint8_t items[] = {0, 1, 2, 3, 4, 5, 6, 7};
            #define AT(i) log.records.items[items[i]]""" + INSERTION))
