"""`mondex play`, from a pipe and at a terminal."""

import json
import os
import pty
import random
import subprocess

from support.cli import MONDEX, ROOT, CommandTest

DEBIT = "alice startFrom bob 3 0\nbob startTo alice 3 0\nalice req\n"


class Play(CommandTest):
    def play(self, lines, *args, status=0):
        """Returns the JSON, and the dialogue."""
        done = subprocess.run(
            [MONDEX, "play", "--json", *args], cwd=self.tmp,
            capture_output=True,
            input=lines if isinstance(lines, bytes) else lines.encode())
        self.assertEqual(done.returncode, status, done.stderr)
        return json.loads(done.stdout), done.stderr.decode()

    def test_the_first_move_each_time_makes_a_payment(self):
        report, _ = self.play("1\n3\n1\n1\n1\n")
        self.assertEqual(
            [each["balance"] for each in report["purses"].values()],
            ["9", "11"])

    def test_every_numbered_move_is_accepted_and_the_run_replays(self):
        dice = random.Random(1)
        report, _ = self.play("".join(
            f"{dice.choice((1, 1, 1, 2, 3, 4, 5, 6))}\n"
            for _ in range(400)) + "save run")
        self.assertEqual({step["refusal"] for step in report["steps"]}, {None})
        self.assertLessEqual(
            {"req", "val", "ack", "abort", "read", "archive", "authorise",
             "clear"}, {step["step"].split()[1] for step in report["steps"]})
        self.assertEqual(self.json("replay", "run")["steps"], report["steps"])

    def test_the_harm_is_told_before_the_properties(self):
        theft = DEBIT + "bob startTo alice 3 0\nbob val\n"
        _, text = self.play(theft, "--variant", "stale-val", status=1)
        self.assertRegex(text, r"(?s)from 20 to 23.*bob gains 3.*waited for "
                         r"the val of alice>bob:3@0,1.*VIOLATED totals")
        self.play(theft + "undo\n", "--variant", "stale-val")
        self.assertEqual(self.play(theft)[0]["steps"][-1]["refusal"],
                         "wrong-payment")

    def test_each_purse_s_own_gain_is_told(self):
        _, text = self.play(
            "alice startFrom bob 1 1\nalice startTo bob 1 0\n"
            "bob startFrom alice 1 1\nbob startTo alice 1 0\n",
            "--variant", "logs-too-early", status=1)
        self.assertIn("alice gains 1 and bob gains 1", text)

    def test_a_pipe_may_have_any_encoding_and_line_ends(self):
        clean, _ = self.play(DEBIT)
        for lines in (DEBIT.encode("utf-16"), DEBIT.replace("\n", "\r\n"),
                      "# a note\r" + DEBIT.replace("\n", "\r")):
            self.assertEqual(
                [step["step"] for step in self.play(lines)[0]["steps"]],
                [step["step"] for step in clean["steps"]])

    def test_a_late_purse_that_spoils_the_run_says_so(self):
        _, text = self.play("expect in-purses 20\npurse carol 5\n", status=1)
        self.assertIn("VIOLATED", text)

    def test_save_spares_the_script_and_names_the_same_checks(self):
        script = self.tmp / "moves"
        script.write_text("save moves\nsave run # to keep\n")
        with script.open() as lines:
            text = subprocess.check_output(
                [MONDEX, "play", "--only", "safety"], stdin=lines, text=True,
                cwd=self.tmp)
        self.assertIn("# to keep", script.read_text())
        self.assertIn("mondex replay run --only safety", text)

    def test_a_mistake_costs_nothing(self):
        mistakes = [b"alice vall", b"99", b"0", b"carol abort", b"alice",
                    b"what",
                    b"purse alice 1", b"purse carol x", b"limits max-seq 1",
                    b"alice abort now", b"save", b"save nowhere/run", b"\xff",
                    b"expect alice.size 1", b"x" * 100_000]
        clean, _ = self.play(DEBIT + "bob val\n")
        report, _ = self.play(
            DEBIT.encode() + b"\n".join(mistakes) + b"\n\n# hm\r\nbob val\r\n")
        self.assertEqual(len(report["mistakes"]), len(mistakes))
        self.assertEqual(report | {"mistakes": []}, clean)

    def test_undo_takes_back_any_kind_of_line(self):
        lines = ["limits max-seq 5", "purse carol 5", "carol req",
                 "expect refused forged", "expect lost 7", "lose val"]
        for kept in range(len(lines)):
            status = int("expect lost 7" in lines[:kept])
            self.play("\n".join([*lines[:kept], "save a"]), status=status)
            self.play("\n".join([*lines, *["undo"] * (len(lines) - kept),
                                 "save b"]), status=status)
            self.assertEqual((self.tmp / "a").read_text(),
                             (self.tmp / "b").read_text())
            self.mondex("replay", "b", status=status)

    def test_a_long_series_of_undos_ends_where_playing_does(self):
        lines = [line for seq in range(30) for line in (
            f"alice startFrom bob 1 {seq}", f"bob startTo alice 1 {seq}",
            "alice req", "bob val")]
        for kept in (119, 64, 7):
            undone = [*lines, *["undo"] * (len(lines) - kept), "bob val"]
            direct = [*lines[:kept], "bob val"]
            ends = [self.play("\n".join(each))[0] for each in (undone, direct)]
            for key in ("purses", "totals", "moves"):
                self.assertEqual(ends[0][key], ends[1][key])

    def test_it_starts_after_a_scenario_and_does_not_overwrite_it(self):
        scenario = "purse save 10\npurse 1 0\nsave startFrom 1 3 0\n"
        (self.tmp / "s").write_text(scenario)
        report, _ = self.play("undo\n1 startTo save 3 0\nsave req\n", "s")
        self.assertEqual(report["totals"]["in_transit"], "3")
        self.assertEqual(len(report["mistakes"]), 1)
        (self.tmp / "s").write_text("purse a 1")
        self.assertIn("an input", self.play("save s", "s")[0]["mistakes"][0])

    def test_a_long_game_from_a_pipe(self):
        report, _ = self.play("alice increase 1\n" * 5000)
        self.assertEqual(report["purses"]["alice"]["next_seq"], 5000)

    def test_a_terminal_has_editing_and_history(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        with subprocess.Popen([MONDEX, "play"], stdin=theirs, stdout=theirs,
                              cwd=self.tmp, env=os.environ | {"TERM": "xterm"}):
            os.close(theirs)
            # Ctrl-A goes to the start of the line, and the up arrow recalls it.
            for keys in (b"increase 2\x01alice \r", b"\x1b[A\r", b"save run\r",
                         b"quit\r"):
                seen = b""
                while not seen.endswith(b"\n> "):
                    seen += os.read(ours, 4096)
                os.write(ours, keys)
        self.assertEqual(self.json("replay", "run")["purses"]["alice"]
                         ["next_seq"], 4)

    def test_the_examples_can_be_played_on(self):
        for path in (ROOT / "examples/scenarios").iterdir():
            self.assertEqual(self.play("", str(path))[0]["steps"],
                             self.json("replay", path)["steps"])
