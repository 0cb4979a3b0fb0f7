"""Each command does its usual work once. The long tests go deeper."""

import shlex
import shutil

from support.cards import CardTest
from support.cli import MONDEX, ROOT
from support.firmware import build
from support.menu import commands

LINES = """
    check --safety --variant stale-val --trace run -> 1
    prove --only concrete/val/
    prove --firmware card.elf --only /abort/
    explore --max-seq 1
    fuzz --seed 1 --runs 20
    replay examples/scenarios/payment.scenario
    play examples/scenarios/payment.scenario
    variants
    issuer init new.db --keys per-card
    issuer issue new.db carol --balance 5
    issuer issue new.db dave --balance 0
    issuer load new.db carol 3
    pay carol dave 2
    issuer redeem new.db dave 1
    issuer collect new.db dave
    issuer reconcile new.db
    issuer refund new.db carol
    issuer audit new.db carol dave
    issuer retire new.db dave
    issuer block new.db 1
    issuer write-off new.db 1
    issuer show new.db
    estimate --loss 0.1 --runs 50 --seed 1
    conform --export suite.json
    card show carol
    card apdu carol 8010000000
    contract check examples/contracts/scheme.cl --max-seq 1
    contract analyse examples/contracts/shop.cl
    contract monitor examples/contracts/scheme.cl run
    contract compose examples/contracts/payment.automata"""


class EveryCommand(CardTest):
    def test_each_gives_its_answer(self):
        shutil.copytree(ROOT / "examples", self.tmp / "examples")
        build(self.tmp)
        for line in LINES.strip().splitlines():
            words, _, status = line.partition("->")
            answer = self.json(*shlex.split(words), status=int(status or 0))
            self.assertNotIn("error", answer, line)
        self.assertEqual(self.json("card", "show", "carol")["balance"], "6")
        self.mondex("pay", "alice", self.serve("bob")[1], 1)

    def test_none_is_left_out(self):
        for command in commands(MONDEX):
            self.assertIn(f"  {command}", LINES + "  card serve")
