"""The issuer's database: its versions, damage, and names for new cards."""

import contextlib
import os
import shutil
import sqlite3
import subprocess

from support.cli import MONDEX, ROOT
from support.scheme import SchemeTest

RELEASED = ROOT / "tests/released/v0.1.0/files"
CARDS = "alice.card bob.card carol.card dave.card"


class Database(SchemeTest):
    def use_released_scheme(self):
        shutil.copy(RELEASED / "scheme.db", self.tmp / "db")
        for name in CARDS.split():
            shutil.copy(RELEASED / name, self.tmp)

    def test_a_scheme_of_version_1_can_be_wound_up(self):
        self.use_released_scheme()
        issued = int(self.issuer(f"audit {CARDS}")["circulation"])
        due = [int(self.issuer(f"retire {card} --abandon")["due"])
               for card in 2 * CARDS.split()]
        self.assertEqual(sum(due), issued)
        self.assertEqual(self.issuer("audit")["circulation"], "0")

    def test_a_read_only_file_of_version_1_is_read_as_it_is(self):
        self.use_released_scheme()
        (self.tmp / "db").chmod(0o400)
        before = self.files()
        # Root may write to any file, unless it gives up that right.
        plain = ["setpriv", "--bounding-set=-dac_override"] * (os.getuid() == 0)
        for line, status, text in [
                ("reconcile db", 0, "issued in all"),
                (f"audit db {CARDS}", 0, "agree"),
                ("load db bob.card 1", 2, "readonly")]:
            done = subprocess.run([*plain, MONDEX, "issuer", *line.split()],
                                  cwd=self.tmp, capture_output=True, text=True)
            self.assertEqual(done.returncode, status, done.stderr)
            self.assertIn(text, done.stdout + done.stderr)
        self.assertEqual(self.files(), before)

    def test_the_sample_of_version_2_opens_whole(self):
        shutil.copy(ROOT / "tests/fixtures/v2.issuer", self.tmp / "db")
        self.assertEqual(self.events(), [
            ("load", 20), ("redeem", 4), ("refund", 3), ("trust", 2),
            ("retire", 0), ("load", 7)])
        self.assertEqual(self.issuer("show")["events"][-1]["state"],
                         "under way")
        self.assertEqual(list(self.evidence("reconcile")), ["too-much-held"])

    def test_damage_is_named_and_left_alone(self):
        self.issuer("load bob 5")
        sound = self.files()
        for edit in ("UPDATE events SET kind = 'gift'",
                     "UPDATE events SET value = '-1'",
                     "UPDATE events SET card = '99999999999999999999'",
                     "DELETE FROM events WHERE number = 2",
                     "DELETE FROM cards WHERE name = '2'",
                     "UPDATE purse SET slot = '00' || substr(slot, 3)",
                     "UPDATE purse SET slot = ''", "DELETE FROM scheme"):
            with self.subTest(edit):
                self.restore(sound)
                with contextlib.closing(
                        sqlite3.connect(self.tmp / "db")) as db, db:
                    db.execute(edit)
                before = self.files()
                self.assertIn("is damaged", self.refusal("load alice 5", 2))
                self.assertEqual(self.files(), before)

    def test_a_card_file_cannot_be_named_like_a_link(self):
        before = self.files()
        for name in ("tcp:4000", "pcsc:0", "localhost:80", "127.0.0.1:80"):
            self.assertIn(f"./{name}",
                          self.refusal(f"issue {name} --balance 5", 2))
            self.mondex("conform", "--new-card", name, status=2)
        self.assertEqual(self.files(), before)
        self.issuer("issue ./tcp:4000 --balance 5")
        self.mondex("pay", "./tcp:4000", "bob", 5)
