"""The card fits a Cortex-M0, and examples/microbit is a card under QEMU."""

import pathlib
import shlex
import socket
import subprocess
import tempfile
import time

from support.cards import ENQUIRE, CardTest, read_frame
from support.cli import MONDEX, ROOT, CommandTest

FIRMWARE = ROOT / "tools/firmware"
RESET = ROOT / "examples/microbit/reset.sh"
API = {f"mondex_card_{name}"
       for name in ("init", "issue", "power_up", "transmit")}
CARD_FILE = 0x3E000
HALF = 4096
HEADER_AND_SLOT = 56 + 357


def output_of(*command):
    return subprocess.check_output(command, text=True, timeout=300)


def symbols(elf):
    """Maps each symbol's name to the letter for its kind."""
    rows = output_of("arm-none-eabi-nm", "-P", elf).splitlines()
    return dict(row.split()[:2] for row in rows)


def frame(payload):
    return len(payload).to_bytes(2, "big") + payload


class Build(CommandTest):
    def test_the_card_fits_in_4_kib_with_no_heap_and_no_globals(self):
        elf = self.tmp / "card.elf"
        self.assertEqual(output_of(FIRMWARE, "--output", elf), f"{elf}\n")
        code, data, bss = map(
            int, output_of("arm-none-eabi-size", elf).split()[6:9])
        print(f"code {code} bytes")
        self.assertTrue(1000 < code <= 4096, code)
        self.assertEqual((data, bss), (0, 0))
        # It links with no C or C++ library, so there is no allocator to call.
        functions = {name for name, kind in symbols(elf).items()
                     if kind in "TU" and not name.startswith("_")}
        self.assertEqual(functions, API | {"memcpy", "memset"})

    def test_bad_arguments_are_named(self):
        for args, error in ((["--fast"], "unknown argument '--fast'"),
                            (["--output"], "--output needs a path"),
                            (["--output", self.tmp], "is a directory"),
                            (["--source", self.tmp], "has no purse/")):
            done = subprocess.run([FIRMWARE, *args], capture_output=True,
                                  text=True)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(error, done.stderr)


class Board(CardTest):
    @classmethod
    def setUpClass(cls):
        directory = cls.enterClassContext(tempfile.TemporaryDirectory())
        cls.elf = pathlib.Path(directory, "microbit.elf")
        output_of(FIRMWARE, "--microbit", "--output", cls.elf)

    def boot(self, card):
        """Starts QEMU with a card file in flash, and returns its address."""
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
            self.qemu = self.enterContext(subprocess.Popen(
                ["qemu-system-arm", "-M", "microbit", "-nodefaults",
                 "-display", "none", "-monitor", "stdio", "-kernel", self.elf,
                 "-device", f"loader,file={card},addr={CARD_FILE},force-raw=on",
                 "-chardev", f"socket,id=uart,fd={listener.fileno()},"
                 "server=on,wait=off,nodelay=on", "-serial", "chardev:uart"],
                cwd=self.tmp, pass_fds=[listener.fileno()], text=True,
                stdin=subprocess.PIPE, stdout=subprocess.DEVNULL))
        self.addCleanup(self.stop, self.qemu)
        return f"tcp:{self.port}"

    def save_flash(self, card):
        self.qemu.communicate(f"memsave {CARD_FILE} {2 * HALF} {card}\nquit\n",
                              timeout=60)
        return (self.tmp / card).read_bytes()

    def exchange(self, *frames, answers):
        with socket.create_connection(("127.0.0.1", self.port), 60) as link:
            link.sendall(b"".join(frames))
            with link.makefile("rb") as stream:
                return [read_frame(stream)[2:].hex().upper()
                        for _ in range(answers)]

    def test_the_c_functions_are_there_to_be_proved(self):
        self.assertLessEqual(API, set(symbols(self.elf)))

    def test_it_passes_the_whole_of_conform(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        stop = [str(RESET), MONDEX, str(self.tmp / "board")]
        self.addCleanup(subprocess.run, stop, check=True)
        report = self.json(
            "conform", f"tcp:{port}", "--timeout", 60,
            "--reset", shlex.join([*stop, str(self.elf), str(port)]))
        self.assertGreater(report["tests"], 100)
        self.assertEqual(report["passed"], report["tests"])
        self.assertFalse(report["skipped"])

    def test_it_is_paid_and_pays_and_keeps_the_rest_in_flash(self):
        board = self.boot("bob")
        self.mondex("pay", "alice", board, 3)
        self.mondex("pay", board, "alice", 1)
        self.save_flash("saved")
        self.assertEqual(self.show("alice")["balance"], "8")
        self.assertEqual(self.show("saved")["balance"], "2")

    def test_it_mends_a_damaged_key_from_the_other_half(self):
        whole = (self.tmp / "alice").read_bytes()
        for half in (0, HALF):
            damaged = bytearray(whole)
            damaged[half + 8] ^= 1
            (self.tmp / "damaged").write_bytes(damaged)
            self.assertEqual(self.send(self.boot("damaged"), ENQUIRE),
                             self.send("alice", ENQUIRE))
            self.assertEqual(self.save_flash("saved")[half:][:HEADER_AND_SLOT],
                             whole[half:][:HEADER_AND_SLOT])

    def test_erased_flash_is_no_card(self):
        (self.tmp / "erased").write_bytes(b"\xFF" * 2 * HALF)
        self.boot("erased")
        self.assertEqual(
            self.exchange(frame(bytes.fromhex(ENQUIRE)), answers=1), ["9D31"])

    def test_frames_of_any_length_leave_it_in_step(self):
        self.boot("alice")
        # The first 261 bytes would be a well-formed SELECT.
        select = bytes.fromhex("00A40400FF") + bytes(256)
        self.assertEqual(
            self.exchange(frame(select), frame(select + bytes(3000)),
                          frame(b""), frame(b"\x03"), frame(b"\x04"),
                          answers=4),
            ["6A82", "6700", "6700", "3B80800101"])

    def test_it_forgets_a_frame_that_a_terminal_left_unfinished(self):
        board = self.boot("alice")
        expected = self.send(board, ENQUIRE)
        self.exchange(frame(bytes(200))[:10], answers=0)
        time.sleep(1.5)
        self.assertEqual(self.send(board, ENQUIRE), expected)
