"""What the tests of the issuer's commands share."""

from support.cards import CardTest


class SchemeTest(CardTest):
    def issuer(self, line, status=0):
        """Runs `issuer COMMAND db REST`, and returns its JSON."""
        command, *rest = line.split()
        return self.json("issuer", command, "db", *rest, status=status)

    def refusal(self, line, status=1):
        return self.issuer(line, status)["error"]["message"]

    def evidence(self, line):
        return {each["kind"]: each["text"]
                for each in self.issuer(line, status=1)["evidence"]}

    def balance(self, card):
        return int(self.show(card)["balance"])

    def events(self):
        return [(each["kind"], int(each["value"]))
                for each in self.issuer("show")["events"]
                if each["state"] != "called off" and each["kind"] != "issue"]

    def lose(self, payer, payee, value):
        """The payer is debited, and the payee is collected without it."""
        self.mondex("pay", payer, payee, value, "--tear-at", 11, status=3)
        self.issuer(f"collect {payee} --abandon")

    def files(self):
        return {path.name: path.read_bytes() for path in self.tmp.iterdir()
                if path.is_file()}

    def restore(self, files):
        for name in self.files().keys() - files.keys():
            (self.tmp / name).unlink()
        for name, data in files.items():
            (self.tmp / name).write_bytes(data)

    def copy(self, source, name):
        (self.tmp / name).write_bytes((self.tmp / source).read_bytes())
