import json
import unicodedata

from support.cli import ROOT, CommandTest

EXAMPLES = ROOT / "examples" / "scenarios"
PAYMENT = """\
purse zoé 10
purse Борис 0
zoé startFrom Борис 3 0  # a comment
Борис startTo zoé 3 0
zoé req
Борис abort
Борис val zoé>Борис:3@0,0
expect refused
expect lost 3
"""
TWO = "purse alice 10\npurse bob 0\n"


class Replay(CommandTest):
    def save(self, content):
        data = content if isinstance(content, bytes) else content.encode()
        (self.tmp / "s").write_bytes(data)
        return "s"

    def test_every_example_holds(self):
        examples = list(EXAMPLES.iterdir())
        self.assertGreaterEqual(len(examples), 9)
        for example in examples:
            self.assertIn("\nholds: ", self.mondex("replay", example))

    def test_json_has_the_purses_and_totals(self):
        report = self.json("replay", self.save(PAYMENT))
        self.assertEqual(report["totals"],
                         {"in_purses": "7", "in_transit": "0", "lost": "3"})
        self.assertEqual(report["purses"]["Борис"], {
            "balance": "0", "status": "eaFrom", "next_seq": 1,
            "payment": None, "log": ["zoé>Борис:3@0,0"]})

    def test_totals_pass_64_bits(self):
        top = 2**64 - 1
        self.mondex("replay", self.save(
            f"purse a {top}\npurse b {top}\nexpect in-purses {2 * top}"))

    def test_files_as_people_save_them(self):
        clean = self.mondex("replay", self.save(PAYMENT))
        shouted = PAYMENT
        for word in ("purse", "startFrom", "req", "expect", "refused", "lost"):
            shouted = shouted.replace(word, word.upper())
        for saved in [
                PAYMENT.replace("\n", "\r\n"), PAYMENT.replace("\n", "\r"),
                PAYMENT.encode("utf-8-sig"), PAYMENT.encode("utf-16"),
                PAYMENT.replace(" ", "\t"), PAYMENT.replace(" ", "\u00a0"),
                PAYMENT.replace("\n", " \n\n  "), PAYMENT.rstrip(), shouted,
                PAYMENT.replace("zoé", unicodedata.normalize("NFD", "zoé"), 1),
        ]:
            with self.subTest(saved):
                self.assertEqual(self.mondex("replay", self.save(saved)), clean)

    def test_a_failed_expectation_is_a_violation(self):
        for expectation, actual in [
                ("alice.balance 9", "10"), ("alice.status epv", "epr"),
                ("alice.next-seq 0", "1"), ("alice.log 1", "0"),
                ("refused", "accepted"), ("in-transit 3", "0")]:
            text = self.mondex("replay", self.save(
                f"{TWO}alice startFrom bob 3 0\nexpect {expectation}"),
                status=1)
            self.assertIn(f"line 4: expect {expectation}, but it is {actual}",
                          text)

    def test_a_message_that_nobody_sent_is_forged(self):
        for step in ("alice req", "bob clear", "lose val", "lose clear",
                     "bob val alice>bob:3@0,0", "bob clear alice>bob:3@0,0"):
            self.mondex("replay",
                        self.save(f"{TWO}{step}\nexpect refused forged"))

    def test_a_bad_line_gets_file_line_and_cause(self):
        nine = " ".join(f"alice>bob:{value}@0,0" for value in range(9))
        for line, cause in [
                ("carol abort", "'carol' is not declared"),
                ("alice pay bob", "'pay' is not startFrom"),
                ("alice startFrom bob 3", "expected the other purse's"),
                ("alice startFrom bob -3 0", "must be a whole number"),
                ("alice increase 4294967296", "from 0 to 4294967295"),
                ("alice abort now", "'now' is one word too many"),
                ("bob val alice>bob:3", "is not a payment like"),
                ("bob val alice>carol:3@0,0", "'carol' is not declared"),
                (f"bob clear {nine}", "at most 8 records"),
                ("purse bob 1", "declared twice"),
                ("purse Issuer 1", "is a keyword"),
                ("limits max-balance 9", "above max-balance"),
                ("limits log-capacity 0", "from 1 to 8"),
                ("limits log-capacity x", "from 1 to 8"),
                ("limits max-seq 1 MAX_SEQ 2", "'MAX_SEQ' is given twice"),
                ("bob val alice > bob:3@0,0", "with no spaces"),
                ("bob val alice>bob:3@0, 0", "with no spaces"),
                ("expect refused rudely", "not-waiting, stranger, forged"),
                ("expect refused", "no step comes before"),
                ("expect alice.mood 3", "is not accepted, refused"),
                ("purse " + "x" * 201 + " 1", "at most 200 bytes"),
                ("purse e" + "\u0301" * 31 + " 1", "more than 30 accents"),
                ("alice \x1b[2J", "control character")]:
            with self.subTest(line):
                text = self.mondex("replay", self.save(TWO + line), status=2)
                self.assertIn("s:3: ", text)
                self.assertIn(cause, text)

    def test_a_bad_file_gets_its_cause(self):
        for content, cause in [
                (b"", "there is no purse"),
                ("purse a 1\npurse zoé 1".encode("latin-1"), "s:2: this is"),
                (b"#" * (32 * 2**20 + 1), "limit on its size is 32 MiB"),
                (TWO + "bob abort\n" * 250_001, "at most 250000 steps"),
                ("".join(f"stranger s{i}\n" for i in range(1001)), "1000")]:
            self.assertIn(cause,
                          self.mondex("replay", self.save(content), status=2))
        self.assertIn("No such file", self.mondex("replay", "none", status=2))
        self.assertIn("Is a directory", self.mondex("replay", ".", status=2))

    def test_itf(self):
        trace = json.loads(self.mondex(
            "replay", EXAMPLES / "issuer-cycle.scenario", "--format", "itf"))
        self.assertEqual(len(trace["states"]), 12)
        for state in trace["states"]:
            self.assertEqual(set(state) - {"#meta"}, set(trace["vars"]))
        debit = trace["states"][3]
        self.assertEqual(debit["mbt::actionTaken"], "req")
        self.assertEqual(debit["in_transit"], {"#bigint": "3"})
        self.assertEqual(debit["sent"]["#set"][0]["tag"], "val")
        alice = dict(debit["purses"]["#map"])["alice"]
        self.assertEqual(alice["status"]["value"]["value"], {"#bigint": "3"})

    def test_a_name_stays_text_in_mermaid(self):
        name = "<b>x;end%%{a}</b>"
        diagram = self.mondex("replay", self.save(
            f"purse {name} 1\npurse b 1\nb startTo {name} 1 0\n"
            f"b val {name}>b:1@0,0"), "--format", "mermaid")
        self.assertIn("p2-->>p0: req #60;b>x#59;end#37;", diagram)
        self.assertNotRegex(diagram, r"[<%{]|[^\d];")

    def test_every_format_tells_of_a_violation(self):
        self.save(f"{TWO}bob abort\nexpect lost 1")
        fault = "line 4: expect lost 1, but it is 0"
        for form in ("html", "mermaid", "itf"):
            done = self.run_mondex(("replay", "s", "--format", form), 1)
            self.assertEqual(done.stderr, f"violated: {fault}\n")
        self.assertEqual(
            [state["#meta"] for state in json.loads(done.stdout)["states"]],
            [{"index": 0}, {"index": 1, "violations": [fault]}])

    def test_large_totals_stay_under_their_headings(self):
        lines = self.mondex("replay", self.save(f"purse a {2**64 - 1}"))
        headings, first = lines.splitlines()[:2]
        self.assertEqual(len(headings), len(first))
