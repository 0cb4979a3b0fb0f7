"""1,000 payments among five cards; terminals and cards are killed at random."""

import collections
import concurrent.futures
import random
import subprocess
import threading

from support.cards import CardTest
from support.cli import MONDEX

CARDS = ("alice", "bob", "carol", "dave", "erin")
SERVED = CARDS[:3]
PAYMENTS = 1000


class Chaos(CardTest):
    def command(self, dice, *args):
        """Runs it, and sometimes kills it part-way."""
        with subprocess.Popen(
                [MONDEX, *map(str, args), "--timeout", "0.05"], cwd=self.tmp,
                stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
            doomed = dice.random() < 0.25
            try:
                return child.wait(dice.uniform(0, 0.03) if doomed else 60)
            except subprocess.TimeoutExpired:
                child.kill()
                self.assertTrue(doomed, f"{args} hangs")
                return child.wait()

    def payment(self, seed):
        dice = random.Random(seed)
        if dice.random() < 0.05:
            with self.restarting:
                card = dice.choice(SERVED)
                self.stop(self.server[card])
                self.server[card], self.address[card] = self.serve(card)
        pair = [self.address[card] for card in dice.sample(CARDS, 2)]
        tear = ["--tear-at", dice.randint(1, 14)] * (dice.random() < 0.1)
        status = self.command(dice, "pay", *pair, dice.randint(0, 9), *tear,
                              *["--abandon"] * (dice.random() < 0.5))
        if status != 0 and dice.random() < 0.5:
            self.command(dice, "pay", *pair, "--resume")
        if status == 1 or dice.random() < 0.05:
            self.command(dice, "issuer", "collect", "db", pair[0], "--abandon")
        return status

    def test_balances_and_debts_add_up_to_what_was_issued(self):
        for card in CARDS[2:]:
            self.mondex("issuer", "issue", "db", card, "--balance", 1000)
        self.restarting = threading.Lock()
        self.server, self.address = {}, {card: card for card in CARDS}
        for card in SERVED:
            self.server[card], self.address[card] = self.serve(card)
        with concurrent.futures.ThreadPoolExecutor(3) as terminals:
            ends = collections.Counter(
                terminals.map(self.payment, range(PAYMENTS)))
        for server in self.servers:
            self.stop(server)

        for card in CARDS:
            self.mondex("issuer", "collect", "db", card, "--abandon")
        books = self.json("issuer", "reconcile", "db")
        owed = sum(int(debt["value"]) for debt in books["owed"])
        held = sum(int(self.show(card)["balance"]) for card in CARDS)
        print(f"exit statuses {dict(ends)}; held {held}, owed {owed}")
        self.assertEqual((held + owed, books["issued"]), (3010, "3010"))
        self.assertLessEqual(set(ends), {0, 1, 2, 3, -9})
        # So that the equation was not met by nothing happening.
        self.assertTrue(ends[0] and ends[3] and ends[-9] and books["lost"])
