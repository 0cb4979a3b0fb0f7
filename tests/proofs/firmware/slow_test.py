"""A proof that cannot finish says where it is, and keeps what it has."""

import json
import signal
import subprocess

from support.cli import MONDEX
from support.firmware import FirmwareTest, build
from support.firmware_edits import around

# Each bit that it reads doubles the paths, and no two can be joined.
SCRAMBLE = """
    [[gnu::noipa]] unsigned scramble(const void* start) {
      volatile unsigned sum = 0;
      for (unsigned i = 0; i < 160; ++i) {
        sum = 3 * sum;
        if (static_cast<const char*>(start)[i / 8] >> i % 8 & 1) sum = sum + 1;
      }
      return sum;
    }
    """
IN_START = around("if (size == 25) scramble(command + 5); return INNER;",
                  SCRAMBLE)
INIT = "void mondex_card_init(mondex_card* card, const mondex_host* host) {"
IN_INIT = ("mondex.cpp", INIT, SCRAMBLE + INIT + "scramble(card);")


class Slow(FirmwareTest):
    def test_giving_up_names_the_function(self):
        self.options = ("--timeout", "0.3")
        text = self.undecided("init/memory", IN_INIT)
        self.assertIn("five times --timeout", text)
        self.assertRegex(text, r"forks were in scramble, above all at 0x\w+, "
                               r"in the call that returns to .*_init")

    def test_a_log_gets_the_progress_and_ctrl_c_keeps_the_finished_rows(self):
        process = self.enterContext(subprocess.Popen(
            [MONDEX, "prove", "--firmware", build(self.tmp, *IN_START),
             "--json", "--only", "rt*/"],
            text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE))
        self.addCleanup(process.kill)
        next(line for line in process.stderr if "mostly in scramble" in line)
        process.send_signal(signal.SIGINT)
        report = json.loads(process.communicate(timeout=60)[0])
        verdicts = {each["name"]: each["verdict"]
                    for each in report["obligations"]}
        self.assertEqual(report["verdict"], "inconclusive")
        self.assertEqual(verdicts["firmware/abort/behaviour"], "holds")
        self.assertEqual(verdicts["firmware/abort/hidden-state"],
                         "inconclusive")
