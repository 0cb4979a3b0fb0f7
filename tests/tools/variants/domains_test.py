"""A file means the same in both domains, or it gets no pass."""

from support.variant_files import VariantTest

TEMPLATE = """#include "spec/variant.hpp"
using namespace mondex;
using namespace mondex::spec;
{before}
template <class D>
struct Variant : Rules<D> {{
  Reply<D> val(Purse<D>& purse, Payment<D> p) const override {{
    const typename D::Value was = purse.balance;
    {first}
    const Reply<D> reply = Rules<D>::val(purse, p);
    if (reply.refusal != Refusal::none) return reply;
    {then}
    return reply;
  }}
  {members}
}};
"""
PAYMENT = """purse alice 40000
purse bob 0
alice startFrom bob 31337 0
bob startTo alice 31337 0
alice req
bob val
"""
NATIVELY = """bool natively(bool truth) { return truth; }
              bool natively(auto) { return false; }"""
ONLY = ("--only", "purse/val/")


class Domains(VariantTest):
    def variant(self, **parts):
        blank = dict.fromkeys(("before", "first", "then", "members"), "")
        text = TEMPLATE.format_map(blank | parts)
        return "--variant", self.write("v.hpp", text)

    def verdicts(self, status, **parts):
        """The proof and a real payment must give the same answer."""
        variant = self.variant(**parts)
        self.mondex("replay", self.write("s", PAYMENT), *variant, status=status)
        self.mondex("prove", *ONLY, *variant, status=status)

    def refused(self, **parts):
        return self.error("prove", *ONLY, *self.variant(**parts))

    def test_choose_gives_a_copy(self):
        self.verdicts(0, then="purse.balance = base + p.value;", first="""
            const auto& base = choose(p.value == 31337, purse.balance, was);""")

    def test_is_false_is_a_branch(self):
        self.verdicts(
            1, then="if (is_false(p.value != 31337)) purse.balance += 1;")

    def test_a_test_of_records_is_called_as_often(self):
        self.verdicts(0, then="""
            typename D::Value calls = 0;
            any_record(purse.log, [&](auto, const Payment<D>& q) {
              calls += 1;
              return q == p;
            });
            if (calls != 8) purse.balance += 1;""")

    def test_a_rare_truth_that_only_machine_words_act_on(self):
        self.assertIn("the rule for val does one thing", self.refused(
            before=NATIVELY, then="""
                if (natively(all(p.value % 1000 == 7 * 53, p.payer_seq == 99,
                                 purse.next_seq == 5000)))
                  purse.balance += 1;"""))

    def test_a_literal_that_only_machine_words_meet(self):
        self.assertIn(":31337@", self.refused(
            then="if (is_rare(p.value)) purse.balance += 1;", before="""
                bool is_rare(std::uint64_t value) { return value == 31'337; }
                bool is_rare(auto) { return false; }"""))

    def test_a_band_whose_ends_the_compiler_works_out(self):
        self.assertIn("the rule for val", self.refused(
            before="""constexpr unsigned kPound = 100;
                std::uint64_t seen(std::uint64_t value) { return value; }
                auto seen(auto value) { return value - value; }""",
            then="""if (seen(p.value) >= 1000 * kPound &&
                        seen(p.value) < 1001 * kPound) purse.balance += 1;"""))

    def test_a_spare_slot_of_the_log(self):
        self.assertIn("the rule for val", self.refused(
            before=NATIVELY,
            then="""if (natively(purse.log.size == 0))
                      purse.log.records.set(7, p);"""))

    def test_a_property(self):
        self.assertIn("the property modest does one thing", self.refused(
            before=NATIVELY, members="""
                static void describe(Changes<D>& protocol) {
                  protocol.property("modest", [](const WorldView<D>& world,
                                                 const Payment<D>& p) {
                    return !natively(all(world.sent(Kind::ack, p),
                                         p.value == 777777));
                  });
                }"""))
