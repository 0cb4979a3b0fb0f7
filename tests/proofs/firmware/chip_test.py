"""A card's ELF file is loaded or refused, and is served from the emulator."""

import struct
import subprocess

from support.cards import ENQUIRE, CardTest
from support.cli import MONDEX
from support.firmware import build

GCC = ["arm-none-eabi-gcc", "-mthumb", "-nostdlib", "-w", "-x", "c", "-"]
API = "".join(f"void mondex_card_{name}(void) {{}}"
              for name in ("init", "issue", "power_up"))
WHOLE_API = API + "void mondex_card_transmit(void) {}"


class Chip(CardTest):
    def compiled(self, name, source, *flags):
        subprocess.run([*GCC, "-o", name, "-Wl,-e,0", *flags], cwd=self.tmp,
                       input=source, text=True, check=True)
        return name

    def test_a_file_that_is_no_card_is_refused(self):
        whole = (self.tmp / self.compiled("whole", WHOLE_API)).read_bytes()
        (self.tmp / "cut").write_bytes(whole[:len(whole) // 2])
        (self.tmp / "empty").touch()
        # The first segment is moved, so that a loader would take other bytes.
        moved, place = bytearray(whole), whole[28] + 4
        struct.pack_into("<I", moved, place,
                         struct.unpack_from("<I", whole, place)[0] + 4)
        (self.tmp / "moved").write_bytes(moved)
        local = "__attribute__((used)) static void mondex_card_transmit() {}"
        (self.tmp / "local.c").write_text(local)
        for file, error in (
                ("missing", "cannot open missing"),
                ("empty", "is not an ELF file"),
                (".", "is not an ELF file"),
                ("alice", "is not an ELF file"),
                ("cut", "is cut short or damaged"),
                ("moved", "a segment and a section that differ"),
                (self.compiled("two", API + local, "local.c"), "more than one"),
                (MONDEX, "is not for a Cortex-M"),
                (self.compiled("o", WHOLE_API, "-c"), "not a linked program"),
                (self.compiled("s", WHOLE_API, "-s"), "has no symbols"),
                (self.compiled("part", API), "has no mondex_card_transmit"),
                (self.compiled("arm", WHOLE_API, "-marm"), "not Thumb code"),
                (self.compiled("big", WHOLE_API + "char a[1 << 20];"),
                 "more than 256 KiB of globals")):
            for command in (["prove"], ["card", "serve", "alice"]):
                self.assertIn(error, self.mondex(
                    *command, "--firmware", file, status=2))

    def test_flags_that_do_not_fit_are_refused(self):
        elf = self.compiled("whole", WHOLE_API)
        for flags, error in ((["--variant", "overdraft"], "--variant"),
                             (["--without", "in-range"], "--without"),
                             (["--clear-records", "9"], "from 1 to 8"),
                             (["--only", "nothing"], "no obligation matches")):
            self.assertIn(error, self.mondex(
                "prove", "--firmware", elf, *flags, status=2))

    def test_the_served_program_is_what_answers(self):
        elf = build(self.tmp, ("card.cpp", "return Sw::wrong_class;",
                               "return Sw::bad_field;"))
        server, address = self.serve("bob", "--firmware", elf)
        self.mondex("pay", "alice", address, 3)
        self.assertIn("6A80", self.mondex("card", "apdu", address, "90100000",
                                          status=1))
        self.stop(server)
        self.assertEqual(self.show("bob")["balance"], "3")

    def test_thumb_2_is_served(self):
        for paid, flags in enumerate((("--cpu", "m3", "-O2"),
                                      ("--cpu", "m33", "--fpu")), 1):
            server, address = self.serve(
                "bob", "--firmware", build(self.tmp, flags=flags))
            self.mondex("pay", "alice", address, 1)
            self.stop(server)
            self.assertEqual(self.show("bob")["balance"], str(paid))

    def test_a_crash_stops_the_server_and_is_named(self):
        elf = build(self.tmp, ("mondex.cpp", "  return reply.size;",
                               "  response[-1] = 0;\n  return reply.size;"))
        server, address = self.serve("bob", "--firmware", elf)
        self.mondex("card", "apdu", address, ENQUIRE, status=3)
        self.assertEqual(server.wait(timeout=60), 2)
        self.log.seek(0)
        self.assertIn("writes 1 byte at response-1", self.log.read())
