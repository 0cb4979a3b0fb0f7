"""All text files are decoded in one place, which a scenario exercises here."""

from support.cli import CommandTest


class Unicode(CommandTest):
    def replay(self, data, status):
        (self.tmp / "s").write_bytes(data)
        return self.json("replay", "s", status=status)

    def test_each_spelling_gives_the_same_name(self):
        for data in (
                "\ufeffpurse zoé😀 1".encode("utf-16-be"),
                "\ufeffpurse zoe\u0301😀 1".encode("utf-16-le"),
                "purse z\u00ado\u200be\u200d\u0301😀 1".encode(),
                "#\rpurse\u3000zoé😀\v1\f\r\n".encode()):
            self.assertEqual(list(self.replay(data, 0)["purses"]), ["zoé😀"])

    def test_what_is_not_text_is_refused_at_its_line(self):
        for data, message in (
                (b"#\r\n#\r#\n\xc3", "s:4: this is not UTF-8"),
                (b"\n\xed\xa0\x80", "s:2: this is not UTF-8"),
                (b"\xc0\xaf", "s:1: this is not UTF-8"),
                (b"\n\n\0", "s:3: there is a control character"),
                ("\u0085".encode(), "s:1: there is a control character"),
                (("\n#a" + "\u0301" * 31).encode(), "s:2: a letter has more"),
                (b"\xff\xfea\0b", "s: this is broken UTF-16"),
                (b"\xff\xfe\0\xd8a\0", "s: this is broken UTF-16")):
            self.assertIn(message, self.replay(data, 2)["error"]["message"])
