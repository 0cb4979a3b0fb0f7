"""Reads the commands and their flags from `--help`."""

import re
import subprocess


def help_text(mondex, command):
    return subprocess.run([mondex, *command.split(), "--help"], check=True,
                          capture_output=True, text=True).stdout


def commands(mondex, group=""):
    """Returns every command that can run, such as "issuer init"."""
    text = help_text(mondex, group).lower()
    words = re.findall(r"(?m)^  ([\w-]+) ", text.partition("\nsubcommands:")[2])
    if not words:
        return [group]
    return [name for word in words
            for name in commands(mondex, f"{group} {word}".strip())]


def flags(mondex, command):
    """Maps each flag and positional argument, in order, to its placeholder,
    such as N or FILE. That is empty for a flag that takes no value."""
    return dict(re.findall(
        r"(?m)^  (--[\w-]+|\w+)(?: ([A-Z]+\b(?::\{.*\})?))?",
        help_text(mondex, command)))
