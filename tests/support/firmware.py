"""Builds the card for a Cortex-M0, with or without edits to its source."""

import shutil
import subprocess

from support.cli import ROOT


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
