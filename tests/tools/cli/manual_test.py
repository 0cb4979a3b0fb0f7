"""The man page and bash's completion have every command and flag."""

import subprocess

from support.cli import MONDEX, CommandTest
from support.menu import commands, flags


class Manual(CommandTest):
    def completions(self, line):
        (self.tmp / "script").write_text(self.mondex("--bash-completion"))
        words = line.split(" ")
        return set(subprocess.run(
            ["bash", "-ec", '. ./script; COMP_WORDS=("$@"); '
             'COMP_CWORD=$(($# - 1)); _mondex mondex "${@: -1}" "${@: -2:1}"; '
             'echo "${COMPREPLY[@]}"', "bash", *words],
            cwd=self.tmp, check=True, capture_output=True,
            text=True).stdout.split())

    def test_both_have_every_command_and_flag(self):
        page = subprocess.run(
            ["groff", "-man", "-ww", "-Tascii", "-P-cbou"], text=True,
            input=self.mondex("--man-page"), capture_output=True, check=True)
        self.assertEqual(page.stderr, "")
        sections = page.stdout.split("\n   mondex ")
        for command in commands(MONDEX):
            section = next(each for each in sections
                           if each.startswith(command))
            for flag in flags(MONDEX, command):
                self.assertIn(flag, section)
            self.assertEqual(
                self.completions(f"mondex {command} --") - {"--help"},
                {flag for flag in flags(MONDEX, command) if flag[0] == "-"})

    def test_commands_and_values_are_completed(self):
        for line, offered in [
                ("mondex pl", {"play"}),
                ("mondex issuer re",
                 {"redeem", "refund", "reconcile", "retire"}),
                ("mondex explore --purses 3 --format ",
                 {"text", "html", "dot"}),
                ("mondex play --variant st", {"stale-val"}),
                ("mondex replay ", set())]:
            self.assertEqual(self.completions(line), offered)
