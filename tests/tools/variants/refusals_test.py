"""A file that cannot be compiled, or could fool the proof, never passes."""

from support.variant_files import (GUARD_LINE, MEMBERS_LINE, VariantTest,
                                   source)

WITH_CHANGES = '#include "spec/variant.hpp"'
# Each is refused from its words alone, before any compile.
FORBIDDEN = {
    "Native": "using Word = Native::Value;",
    "proofs": "using Word = proofs::Symbolic::Value;",
    "<>": "using Paid = Payment< >;",
    "std::is_integral": "using Is = std::is_integral<D>;",
    "is_same_v": "static constexpr bool k = is_same_v<D, D>;",
    "if constexpr": "void f() { if /* ! */ constexpr (true) {} }",
    "sizeof": "static constexpr int k = 1'0 + sizeof(D);",
    "requires": "static constexpr bool k = requires { D::x; };",
    "numeric_limits": "using L = std::numeric_limits<typename D::Value>;",
    "catch": "void f() { try {} catch (...) {} }",
    "thread_local": "static thread_local int calls;",
}
# None of these is the user's code testing its domain.
INNOCENT = r'''#include <limits>
// Native
/* sizeof */ constexpr auto kWords = "\" Symbolic" R"x(" <>
requires )x"; constexpr char kQuote = '"';
constexpr auto kMost = std::numeric_limits<std::uint64_t>::max();
template <class D = Native> struct Other {};
'''


class Refusals(VariantTest):
    def refusal(self, *args, status=2, **parts):
        self.write("v.hpp", source(*args, **parts))
        return self.error("fuzz", "--variant", "v.hpp", status=status)

    def test_a_file_that_is_missing_or_is_no_variant(self):
        (self.tmp / "folder.hpp").mkdir()
        self.write("empty.hpp", "// Variant")
        for name, cause in [("none.hpp", "No such file"),
                            ("folder.hpp", "Is a directory"),
                            ("empty.hpp", "defines no Variant"),
                            ("v.cpp", "ends in .hpp")]:
            self.assertIn(cause, self.error("prove", "--variant", name))

    def test_a_compiler_that_is_missing_or_is_no_compiler(self):
        for compiler, cause in [("no-such-c++ -O1", "install g++ or set CXX"),
                                ("true", "wrote nothing"),
                                ("false", "cannot compile v.hpp")]:
            with self.environment(CXX=compiler):
                self.assertIn(cause, self.refusal())

    def test_a_compile_that_never_ends(self):
        with self.environment(CXX=self.script("slow", "sleep 60"),
                              MONDEX_COMPILE_SECONDS=1):
            self.assertIn("still compiling", self.refusal(status=3))

    def test_a_missing_header_is_named(self):
        self.assertRegex(self.refusal(before='#include "none.hpp"'),
                         r"^v\.hpp:3: .*none\.hpp")

    def test_a_compile_error_begins_with_the_line_of_the_user(self):
        lines = self.refusal("all(value, 1)").splitlines()
        self.assertRegex(lines[0], rf"^v\.hpp:{GUARD_LINE}: .*all")
        self.assertIn("return all(value, 1)", lines[1])
        self.assertLessEqual(len(lines), 3)

    def test_code_that_compiles_only_for_machine_words(self):
        message = self.refusal("(value & 1) == 0")
        self.assertRegex(message, rf"^v\.hpp:{GUARD_LINE}: ")
        self.assertIn("for machine words but not for the prover", message)
        self.assertLess(len(message), 700)

    def test_a_guard_that_overrides_ours_in_only_one_domain(self):
        self.assertIn("has_headroom", self.refusal(members=(
            "using Rules<D>::has_headroom; bool has_headroom(const Purse<D>&, "
            "std::uint64_t) const { return true; }")))

    def test_words_that_could_fool_the_proof(self):
        for words, code in FORBIDDEN.items():
            self.assertIn(f"v.hpp:{MEMBERS_LINE}: '{words}' ",
                          self.refusal(members=code))

    def test_such_words_in_a_header_or_a_macro(self):
        self.write("mine.hpp", "#define GLUE(a, b) a##b\nGLUE(Nat, ive) n;")
        self.assertIn("mine.hpp:2: 'Native'",
                      self.refusal(before='#include "mine.hpp"'))

    def test_only_code_counts_and_the_lines_stay_in_step(self):
        line = MEMBERS_LINE + INNOCENT.count("\n")
        self.assertIn(f"v.hpp:{line}: 'mutable'",
                      self.refusal(before=INNOCENT, members="mutable int n;"))

    def test_a_data_member(self):
        self.assertIn("keeps state in a data member",
                      self.refusal(members="char calls = 0;"))

    def test_writable_data(self):
        self.assertIn("keeps state in 'calls'", self.refusal(
            "++calls < 9", before="inline unsigned calls;"))

    def test_the_outside_world(self):
        self.assertIn("uses 'time' from the outside world", self.refusal(
            "std::time(nullptr) > 9", before="#include <ctime>"))

    def test_a_describe_that_throws_even_if_it_is_private(self):
        self.assertRegex(self.refusal(before=WITH_CHANGES, members=(
            "private: static void describe(auto& protocol) "
            '{ protocol.remove_operation("fly"); }')), "v.hpp: describe: .*fly")

    def test_a_describe_outside_the_variant(self):
        self.assertIn("no member function `describe`", self.refusal(
            before="template <class D> void describe(Changes<D>&) {}"))

    def test_a_describe_that_depends_on_the_domain(self):
        self.assertIn("one table for machine words and another", self.refusal(
            before=WITH_CHANGES, members="""
            static const char* word(bool*) { return "resend"; }
            static const char* word(void*) { return "increase"; }
            static void describe(Changes<D>& protocol) {
              typename D::Bool* truth = nullptr;
              protocol.remove_operation(word(truth));
            }"""))
