"""A rule is a function of its arguments, and the same in both domains.

The proof assumes so. C++ can do otherwise, and these checks reject the plain
ways, some in the source and some in the built code.
"""

import re
import shutil
import subprocess

from support.cli import ROOT, CommandTest

# Without position-independent code, constants and vtables are read-only.
COMPILE = "g++ -std=c++20 -O0 -fno-pic -fno-exceptions -fno-rtti -I. -c".split()
MAY_CALL = {"memcpy", "memset", "memmove", "__cxa_pure_virtual",
            "__stack_chk_fail", "_GLOBAL_OFFSET_TABLE_"}
WRITABLE = r"\.t?(data|bss)"
DEPENDS_ON_DOMAIN = (r"Native|Symbolic|if constexpr|requires|sizeof|alignof|"
                     r"decltype|same_|std::(?!uint8_t)\w+|mutable|\.items|"
                     r"#\s*if|volatile|asm")
# This symbol's name says whether the rules hold more than a vtable's address.
MEMBERS = """
template <bool> void rules_have_members() {}
template void
rules_have_members<(sizeof(mondex::RealRules<>) > sizeof(void*))>();
"""


def faults_in_built_code(root):
    sources = sorted((root / "purse").rglob("*.cpp"))
    (root / "all.cpp").write_text(
        "".join(f'#include "{each}"\n' for each in sources)
        + MEMBERS)
    subprocess.run([*COMPILE, "all.cpp"], cwd=root, check=True)
    table = subprocess.check_output(["nm", "-C", "-f", "sysv", "all.o"],
                                    cwd=root, text=True)
    for row in table.splitlines():
        cells = [cell.strip() for cell in row.split("|")]
        name, section = cells[0], cells[-1]
        if re.match(WRITABLE, section):
            yield f"writable {name}"
        if section == "*UND*" and name not in MAY_CALL:
            yield f"calls {name}"
        if "rules_have_members<true>" in name:
            yield "the rules have a data member"


def faults_in_source(root):
    code = {path.name: re.sub(r"//.*", "", path.read_text())
            for path in (root / "purse").glob("*pp")}
    for name, text in code.items():
        if re.search(r"template\s*<\s*>|(Rules|Purse|Payment|Log)\s*<\s*Native",
                     text):
            yield f"a specialisation in {name}"
    rules = code["purse.hpp"] + code["rules.hpp"]
    rules = rules.replace("template <class D = Native>", "")
    rules = re.sub(r"constexpr std::span.* records\([^@]*?\n}", "", rules)
    for found in re.findall(DEPENDS_ON_DOMAIN + r"|<\s*>", rules):
        yield f"the rules use {found}"


class Purity(CommandTest):
    def faults(self, old="", new=""):
        shutil.copytree(ROOT / "purse", self.tmp / "purse", dirs_exist_ok=True)
        rules = self.tmp / "purse/rules.hpp"
        self.assertIn(old, rules.read_text())
        rules.write_text(rules.read_text().replace(old, new, 1))
        return [*faults_in_source(self.tmp), *faults_in_built_code(self.tmp)]

    def test_our_purse_is_pure(self):
        self.assertEqual(self.faults(), [])

    def test_a_rule_that_counts_its_calls_is_rejected(self):
        self.assertIn("writable mondex::credits", self.faults(
            "template <class D = Native>\nclass Rules {\n public:",
            "inline unsigned credits;\ntemplate <class D = Native>\n"
            "class Rules {\n public:\n"
            "virtual bool tired() const { return ++credits > 9; }"))

    def test_rules_with_a_data_member_are_rejected(self):
        self.assertIn("the rules have a data member", self.faults(
            " protected:", " unsigned* credits = nullptr;\n protected:"))

    def test_a_rule_that_asks_about_its_types_is_rejected(self):
        credit = "purse.balance += payment.value;"
        self.assertIn("the rules use std::is_integral_v", self.faults(
            credit, credit + "if (std::is_integral_v<Value>) abandon(purse);"))

    def test_a_rule_that_asks_the_time_is_rejected(self):
        self.assertIn("calls time", self.faults(
            "template <class D = Native>\nclass Rules {\n public:",
            'extern "C" long time(long*);\ntemplate <class D = Native>\n'
            "class Rules {\n public:\n"
            "virtual bool late() const { return time(nullptr) > 9; }"))

    def test_rules_that_only_a_card_runs_are_rejected(self):
        real = "class RealRules final : public Rules<D> {};"
        self.assertIn("a specialisation in rules.hpp", self.faults(
            real,
            real + "template <> class RealRules<> final : public Rules<> {};"))
