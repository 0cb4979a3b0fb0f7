"""A second solver answers every exported query as Z3 did."""

from support.cli import CommandTest
from support.cvc5 import assert_cvc5_agrees


class Cvc5(CommandTest):
    def compare(self, *flags, status):
        report = self.json("prove", "--smt2", "queries", *flags, status=status)
        assert_cvc5_agrees(self, self.tmp / "queries", report["obligations"])

    def test_the_whole_proof(self):
        self.compare(status=0)

    def test_a_failed_proof(self):
        self.compare("--without", "epv-payee", "--only", "concrete/abort/log",
                     status=1)
