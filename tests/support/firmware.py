"""Builds the card for a Cortex-M, with or without edits to its source."""

import shutil
import subprocess

from support.cli import ROOT, CommandTest


def build(folder, *edits, flags=()):
    """Each edit is a file of purse/, some text in it, and what replaces that.
    """
    shutil.copytree(ROOT / "purse", folder / "purse", dirs_exist_ok=True)
    for name, old, new in edits:
        path = folder / "purse" / name
        text = path.read_text()
        assert text.count(old) == 1, f"{name} must have {old!r} once"
        path.write_text(text.replace(old, new))
    elf = folder / "card.elf"
    subprocess.run(
        [ROOT / "tools/firmware", "--source", folder, "--output", elf, *flags],
        check=True, stdout=subprocess.DEVNULL, timeout=300)
    return elf


class FirmwareTest(CommandTest):
    options = ()

    def proved(self, row, *edits, flags=()):
        elf = build(self.tmp, *edits, flags=flags)
        return self.json("prove", "--firmware", elf, "--only", f"/{row}/",
                         *self.options)

    def failure(self, name, status, edits, flags=()):
        """Returns the obligation of this name, which must be one that fails."""
        row = name.split("/")[0]
        elf = build(self.tmp, *edits, flags=flags)
        report = self.json("prove", "--firmware", elf, *self.options,
                           "--only", f"/{row}/", status=status)
        failures = {each["name"]: each for each in report["obligations"]
                    if "explanation" in each}
        self.assertIn(f"firmware/{name}", failures)
        self.assertIsNone(report["deepest_stack"])
        return failures[f"firmware/{name}"]

    def refuted(self, name, *edits, flags=()):
        """Returns the call that shows it, with the account of it in words."""
        failure = self.failure(name, 1, edits, flags)
        self.assertEqual(failure["verdict"], "violated")
        call = failure["counterexample"]
        return call | {"data": bytes.fromhex(call["command"])[5:],
                       "text": "\n".join(failure["explanation"])}

    def undecided(self, name, *edits, flags=()):
        return "\n".join(self.failure(name, 3, edits, flags)["explanation"])
