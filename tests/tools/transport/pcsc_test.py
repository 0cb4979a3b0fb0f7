"""Served cards behind a real pcscd.

vpcd listens on every interface, so these tests start again inside a private
namespace that has only loopback. The driver is not installed: tools/test
unpacks it in the build folder.
"""

import concurrent.futures
import ctypes
import os
import pathlib
import re
import statistics
import subprocess
import sys
import time
import unittest

from support.cards import ENQUIRE, CardTest
from support.cli import MONDEX

INSIDE = "MONDEX_IN_NAMESPACE" in os.environ
READER = """FRIENDLYNAME "Virtual PCD"
DEVICENAME /dev/null:0x8C7B
LIBPATH {driver}
"""
VPCD = pathlib.Path(MONDEX).resolve().parent / "vpcd"


def load_tests(loader, tests, pattern):
    return loader.loadTestsFromTestCase(Reader if INSIDE else Namespace)


class Namespace(unittest.TestCase):
    def test_inside(self):
        user = ["--user", "--map-root-user"] * (os.geteuid() != 0)
        subprocess.run(
            ["unshare", *user, "--net", "--mount", "sh", "-ec",
             'mount -n -t tmpfs tmpfs /run; ip link set lo up; exec "$@"', "sh",
             sys.executable, "-B", "-m", "unittest", __name__],
            check=True, timeout=300, env=os.environ | {
                "MONDEX_IN_NAMESPACE": "1",
                "PATH": os.environ["PATH"] + ":/usr/sbin"})


@unittest.skipUnless(INSIDE, "only in a private namespace")
class Reader(CardTest):
    def setUp(self):
        super().setUp()
        self.configure_reader()
        pcscd = subprocess.Popen(
            ["pcscd", "--foreground", "--config", self.tmp / "readers"],
            stdout=subprocess.DEVNULL)
        self.addCleanup(self.unplug, pcscd)
        self.wait_for("Virtual PCD", 2)
        self.serve("alice", "--vpcd")
        self.serve("bob", "--vpcd", "--port", 35964)
        self.wait_for("Yes", 2)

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
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda _: self.mondex("pay", "pcsc:0", "pcsc:1", 1),
                          range(8)))
        self.assertEqual(int(self.send("pcsc:1", ENQUIRE)[34:50], 16), 8)

    def test_pay_through_two_readers(self):
        self.mondex("pay", "pcsc:0", "pcsc:1", 3, "--tear-at", 11, status=3)
        self.assertIn("paid: 3",
                      self.mondex("pay", "pcsc:0", "pcsc:1", "--resume"))

    def milliseconds_of_enquiries(self):
        pcsc = ctypes.CDLL("libpcsclite.so.1")
        word, ref = ctypes.c_ulong, ctypes.byref
        context, card, protocol = word(), word(), word()
        pcsc.SCardEstablishContext(word(2), None, None, ref(context))
        pcsc.SCardConnect(context, b"Virtual PCD 00 00", word(2), word(2),
                          ref(card), ref(protocol))
        reply, times = ctypes.create_string_buffer(258), []
        for _ in range(1000):
            before = time.perf_counter()
            self.assertEqual(0, pcsc.SCardTransmit(
                card, pcsc.g_rgSCardT1Pci, bytes.fromhex(ENQUIRE), word(5),
                None, reply, ref(word(258))))
            times.append(1000 * (time.perf_counter() - before))
        self.assertEqual(reply.raw[77:79].hex(), "9000")
        pcsc.SCardReleaseContext(context)
        return times
