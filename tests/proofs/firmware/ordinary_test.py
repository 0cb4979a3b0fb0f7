"""What ordinary firmware does around the purse is proved, or is refuted."""

import subprocess

from support.firmware import FirmwareTest, build
from support.firmware_edits import around

M3 = ("--cpu", "m3")
SCRIPT = """MEMORY { flash : ORIGIN = 0x10000000, LENGTH = 256K
                    ram : ORIGIN = 0x20000000, LENGTH = 32K }
SECTIONS { .text : { *(.text*) *(.rodata*) } > flash
           .data : { *(.data*) } > ram AT > flash
           /DISCARD/ : { *(.ARM.exidx*) } }"""
IN_RAM = """
    [[gnu::noipa, gnu::section(".data.function")]]
    size_t in_ram(PARAMETERS) { return INNER; }
    volatile uint32_t idle = 1;"""
SAVES = "storage_.write(0, slot.data) && storage_.write(1, slot.data)"


def critical(register, enter, leave="true"):
    return around(f"""
        uint32_t mask;
        asm volatile("mrs %0, {register}; {enter}; dsb; isb"
                     : "=&l"(mask) : "l"(0x40) : "memory");
        const size_t answered = INNER;
        if ({leave}) asm volatile("dmb; msr {register}, %0" : : "l"(mask));
        return answered;""")


def reading(instruction):
    """The card reads the command's first bytes, wherever they are."""
    return around(f"""
        if (size >= 8)
          asm volatile("{instruction}" : : "l"(command) : "r2", "r3");
        return INNER;""")


class Ordinary(FirmwareTest):
    def test_a_critical_section(self):
        self.proved("abort", *critical("primask", "cpsid i"))
        self.proved("abort", *critical("basepri", "msr basepri_max, %1"),
                    flags=M3)

    def test_a_critical_section_that_one_path_leaves_open(self):
        call = self.refuted("abort/memory", *critical(
            "basepri", "msr basepri, %1", "size != 5"), flags=M3)
        self.assertIn("interrupts still held off", call["text"])

    def test_a_priority_that_is_restored_only_if_it_was_0(self):
        self.assertIn("interrupts still held off", self.undecided(
            "abort/memory", *critical("basepri", "msr basepri, %1",
                                      "mask == 0"), flags=M3))

    def test_a_read_that_is_tried_twice(self):
        read = "!storage_.read(index, slot.data)"
        self.proved("power-up", ("store.cpp", read, f"{read} && {read}"))

    def test_an_atomic_count_and_the_registers_of_the_fpu(self):
        counts = """
            static uint32_t commands;
            __atomic_fetch_add(&commands, 1, __ATOMIC_SEQ_CST);
            asm volatile("vmov s16, %0" : : "r"(size) CLOBBERS);
            return INNER;"""
        flags = ("--cpu", "m33", "--fpu")
        self.proved("abort", *around(counts, '#define CLOBBERS : "s16"'),
                    flags=flags)
        call = self.refuted("abort/memory", *around(counts, "#define CLOBBERS"),
                            flags=flags)
        self.assertIn("caller's registers", call["text"])

    def test_a_function_in_ram_beside_a_global(self):
        (self.tmp / "card.ld").write_text(SCRIPT)
        flags = ("--script", self.tmp / "card.ld")
        calls = """idle = 0;
                   size = in_ram(card, command, size, response);
                   idle = 1; %s
                   return size;"""
        self.proved("abort", *around(calls % "", IN_RAM), flags=flags)
        patches = """if (size == 2) *reinterpret_cast<volatile uint16_t*>(
                       reinterpret_cast<uintptr_t>(in_ram) - 1) = 0x4770;"""
        self.assertIn("may have been changed", self.undecided(
            "abort/memory", *around(calls % patches, IN_RAM), flags=flags))

    def test_slot_1_may_be_written_first(self):
        swapped = "storage_.write(1, slot.data) && storage_.write(0, slot.data)"
        self.proved("abort", ("store.cpp", SAVES, swapped))
        # Here both slots can be torn.
        self.refuted("abort/commit", ("store.cpp", SAVES,
                                      swapped.replace("&&", "&")))

    def test_an_access_may_be_unaligned_only_where_the_chip_allows(self):
        self.proved("increase", *reading("ldr r2, [%0]"), flags=M3)
        for instruction, flags in (("ldr r2, [%0]", ()),
                                   ("ldrd r2, r3, [%0]", M3)):
            call = self.refuted("increase/memory", *reading(instruction),
                                flags=flags)
            self.assertIn("not aligned", call["text"])

    def test_a_panic(self):
        for panic, words in (("__builtin_trap();", "faults"),
                             ('for (;;) asm("");', "for ever")):
            call = self.refuted("abort/memory", *around(
                f"if (size == 5 && command[4] == 7) {panic} return INNER;"))
            self.assertIn(words, call["text"])

    def test_the_files_attributes_give_the_architecture(self):
        elf = build(self.tmp, flags=M3)
        subprocess.run(["arm-none-eabi-objcopy", "-R", ".ARM.attributes", elf],
                       check=True)
        self.assertIn("is not in ARMv6-M", self.mondex(
            "prove", "--firmware", elf, "--only", "/init/", status=3))
