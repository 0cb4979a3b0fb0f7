"""The issuer's database: its versions, damage, and names for new cards."""

import concurrent.futures
import contextlib
import os
import resource
import shutil
import sqlite3
import subprocess

from support.cli import MONDEX, ROOT
from support.scheme import SchemeTest

RELEASED = ROOT / "tests/released/v0.1.0/files"
CARDS = "alice.card bob.card carol.card dave.card"
# Root may write to any file, unless it gives up that right.
PLAIN = (["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
         * (os.getuid() == 0))


class Database(SchemeTest):
    def as_plain_user(self, line, status=0, limit=None):
        done = subprocess.run(
            [*PLAIN, MONDEX, "issuer", *line.split()], cwd=self.tmp,
            capture_output=True, text=True,
            preexec_fn=limit and (lambda: resource.setrlimit(*limit)))
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def edit(self, statement):
        with contextlib.closing(sqlite3.connect(self.tmp / "db")) as db, db:
            db.execute(statement)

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
        for line, status, text in [
                ("reconcile db", 0, "issued in all"),
                (f"audit db {CARDS}", 0, "agree"),
                ("load db bob.card 1", 2, "readonly")]:
            self.assertIn(text, self.as_plain_user(line, status))
        self.assertEqual(self.files(), before)

    def test_the_sample_of_version_2_opens_whole(self):
        shutil.copy(ROOT / "tests/fixtures/v2.issuer", self.tmp / "db")
        self.assertEqual(self.events(), [
            ("load", 20), ("redeem", 4), ("refund", 3), ("trust", 2),
            ("retire", 0), ("load", 7)])
        self.assertEqual(self.issuer("show")["events"][-1]["state"],
                         "under way")
        self.assertEqual(list(self.evidence("reconcile")), ["too-much-held"])

    def test_the_sample_of_version_3_opens_whole(self):
        shutil.copy(ROOT / "tests/fixtures/v3.issuer", self.tmp / "db")
        self.assertEqual(self.events(), [
            ("load", 20), ("load", 7), ("write-off", 0), ("settle", 3)])
        events = self.issuer("show")["events"]
        self.assertEqual((events[2]["id"], events[3]["state"]),
                         ("till 4/17", "unknown"))
        self.assertEqual(self.issuer("reconcile")["circulation"], "34")

    def test_totals_that_were_changed_by_hand(self):
        self.edit("UPDATE totals SET loaded = '500'")
        self.assertEqual(list(self.evidence("reconcile")), ["totals-edited"])
        self.edit("DELETE FROM totals")
        self.assertEqual(self.issuer("reconcile")["circulation"], "10")

    def test_a_write_ahead_log(self):
        self.edit("PRAGMA journal_mode = WAL")
        self.copy("db", "a?b#%41")
        (self.tmp / "a?b#%41").chmod(0o400)
        self.tmp.chmod(0o500)
        self.assertIn("card 2", self.as_plain_user("show a?b#%41"))
        self.tmp.chmod(0o700)
        with concurrent.futures.ThreadPoolExecutor(9) as pool:
            list(pool.map(self.issuer,
                          [f"issue card{i} --balance 1" for i in range(9)]))
        self.assertEqual(self.issuer("reconcile")["issued"], "19")

    def test_an_issue_into_a_folder_that_cannot_be_read_holds_up_no_other(self):
        (self.tmp / "shut").mkdir()
        self.issuer("issue shut/carol --balance 5")
        self.edit("UPDATE events SET state = 'under way', reported = 0 "
                  "WHERE card = '3'")
        (self.tmp / "shut").chmod(0)
        for line in ("load db bob 1", "issue db dave --balance 0",
                     "reconcile db"):
            self.as_plain_user(line)
        self.assertIn("under way", self.as_plain_user("show db"))
        (self.tmp / "shut").chmod(0o700)
        self.assertTrue(self.issuer("issue shut/carol --balance 5")["resumed"])

    def test_more_cards_than_descriptors(self):
        cards = [f"card{i}" for i in range(50)]
        for each in cards:
            self.issuer(f"issue {each} --balance 1")
        self.assertIn("held 60", self.as_plain_user(
            "audit db alice bob " + " ".join(cards),
            limit=(resource.RLIMIT_NOFILE, (40, 40))))

    def test_a_limit_on_the_size_of_files(self):
        self.assertIn('"error"', self.as_plain_user(
            "load db bob 1 --json", 3, (resource.RLIMIT_FSIZE, (8192, 8192))))
        self.assertEqual(self.issuer("load bob 1")["balance"], "1")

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
                self.edit(edit)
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
