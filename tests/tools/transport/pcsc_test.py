"""Served cards behind a real pcscd.

vpcd listens on every interface, so these tests start again inside a private
namespace that has only loopback. The driver is not installed: tools/test
--all unpacks it in the build folder.
"""

import concurrent.futures
import ctypes
import os
import pathlib
import re
import socket
import statistics
import subprocess
import sys
import threading
import time
import unittest
from unittest import mock

from support.cards import ENQUIRE, PER_CARD, CardTest, read_frame
from support.cli import MONDEX

INSIDE = "MONDEX_IN_NAMESPACE" in os.environ
READER = """FRIENDLYNAME "Virtual PCD"
DEVICENAME /dev/null:0x8C7B
LIBPATH {driver}
"""
BUILD = pathlib.Path(MONDEX).resolve().parent
VPCD = BUILD / "vpcd"
LOSSY_READER = BUILD / "tests/liblossy_reader.so"


def load_tests(loader, tests, pattern):
    cases = (Reader, ReaderWithKeys, OtherCards) if INSIDE else (Namespace,)
    return unittest.TestSuite(map(loader.loadTestsFromTestCase, cases))


def framed(data):
    return len(data).to_bytes(2, "big") + data


class Namespace(unittest.TestCase):
    def test_inside(self):
        user = ["--user", "--map-root-user"] * (os.geteuid() != 0)
        # The servers end with their namespace, even after a time-out.
        subprocess.run(
            ["unshare", *user, "--net", "--mount", "--pid", "--kill-child",
             "sh", "-ec",
             'mount -n -t tmpfs tmpfs /run; ip link set lo up; exec "$@"', "sh",
             sys.executable, "-B", "-m", "unittest", __name__],
            check=True, timeout=300, env=os.environ | {
                "MONDEX_IN_NAMESPACE": "1",
                "PATH": os.environ["PATH"] + ":/usr/sbin"})


@unittest.skipUnless(INSIDE, "only in a private namespace")
class Pcscd(CardTest):
    def setUp(self):
        super().setUp()
        self.configure_reader()
        # Newer versions ask polkit about each client, unless told not to.
        usage = subprocess.run(["pcscd", "--help"], capture_output=True).stdout
        flags = re.findall(rb"--disable-polkit", usage)[:1]
        pcscd = subprocess.Popen(
            ["pcscd", "--foreground", *flags, "--config", self.tmp / "readers"],
            stdout=subprocess.DEVNULL)
        self.addCleanup(self.unplug, pcscd)
        self.wait_for("Virtual PCD", 2)
        self.serve("alice", "--vpcd")

    def configure_reader(self):
        driver = next(VPCD.rglob("libifdvpcd.so"), None)
        self.assertTrue(driver, f"tools/test unpacks the driver in {VPCD}")
        # pcscd cannot read a path with spaces, which the build's may have.
        link = self.tmp / driver.name
        link.symlink_to(driver)
        (self.tmp / "readers").mkdir()
        (self.tmp / "readers/vpcd").write_text(READER.format(driver=link))

    def unplug(self, pcscd):
        self.stop(pcscd)
        for name in ("pcscd.comm", "pcscd.pid"):
            os.unlink(f"/run/pcscd/{name}")

    def opensc(self, *flags):
        return subprocess.run(["opensc-tool", *flags], capture_output=True,
                              text=True).stdout

    def wait_for(self, text, count):
        for _ in range(200):
            if self.opensc("--list-readers").count(text) == count:
                return
            time.sleep(0.1)
        self.fail(f"the readers never showed {text}")


class Reader(Pcscd):
    def setUp(self):
        super().setUp()
        self.serve("bob", "--vpcd", "--port", 35964)
        self.wait_for("Yes", 2)

    def through_opensc(self, reader, command):
        output = self.opensc("-r", reader, "-c", "default", "-s", command)
        self.assertIn("SW1=0x90, SW2=0x00", output)
        rows = output.split("Received")[1].splitlines()[1:]
        return "".join(re.findall(r"[0-9A-F]{2}(?= )",
                                  " ".join(row[:48] for row in rows)))

    def test_a_payment_driven_by_opensc(self):
        self.opensc("-r", "0", "--name")  # probes for dozens of other cards
        self.pay_by_hand(self.through_opensc, "0", "1")
        self.assertEqual(int(self.send("pcsc:0", ENQUIRE)[34:50], 16), 7)
        self.assertEqual(int(self.send("pcsc:00 01", ENQUIRE)[34:50], 16), 3)
        self.assertIn("does not pick one reader", self.mondex(
            "card", "apdu", "pcsc:Virtual", ENQUIRE, status=2))

    def test_a_thousand_enquiries_are_answered(self):
        """The time is a figure for the docs, which no test depends on."""
        median = statistics.median(self.milliseconds_of_enquiries())
        print(f"an enquiry takes {median:.3f} ms")

    def test_competing_terminals_wait_for_the_readers(self):
        # By their names, the readers sort the other way round.
        pairs = 4 * [("pcsc:0", "pcsc:1"), ("pcsc:PCD 00 00", "pcsc:00 01")]
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda pair: self.mondex("pay", *pair, 1), pairs))
        self.assertEqual(int(self.send("pcsc:1", ENQUIRE)[34:50], 16), 8)

    def test_pay_through_two_readers(self):
        self.mondex("pay", "pcsc:0", "pcsc:1", 3, "--tear-at", 11, status=3)
        self.assertIn("paid: 3",
                      self.mondex("pay", "pcsc:0", "pcsc:1", "--resume"))
        self.mondex("issuer", "load", "db", "pcsc:1", 5)
        self.mondex("issuer", "audit", "db", "pcsc:0", "pcsc:1")

    def test_another_program_bars_the_card_only_in_a_transaction(self):
        pcsc, card = self.shared_handle()
        self.mondex("pay", "pcsc:0", "pcsc:1", 1)
        self.assertEqual(pcsc.SCardBeginTransaction(card), 0)
        self.assertIn("in use", self.mondex(
            "pay", "pcsc:0", "pcsc:1", 1, "--timeout", 0.3, status=1))

    def test_a_reply_that_the_reader_loses_is_a_time_out(self):
        for lost in range(1, 10):
            with mock.patch.dict(os.environ, LOST_REPLY=str(lost),
                                 LD_PRELOAD=str(LOSSY_READER)):
                self.mondex("pay", "pcsc:0", "pcsc:1", 1)
                if lost == 1:
                    self.assertIn("did not answer in time", self.mondex(
                        "pay", "pcsc:0", "pcsc:1", 1, "--retries", 0, status=3))
        self.assertEqual(int(self.send("pcsc:1", ENQUIRE)[34:50], 16), 9)

    def shared_handle(self):
        pcsc = ctypes.CDLL("libpcsclite.so.1")
        word, ref = ctypes.c_ulong, ctypes.byref
        context, card, protocol = word(), word(), word()
        pcsc.SCardEstablishContext(word(2), None, None, ref(context))
        self.addCleanup(pcsc.SCardReleaseContext, context)
        self.assertEqual(0, pcsc.SCardConnect(
            context, b"Virtual PCD 00 00", word(2), word(2), ref(card),
            ref(protocol)))
        return pcsc, card

    def milliseconds_of_enquiries(self):
        pcsc, card = self.shared_handle()
        word, ref = ctypes.c_ulong, ctypes.byref
        reply, times = ctypes.create_string_buffer(258), []
        for _ in range(1000):
            before = time.perf_counter()
            self.assertEqual(0, pcsc.SCardTransmit(
                card, pcsc.g_rgSCardT1Pci, bytes.fromhex(ENQUIRE), word(5),
                None, reply, ref(word(258))))
            times.append(1000 * (time.perf_counter() - before))
        self.assertEqual(reply.raw[77:79].hex(), "9000")
        return times


class ReaderWithKeys(Pcscd):
    keys = PER_CARD

    def test_a_block_list_and_a_payment_pass_through_a_reader(self):
        self.wait_for("Yes", 1)
        self.mondex("issuer", "issue", "db", "carol", "--balance", 1)
        self.mondex("issuer", "block", "db", 3)
        self.mondex("issuer", "load", "db", "pcsc:0", 5)
        self.mondex("pay", "pcsc:0", "bob", 3, "--tear-at", 11, status=3)
        self.assertIn("paid: 3",
                      self.mondex("pay", "pcsc:0", "bob", "--resume"))
        self.assertIn("blocked",
                      self.mondex("pay", "carol", "bob", 1, status=1))
        self.mondex("issuer", "audit", "db", "pcsc:0", "bob", "carol")


class OtherCards(Pcscd):
    def insert(self, atr, answer):
        """Puts a card in the second reader. `answer` gets each command."""
        reader = self.enterContext(
            socket.create_connection(("127.0.0.1", 35964)))

        def read_at_once(frames):
            # vpcd sends a frame's body only when its length is acknowledged.
            frames.peek(1)
            reader.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
            return read_frame(frames)

        def talk():
            with reader.makefile("rb") as frames:
                while frame := read_at_once(frames)[2:]:
                    if len(frame) > 1 or frame == b"\4":
                        reader.sendall(framed(
                            atr if frame == b"\4" else answer(frame)))
        threading.Thread(target=talk, daemon=True).start()
        self.wait_for("Yes", 2)

    def insert_t0(self, card):
        """Returns the set of the first bytes with which it asks for more."""
        waiting, statuses = [], set()

        def answer(command):
            if command[1] == 0xC0 and waiting:
                return waiting.pop()
            if len(command) not in (5, 5 + command[4]):
                return b"\x67\0"
            has_data = len(command) > 5
            reply = card(framed(command))[2:]
            size = len(reply) - 2
            if size == 0 or (not has_data and command[4] != 0):
                return reply
            waiting[:] = [reply]
            statuses.add(0x61 if has_data else 0x6C)
            return bytes([0x61 if has_data else 0x6C, size])
        self.insert(b"\x3B\0", answer)
        return statuses

    def test_a_card_that_speaks_only_t0_conforms(self):
        served = []

        def card(frame):
            if (self.tmp / "new").exists():
                (self.tmp / "new").rename(self.tmp / f"test{len(served)}")
                served.append(self.talk_to(f"test{len(served)}"))
            return served[-1](frame)
        self.insert_t0(card)
        report = self.json("conform", "pcsc:1", "--reset",
                           f"'{MONDEX}' conform --new-card new")
        self.assertEqual(report["passed"], report["tests"])
        self.assertGreater(report["commands_left_out"], 0)

    def test_a_card_that_speaks_only_t0(self):
        statuses = self.insert_t0(self.talk_to("bob"))
        self.mondex("pay", "pcsc:0", "pcsc:1", 5)
        self.mondex("pay", "pcsc:1", "pcsc:0", 1, "--tear-at", 11, status=3)
        self.mondex("pay", "pcsc:1", "pcsc:0", "--resume")
        self.assertEqual(self.json("issuer", "retire", "db", "pcsc:1")["due"],
                         "4")
        self.assertEqual(statuses, {0x61, 0x6C})

    def test_no_command_reaches_another_application(self):
        commands = []

        def answer(command):
            commands.append(command[0])
            return b"\x6A\x82" if command[1] == 0xA4 else b"\x90\0"
        self.insert(bytes.fromhex("3B80800101"), answer)
        for line in ("pay pcsc:0 pcsc:1 1", "issuer collect db pcsc:1",
                     f"card apdu pcsc:1 {ENQUIRE}"):
            self.assertIn("cannot select the purse",
                          self.mondex(*line.split(), status=1))
        self.assertEqual(set(commands), {0})
