"""Fails or kills each write and sync of each command, and runs it again."""

import collections
import contextlib
import os
import re
import shutil
import sqlite3
import subprocess
import tempfile
from unittest import mock

from support.cards import PER_CARD
from support.cli import MONDEX, ROOT
from support.scheme import SchemeTest

CALLS = "write,pwrite64,fsync,fdatasync,ftruncate,fallocate,unlink,renameat2"
FAULTS = ("error=EIO", "signal=KILL")
# Most writes add to SQLite's journal, and are alike. tools/benchmark tries all.
STRIDE = 1 if "MONDEX_EVERY_WRITE" in os.environ else 5


class CrashTest(SchemeTest):
    def setUp(self):
        # The faults are injected, so there is no need to wait for a disk.
        with mock.patch.object(tempfile, "tempdir", "/dev/shm"):
            super().setUp()

    def traced(self, line, *flags):
        return subprocess.run(
            ["strace", "-e", f"trace={CALLS}", *flags, MONDEX, "issuer",
             *line.split()], cwd=self.tmp, capture_output=True, text=True)

    def crashes(self, line, faults=FAULTS):
        """Yields the exit status after each fault, from the same start."""
        before = self.files()
        calls = collections.Counter(
            re.findall(r"^(\w+)\(", self.traced(line).stderr, re.MULTILINE))
        self.assertGreater(calls["fdatasync"], 0)
        print(f"{line}: {calls.total()} calls")
        for call, count in calls.items():
            for fault in faults:
                stride = STRIDE if call == "pwrite64" else 1
                for number in range(1, count + 1, stride):
                    self.restore(before)
                    rule = f"inject={call}:{fault}:when={number}"
                    print(rule)
                    yield self.traced(line, "-e", rule).returncode

    def rows(self, query):
        with contextlib.closing(sqlite3.connect(self.tmp / "db")) as db:
            return db.execute(query).fetchall()

    def check(self, line, cards, held, events):
        """One who saw no success runs it again. It is then done just once."""
        for status in self.crashes(line):
            if status != 0:
                self.mondex("issuer", *line.split())
            self.assertEqual(self.issuer(f"audit {cards}")["held"], str(held))
            self.assertEqual(self.rows(
                "SELECT kind, value, state, reported FROM events "
                "WHERE number > 2 AND state != 'called off'"),
                [(kind, str(value), "done", 1) for kind, value in events])
            self.assertEqual(set(self.files()) - {"db-journal"},
                             {"db", *cards.split()})


class EachOrder:
    def test_block(self):
        self.check("block db 1", "alice bob", 10, [("block", 0)])
        self.assertIn("is blocked", self.refusal("load alice 1"))

    def test_issue(self):
        self.check("issue db carol --balance 100", "alice bob carol", 110,
                   [("issue", 100)])
        self.mondex("pay", "carol", "bob", 1)

    def test_load(self):
        self.check("load db alice 5", "alice bob", 15, [("load", 5)])

    def test_redeem(self):
        self.check("redeem db alice 4", "alice bob", 6, [("redeem", 4)])

    def test_refund(self):
        self.lose("alice", "bob", 3)
        self.check("refund db alice --abandon", "alice bob", 10,
                   [("refund", 3)])

    def test_retire(self):
        self.lose("alice", "bob", 3)
        self.check("retire db alice --abandon", "alice bob", 0,
                   [("take-back", 7), ("retire", 0), ("settle", 3)])

    def test_write_off(self):
        self.lose("alice", "bob", 3)
        self.issuer("collect alice --abandon")
        self.check("write-off db 1", "alice bob", 7,
                   [("write-off", 0), ("settle", 3)])

    def test_collect(self):
        self.lose("alice", "bob", 3)
        self.check("collect db alice --abandon", "alice bob", 7, [])
        self.assertEqual(self.issuer("reconcile")["owed"],
                         [{"payer": "1", "value": "3"}])

    def test_an_issue_that_is_not_run_again_is_whole_or_nothing(self):
        for _ in self.crashes("issue db carol --balance 100",
                              (*FAULTS, "signal=INT")):
            issued = self.issuer("reconcile")["issued"]
            made = any(self.files().get("carol", b""))
            self.assertEqual(issued, "110" if made else "10")
            self.issuer("audit alice bob" + " carol" * made)


class SharedKey(EachOrder, CrashTest):
    pass


class KeysForEachCard(EachOrder, CrashTest):
    keys = PER_CARD

    def setUp(self):
        # Each order then begins by signing a list and giving it to its card.
        with mock.patch.dict(os.environ, MONDEX_TODAY="2030-01-01"):
            super().setUp()
        self.enterContext(
            mock.patch.dict(os.environ, MONDEX_TODAY="2030-01-02"))

    def test_a_list_is_never_lost_on_its_way_to_a_card(self):
        self.issuer("issue carol --balance 0")
        self.issuer("block 3")
        for _ in self.crashes("collect db alice"):
            self.assertIn(self.show("alice")["block_list"]["number"], (1, 3))
            self.issuer("collect alice")
            self.assertEqual(self.show("alice")["block_list"]["names"], ["3"])


class Others(CrashTest):
    def test_an_order_with_an_id_is_always_run_again(self):
        line = "load db alice 5 --id A7"
        for _ in self.crashes(line, ("signal=KILL",)):
            self.mondex("issuer", *line.split())
            self.mondex("issuer", *line.split())
            self.assertEqual(self.balance("alice"), 15)

    def test_an_issue_is_not_called_refused_if_syncs_keep_failing(self):
        before = self.files()
        for first in range(1, 14):
            self.restore(before)
            done = self.traced("issue db carol --balance 100", "-e",
                               f"inject=fdatasync:error=EIO:when={first}+")
            issued = self.issuer("reconcile")["issued"]
            self.assertIn((done.returncode, issued), [
                (2, "10"), (3, "10"), (3, "110"), (0, "110")], first)

    def test_a_second_name_cannot_hide_a_journal(self):
        os.link(self.tmp / "db", self.tmp / "other")
        for name in ("db", "other"):
            self.assertIn("2 names", self.mondex(
                "issuer", "load", name, "alice", 5, status=2))
        (self.tmp / "other").unlink()
        (self.tmp / "other").symlink_to("db")
        self.traced("load db alice 5",
                    "-e", "inject=pwrite64:signal=KILL:when=26")
        self.mondex("issuer", "load", "other", "alice", 5)
        self.assertEqual(self.issuer("audit alice bob")["held"], "15")

    def test_init(self):
        for status in self.crashes("init new"):
            if status == 0 or (self.tmp / "new").exists():
                self.assertIn(status, (0, -9))
            else:
                self.mondex("issuer", "init", "new")
            self.mondex("issuer", "show", "new")
            self.assertEqual(set(self.files()), {"db", "alice", "bob", "new"})

    def test_a_lock_that_fails_never_asks_for_a_second_load(self):
        before = self.files()
        for number in range(1, 20):
            self.restore(before)
            done = self.traced("load db bob 7", "-e", "trace=fcntl", "-e",
                               f"inject=fcntl:error=EIO:when={number}")
            if done.returncode != 0:
                self.issuer("load bob 7")
            self.assertEqual(self.balance("bob"), 7, number)

    def test_a_folder_that_cannot_be_synced_is_an_error(self):
        before = self.files()
        for line in ("init new", "issue db new --balance 1"):
            done = self.traced(line, "-e", "inject=fsync:error=EIO")
            self.assertEqual(done.returncode, 2)
            self.assertIn("new: Input/output error", done.stderr)
            self.assertEqual(self.files(), before)

    def test_init_refuses_the_journal_of_a_deleted_database(self):
        self.traced("issue db carol --balance 3000",
                    "-e", "inject=fdatasync:signal=KILL:when=5")
        (self.tmp / "db").unlink()
        self.assertIn("db-journal", self.refusal("init", status=2))

    def test_the_upgrade_from_version_1(self):
        shutil.copy(ROOT / "tests/released/v0.1.0/files/scheme.db",
                    self.tmp / "db")
        queries = ("SELECT id, key FROM scheme", "SELECT * FROM cards",
                   "SELECT * FROM archive")
        old = [self.rows(query) for query in queries]
        self.assertTrue(all(old))
        for _ in self.crashes("show db"):
            self.issuer("reconcile")
            self.assertEqual(self.rows("PRAGMA user_version"), [(3,)])
            self.assertEqual([self.rows(query) for query in queries], old)
