"""A card's own commands may answer anything, but must leave the purse alone."""

from support.firmware import FirmwareTest, build
from support.firmware_edits import around

HELPERS = """
    static uint32_t commands;
    static uint8_t kept[16];
    static size_t answer(uint8_t* response, size_t size) {
      response[size] = 0x90;
      response[size + 1] = 0;
      return size + 2;
    }"""
TAG = "uint8_t tag[16]; host.mac(host.context, command + 5, 34, tag);"


def get_data(body, otherwise="return INNER;"):
    return around(f"""
        (void)kept, ++commands;
        if (size >= 4 && command[0] == 0x80 && command[1] == 0xCA) {{ {body} }}
        {otherwise}""", HELPERS)


class OwnCommands(FirmwareTest):
    options = ("--allow", "80CA")

    def test_a_count_and_an_fci_hold_once_they_are_declared(self):
        elf = build(self.tmp, *get_data("""
            for (int i = 0; i < 4; ++i)
              response[i] = uint8_t(commands >> 8 * i);
            return answer(response, 4);""", """
            const bool selects = size > 1 && command[1] == 0xA4;
            const size_t answered = INNER;
            if (!selects || response[0] != 0x90) return answered;
            response[0] = 0x6F;
            response[1] = 0;
            return answer(response, 2);"""))
        command = ("prove", "--firmware", elf, "--only", "/other/")
        self.assertIn("  command  00A404", self.mondex(
            *command, *self.options, status=1))
        report = self.json(*command, "--allow", "80ca", "--allow", "00 A4")
        self.assertEqual(report["allowed"], ["00A4", "80CA"])
        self.assertIn("any answer allowed to 00A4 and 80CA", report["summary"])

    def test_one_that_aborts_the_payment(self):
        call = self.refuted("80CA/behaviour", *get_data("""
            static const uint8_t abort[] = {0x80, 0x2A, 0, 0};
            return inner(card, abort, 4, response);"""))
        self.assertIn("saves a purse in a command of its own", call["text"])

    def test_one_that_gives_a_bit_of_a_tag(self):
        call = self.refuted("80CA/authenticity", *get_data(f"""
            if (size != 39) return answer(response, 0);
            {TAG}
            response[0] = 0;
            if (tag[7] & 4) return answer(response, 1);
            return answer(response, 0);"""))
        self.assertIn("depends on a tag", call["text"])

    def test_one_that_gives_the_tag_of_a_slot(self):
        self.refuted("80CA/authenticity", *get_data("""
            uint8_t slot[357];
            response[0] = host.read(host.context, 1, slot) ? 0 : slot[356];
            return answer(response, 1);"""))

    def test_one_that_gives_what_is_left_in_the_buffer(self):
        one_buffer = "return answer(response, command == response ? 40 : 0);"
        call = self.refuted("80CA/authenticity", *get_data(one_buffer))
        self.assertIn("memory that it has not set", call["text"])

    def test_one_that_gives_a_tag_that_another_command_has_kept(self):
        text = self.undecided("increase/authenticity", *get_data("""
            response[0] = kept[0];
            return answer(response, 1);""", f"""
            if (size == 39) {{ {TAG} kept[0] = tag[0]; }}
            return INNER;"""))
        self.assertRegex(text, r"kept\+0\), which 80CA gives out")

    def test_one_that_gives_what_another_has_copied_from_the_buffer(self):
        self.undecided("abort/authenticity", *get_data("""
            response[0] = kept[0];
            return answer(response, 1);""", """
            if (size == 4 && command == response) kept[0] = response[40];
            return INNER;"""))

    def test_one_that_keeps_a_bit_of_a_tag_in_whether_it_is_powered_up(self):
        text = self.undecided("80CA/authenticity", *get_data(f"""
            if (size != 39) return answer(response, 0);
            {TAG}
            if (tag[0] & 1) new (card) Embedded(host);
            return answer(response, 0);"""))
        self.assertIn("stays powered up", text)

    def test_one_that_gives_the_generation(self):
        self.undecided("80CA/authenticity", *get_data("""
            uint8_t slot[357];
            if (mondex_card_power_up(card) != 0x9000 ||
                host.read(host.context, 1, slot)) return answer(response, 0);
            response[0] = slot[9];
            return answer(response, 1);"""))

    def test_a_count_of_refusals(self):
        self.proved("ack", *get_data("""
            response[0] = kept[0];
            return answer(response, 1);""", """
            const size_t answered = INNER;
            if (response[answered - 2] != 0x90) ++kept[0];
            return answered;"""))

    def test_what_cannot_be_allowed(self):
        for flags, error in ((["--allow", "8024"], "the purse's req"),
                             (["--allow", "80C"], "such as 80CA"),
                             (["--allow", "+0CA"], "such as 80CA")):
            self.assertIn(error, self.mondex(
                "prove", "--firmware", "card.elf", *flags, status=2))
        self.assertIn("--firmware",
                      self.mondex("prove", *self.options, status=2))
