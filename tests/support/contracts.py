"""Runs `mondex contract` on a contract that a test gives as text."""

from support.cli import ROOT, CommandTest

EXAMPLES = ROOT / "examples/contracts"
NAMES = "actions a b c d p; props t;\n"


class ContractTest(CommandTest):
    def save(self, name, text):
        data = text if isinstance(text, bytes) else text.encode()
        (self.tmp / name).write_bytes(data)
        return name

    def monitor(self, contract, steps, *flags, status=0):
        """`steps` has a space where the log has a new line."""
        return self.json("contract", "monitor", self.save("r.cl", contract),
                         self.save("run.log", steps.replace(" ", "\n")),
                         *flags, status=status)

    def assert_verdict(self, contract, steps, verdict, *flags):
        """`verdict` is holds, unmet, violated@STEP or refused@STEP."""
        with self.subTest(contract=contract, steps=steps, flags=flags):
            report = self.monitor(contract, steps, *flags,
                                  status=int(verdict != "holds"))
            found = report["outcome"]
            if found == "violated":
                found = "{kind}@{step}".format(**report["findings"][0])
            self.assertEqual(found, verdict)
