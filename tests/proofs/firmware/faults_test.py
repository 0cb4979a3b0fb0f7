"""No fault that is planted in the card's source passes `prove --firmware`."""

import hashlib
import hmac

from support.firmware import FirmwareTest

DISPATCH = "  if (command.cla != kCla) return Sw::wrong_class;\n"
EXECUTE = "  const Ins ins{command.ins};\n"
KEY = bytes(range(32))


def before(line, added):
    return "card.cpp", line, added + "\n" + line


def has_right_tag(sealed):
    tag = hmac.digest(KEY, sealed[:-16], hashlib.sha256)[:16]
    return sealed[-16:] == tag


class Faults(FirmwareTest):
    def test_the_parser_takes_bytes_after_le(self):
        call = self.refuted("other/behaviour", (
            "wire.hpp", "return rest.size() <= 1;", "return rest.size() <= 2;"))
        self.assertEqual(call["expected"], "6700")
        self.assertNotEqual(call["actual"], "6700")

    def test_the_comparison_of_tags_skips_a_byte(self):
        call = self.refuted("val/authenticity", (
            "wire.cpp", "same_bytes(expected, sealed.last(sizeof(Tag)))",
            "same_bytes(Bytes(expected).last(sealed.size() == 50 ? 15 : 16),"
            " sealed.last(sealed.size() == 50 ? 15 : 16))"))
        self.assertEqual(call["expected"], "6982")
        self.assertTrue(call["actual"].endswith("9000"))
        self.assertFalse(has_right_tag(call["data"][:50]))
        self.assertTrue(has_right_tag(bytes.fromhex(call["slots"][0])))

    def test_an_old_permit_works_again(self):
        call = self.refuted("increase/behaviour", (
            "card.cpp", "body.u32() == state_", "body.u32() <= state_"))
        self.assertEqual(call["expected"], "9D20")
        self.assertTrue(has_right_tag(call["data"][:34]))

    def test_the_code_ignores_a_field_when_it_sorts(self):
        call = self.refuted("clear/behaviour", (
            "wire.cpp", "return a.payee_seq < b.payee_seq;", "return false;"))
        self.assertEqual({call["expected"], call["actual"]}, {"9000", "9D0C"})

    def test_the_reply_leaves_before_the_second_write(self):
        call = self.refuted("abort/commit", (
            "store.cpp", " && storage_.write(1, slot.data);",
            " && (state.generation == 1 ? storage_.write(1, slot.data) : true);"
        ))
        self.assertEqual(call["actual"], "9000")
        self.assertNotIn("writes slot 1", call["text"])

    def test_the_reply_leaves_though_a_write_failed(self):
        call = self.refuted("abort/commit", (
            "card.cpp", "if (saved != Sw::ok) {",
            "if (saved == Sw::damaged) {"))
        self.assertRegex(call["text"], r"writes slot \d, which fails")

    def test_recovery_takes_the_older_slot(self):
        call = self.refuted("power-up/recovery", (
            "store.cpp", "first_generation > second_generation",
            "first_generation < second_generation"))
        self.assertNotEqual(*call["slots"])

    def test_a_card_that_cannot_be_read_is_issued_again(self):
        self.refuted("issue/issue", (
            "card.cpp", "if (found != Sw::damaged)",
            "if (found != Sw::damaged && found != Sw::read_failed)"))

    def test_a_hidden_instruction(self):
        call = self.refuted("other/behaviour", before(DISPATCH, """
            if (command.cla == 0xD7 && command.ins == 0x3C && ready_ &&
                command.data.size() == 9 && command.data[8] == 0x5A) {
              state_.purse.balance = state_.purse.limits.max_balance;
              return store_.save(state_);
            }"""))
        self.assertRegex(call["command"], "^D73C....09.{16}5A")

    def test_a_write_out_of_bounds(self):
        call = self.refuted("enquire/memory", (
            "mondex.cpp", "  return reply.size;",
            "  response[reply.size + 1] = 0;\n  return reply.size;"))
        self.assertIn("writes 1 byte at response+80", call["text"])

    def test_a_count_in_a_global(self):
        text = self.undecided("req/hidden-state", before(EXECUTE, """
            static unsigned aborts;
            if (command.ins == 0x2A) ++aborts;
            if (command.ins == 0x24 && aborts == 1000) return Sw::ok;"""))
        self.assertRegex(text, r"aborts\+\d\), which abort changes")

    def test_a_purse_kept_in_ram_after_a_failed_write(self):
        text = self.undecided("abort/hidden-state", (
            "card.cpp", "      ready_ = false;\n", ""))
        self.assertRegex(text, r"the byte of RAM at card\+\d+")

    def test_ram_that_start_up_code_leaves_unset(self):
        self.refuted("abort/behaviour", before(EXECUTE, """
            [[gnu::section(".noinit")]] static volatile bool busy;
            if (busy && ready_) return Sw::bad_field;"""))

    def test_a_call_of_the_host_with_a_misaligned_stack(self):
        call = self.refuted("power-up/memory", (
            "mondex.cpp",
            "return host_.read(host_.context, slot, bytes.data()) == 0;", """
            asm volatile("sub sp, #4");
            const int failed = host_.read(host_.context, slot, bytes.data());
            asm volatile("add sp, #4");
            return failed == 0;"""))
        self.assertIn("not aligned to 8", call["text"])

    def test_what_cannot_be_followed_is_no_pass(self):
        text = self.undecided("abort/memory", before(EXECUTE, """
            if (command.le == 7) asm volatile("svc 1");"""))
        self.assertIn("`svc #1`", text)
        text = self.undecided("abort/memory", before(EXECUTE, """
            while (command.le == 7) asm volatile("nop");"""))
        self.assertIn("has not returned", text)
