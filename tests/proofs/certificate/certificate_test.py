"""Coq accepts a certificate, and refuses one that has been made false."""

import hashlib
import re
import subprocess

from support.cli import ROOT
from support.variant_files import VariantTest

CHEQUE = ROOT / "examples/protocols/cheque.hpp"
CLOSED = "Closed under the global context"


def without_examples(text):
    """A change is then met by the proof, and not by the native runs."""
    return re.sub(r"(?ms)^Example .*?Qed\.$", "", text)


class Certificates(VariantTest):
    def certificate(self, *flags):
        self.assertIn("made.v was written", self.mondex(
            "check", "--safety", "--certificate", "made.v", *flags))
        return (self.tmp / "made.v").read_text()

    def coq(self, text):
        return subprocess.run(["coqc", self.write("checked.v", text)],
                              cwd=self.tmp, capture_output=True, text=True)

    def assert_accepted(self, text):
        done = self.coq(text)
        self.assertEqual((done.returncode, done.stdout.strip()), (0, CLOSED),
                         done.stderr)

    def assert_refused(self, text, old, new):
        """The error must be in a proof, and not in the text that changed."""
        with self.subTest(old):
            self.assertEqual(text.count(old), 1)
            done = self.coq(text.replace(old, new))
            self.assertEqual(done.returncode, 1)
            line = int(re.findall(r"line (\d+)", done.stderr)[-1])
            self.assertGreater(line, text[:text.index("(** ** Runs of")]
                               .count("\n"), done.stderr)

    def test_our_purse(self):
        text = self.certificate()
        self.assert_accepted(text)
        rules = (ROOT / "purse/rules.hpp").read_bytes()
        self.assertIn(hashlib.sha256(rules).hexdigest(), text)
        self.assertIn(self.json("--version")["commit"], text)
        page = (ROOT / "docs/assurance.md").read_text()
        self.assertIn(re.search(r"(?s)```coq\n(.*?)```", page)[1], text)

    def test_a_protocol_from_nothing(self):
        text = self.certificate("--variant", CHEQUE)
        self.assert_accepted(text)
        self.assertIn(hashlib.sha256(CHEQUE.read_bytes()).hexdigest(), text)
        self.assertIn("Example a_payment_completes", text)
        # The theorem would still hold, but the C++ refuses in another way.
        self.assert_refused(text, "refuse Refusal_taken_already",
                            "refuse Refusal_unexpected")
        for old, new in [
            ("if card_taken c given then", "if false then"),
            ("if negb (payee given =? me) then", "if false then"),
            ("open w p && authentic w (payer p) && authentic w (payee p)\n"
             "                && has_room w p = true", "open w p = true"),
            ("+ total value opened + repaid w", "+ repaid w"),
        ]:
            self.assert_refused(without_examples(text), old, new)

    def test_an_unsafe_purse_gets_none(self):
        self.assertIn("made.v was not written", self.mondex(
            "check", "--safety", "--variant", "overdraft", "--trace", "run",
            "--certificate", "made.v", status=1))
        self.assertFalse((self.tmp / "made.v").exists())

    def test_names_that_will_not_do(self):
        for flags, cause in [
                (["my-purse.v"], "a name that Coq takes"),
                (["a.v", "--save-invariant", "./a.v"], "name the same file"),
                (["a.v", "--only", "as-asked"], "excludes")]:
            self.assertIn(cause, self.mondex(
                "check", "--safety", "--certificate", *flags, status=2))
