import hmac
import os
import shutil
import socket
import sqlite3
import subprocess
from unittest import mock

from support.cards import ENQUIRE, CardTest, apdu, start
from support.cli import MONDEX, ROOT


class Cards(CardTest):
    def test_a_payment_by_hand(self):
        self.pay_by_hand(self.send, "alice", "bob")
        self.assertEqual(self.show("alice")["balance"], "7")
        self.assertIn("balance 3, eaTo, next 1, log []",
                      self.mondex("card", "show", "bob"))

    def test_files_are_private_and_never_overwritten(self):
        before = {path: path.read_bytes() for path in self.tmp.iterdir()}
        for path in before:
            self.assertEqual(path.stat().st_mode & 0o777, 0o600)
        (self.tmp / "link").symlink_to("nowhere")
        for name in ("alice", "db", "link"):
            self.assertIn("exists",
                          self.mondex("issuer", "init", name, status=2))
            self.assertIn("exists", self.mondex(
                "issuer", "issue", "db", name, "--balance", 1, status=2))
        self.assertIn("named 2 already", self.mondex(
            "issuer", "issue", "db", "new", "--balance", 1, "--name", 2,
            status=1))
        self.assertIn("the database uses", self.mondex(
            "issuer", "issue", "db", "db-journal", "--balance", 1, status=2))
        (self.tmp / "link").unlink()
        self.assertEqual(
            {path: path.read_bytes() for path in self.tmp.iterdir()}, before)

    def test_the_largest_name_and_balance(self):
        top = str(2**64 - 1)
        self.mondex("issuer", "issue", "db", "rich", "--balance", top,
                    "--name", top)
        self.assertEqual(self.show("rich")["balance"], top)
        self.assertEqual(self.json(
            "issuer", "issue", "db", "next", "--balance", 0)["name"], "3")

    def test_a_refusal_is_explained(self):
        self.assertIn("9D04 (insufficient-funds)", self.mondex(
            "card", "apdu", "alice", start(0x20, 2, 11, 0), status=1))

    def test_bad_hex_sends_nothing(self):
        for bad in ("80100", "zz100000", "80"):
            self.mondex("card", "apdu", "alice", start(0x20, 2, 1, 0), bad,
                        status=2)
        self.assertEqual(self.show("alice")["next_seq"], 0)
        self.mondex("card", "apdu", "alice", "80 10 00 00", "80:10:00:00")

    def test_a_wrong_file_is_named_and_left_alone(self):
        (self.tmp / "empty").touch()
        shutil.copy(self.tmp / "db", self.tmp / "newer")
        database = sqlite3.connect(self.tmp / "newer")
        database.execute("PRAGMA user_version = 4")
        database.close()
        before = {path: path.read_bytes() for path in self.tmp.iterdir()}
        for name, cause in [("db", "not a card file"), ("none", "No such"),
                            ("empty", "not a card file"), (".", "directory")]:
            self.assertIn(cause, self.mondex("card", "show", name, status=2))
        for name, cause in [("alice", "not a database"), ("none", "No such"),
                            ("empty", "not an issuer's"), ("newer", "version")]:
            self.assertIn(cause, self.mondex(
                "issuer", "issue", name, "new", "--balance", 1, status=2))
        self.assertEqual(
            {path: path.read_bytes() for path in self.tmp.iterdir()}, before)

    def test_a_damaged_file_recovers_or_says_why(self):
        self.pay_by_hand(self.send, "alice", "bob")
        sound = (self.tmp / "alice").read_bytes()

        def damage(*places):
            data = bytearray(sound)
            for place in places:
                data[place] ^= 0x40
            (self.tmp / "alice").write_bytes(data)

        for place in [*range(58), 100, 412, 4096, 4110, 4200]:
            damage(place)
            self.assertEqual(self.show("alice")["balance"], "7")
            self.assertEqual((self.tmp / "alice").read_bytes(), sound)
        (self.tmp / "alice").write_bytes(sound[:4096])
        self.show("alice")
        self.assertEqual((self.tmp / "alice").read_bytes(), sound)
        for places, cause in [((100, 4200), "damaged in both slots"),
                              ((20, 4120), "both copies of its header")]:
            damage(*places)
            self.assertIn(cause, self.mondex("card", "show", "alice", status=2))

    def test_a_newer_card_file_is_left_alone(self):
        half = bytearray((self.tmp / "alice").read_bytes()[:4096])
        half[7] = 3
        half[40:56] = hmac.digest(half[8:40], half[:40], "sha256")[:16]
        (self.tmp / "alice").write_bytes(2 * half)
        self.assertIn("version 3",
                      self.mondex("card", "show", "alice", status=2))
        self.assertEqual((self.tmp / "alice").read_bytes(), 2 * half)

    def test_output_never_lands_in_a_card_file(self):
        subprocess.run(["sh", "-c", '"$@" >&- 2>&-', "sh", MONDEX, "card",
                        "apdu", "alice", *[ENQUIRE] * 100], cwd=self.tmp)
        self.assertEqual(self.show("alice")["balance"], "10")

    def test_a_served_card_is_locked_and_on_loopback(self):
        _, address = self.serve("alice")
        self.assertIn("in use", self.mondex("card", "show", "alice", status=1))
        self.mondex("card", "serve", "alice", status=1)
        self.pay_by_hand(self.send, address, "bob")
        port = int(address[4:])
        with open("/proc/net/tcp") as table:
            self.assertIn(f"0100007F:{port:04X} 00000000:0000", table.read())

    def test_a_server_outlives_a_rude_terminal(self):
        _, address = self.serve("alice")
        for junk in (b"\xff\xff" + bytes(65535), b"\x00\x09ab", b"\x00\x00"):
            with socket.create_connection(
                    ("127.0.0.1", int(address[4:]))) as terminal:
                terminal.sendall(junk)
        self.send(address, ENQUIRE)

    def test_a_torn_write_leaves_the_old_state_or_the_new(self):
        self.send("alice", start(0x20, 2, 3, 0))
        req = apdu(0x24, self.send("bob", start(0x22, 1, 3, 0)))
        for write, balance in ((1, "10"), (2, "7")):
            server, address = self.serve("alice", "--tear-at", write)
            report = self.json("card", "apdu", address, ENQUIRE, req, status=3)
            self.assertEqual([r["sw"] for r in report["responses"]], ["9000"])
            self.assertEqual(server.wait(), 0)
            self.assertEqual(self.show("alice")["balance"], balance)
        self.send("bob", apdu(0x26, self.send("alice", apdu(0x2E))))

    def test_the_files_of_version_1_still_open(self):
        for name in ("v1.card", "v1.issuer"):
            shutil.copy(ROOT / "tests/fixtures" / name, self.tmp)
        purse = self.show("v1.card")
        self.assertEqual(
            [purse[key] for key in ("balance", "status", "next_seq", "log")],
            ["5", "epa", 2, ["1>2:3@0,0"]])
        self.mondex("issuer", "issue", "v1.issuer", "new", "--balance", 0)
        self.assertEqual(self.show("new")["name"], "3")
        self.assertEqual(self.show("new")["scheme"], purse["scheme"])
        # The same key: the old card takes the new one's req.
        req = self.send("new", start(0x22, 1, 1, 2))
        self.send("v1.card", start(0x20, 3, 1, 0))
        self.send("v1.card", apdu(0x24, req))


class BadDisk(CardTest):
    def setUp(self):
        super().setUp()
        subprocess.run(["c++", "-shared", "-fPIC", "-o", self.tmp / "disk.so",
                        ROOT / "tests/purse/bad_disk.cpp"], check=True)

    def disk(self, **faults):
        return mock.patch.dict(
            os.environ, LD_PRELOAD=str(self.tmp / "disk.so"),
            ASAN_OPTIONS="verify_asan_link_order=0", **faults)

    def test_an_unreadable_block_is_mended(self):
        sound = (self.tmp / "alice").read_bytes()
        for block, rest in (("0", bytes(4096) + sound[4096:]),
                            ("1", sound[:4096] + bytes(4096))):
            (self.tmp / "alice").write_bytes(rest)
            with self.disk(BAD_BLOCK=block):
                self.assertEqual(self.show("alice")["balance"], "10")
            self.assertEqual((self.tmp / "alice").read_bytes(), sound)

    def test_no_val_leaves_before_both_halves_are_synced(self):
        self.send("alice", start(0x20, 2, 3, 0))
        req = apdu(0x24, self.send("bob", start(0x22, 1, 3, 0)))
        before = (self.tmp / "alice").read_bytes()
        # Power-up takes sync 0, and the debit 1 and 2.
        for first in ("1", "2"):
            (self.tmp / "alice").write_bytes(before)
            with self.disk(BAD_SYNC=first):
                self.assertRegex(
                    self.mondex("card", "apdu", "alice", req, status=3),
                    "^6581.*Input/output error")
        # Both halves now hold the debit, but only in the cache.
        with self.disk(BAD_SYNC="0"):
            self.assertIn("Input/output error", self.mondex(
                "card", "apdu", "alice", apdu(0x2E), status=2))
        self.send("bob", apdu(0x26, self.send("alice", apdu(0x2E))))

    def test_files_are_made_where_a_rename_takes_no_flags(self):
        with self.disk():
            self.mondex("issuer", "init", "new")
        self.mondex("issuer", "show", "new")
        self.assertEqual(list(self.tmp.glob("*draft*")), [])
