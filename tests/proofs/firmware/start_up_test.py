"""A program is proved as it would be loaded and started."""

import struct

from support.firmware import FirmwareTest, build

SCRIPT = """MEMORY {{ flash : ORIGIN = 0, LENGTH = 256K
                    ram : ORIGIN = 0x20000000, LENGTH = 16K }}
SECTIONS {{
  .text : {{ *(.text*) *(.rodata*) . = ALIGN(4); {table} }} > flash
  .data : AT(0x8000) {{ *(.data*) }} > ram
  .bss : {{ *(.bss*) }} > ram
  {more}
  /DISCARD/ : {{ *(.ARM.exidx*) }}
}}"""
KEPT = "KEEP(*(.init_array))"
TABLES = {"unmarked": KEPT,
          "marked": f"__init_array_start = .; {KEPT} __init_array_end = .;"}
TRANSMIT = "  const mondex::Apdu reply ="
API = "using mondex::Embedded;\n"


def constructor(sets, does_nothing_if):
    return (("mondex.cpp", API, API + f"""
             static volatile int flag, given = 7;
             [[gnu::constructor]] static void start() {{ {sets} }}\n"""),
            ("mondex.cpp", TRANSMIT, f"""
             if ({does_nothing_if}) {{
               response[0] = 0x6F;
               response[1] = 0;
               return 2;
             }}""" + TRANSMIT))


class StartUp(FirmwareTest):
    def script(self, table=KEPT, more=""):
        path = self.tmp / "card.ld"
        path.write_text(SCRIPT.format(table=table, more=more))
        return "--script", path

    def test_a_constructor_that_breaks_the_card(self):
        edits = constructor("flag = 1;", "flag == 1")
        for name, table in [("own section", None), *TABLES.items()]:
            with self.subTest(name):
                call = self.refuted("abort/behaviour", *edits,
                                    flags=self.script(table) if table else ())
                self.assertIn("constructors, init", call["text"])

    def test_a_table_that_only_the_programs_own_start_up_code_knows(self):
        table = f"first = .; {KEPT} LONG(first)"
        self.assertIn("which the function at", self.undecided(
            "abort/hidden-state", *constructor("flag = 1;", "flag == 1"),
            flags=self.script(table)))

    def test_a_section_in_ram_that_nothing_loads(self):
        kept = """[[gnu::section(".retained")]] static volatile int kept = 7;
                  """
        edits = (*constructor("", "kept != 7"), ("mondex.cpp", API, API + kept))
        self.refuted("abort/behaviour", *edits, flags=self.script(
            more=".retained 0x20000800 : AT(0x20000800) { *(.retained) }"))
        copy = ".retained 0x20000800 : AT(0x9000) { *(.retained) }"
        self.refuted("abort/behaviour", *edits, flags=self.script(more=copy))
        self.proved("abort", *edits, flags=self.script(
            more=copy + " from = LOADADDR(.retained);"))

    def test_a_card_that_needs_its_constructor(self):
        edits = constructor("flag = given;", "flag != 7")
        self.proved("abort", *edits)
        self.proved("abort", *edits, flags=self.script())

    def test_a_constructor_that_reads_hardware_may_set_anything(self):
        reads = "flag = *reinterpret_cast<volatile int*>(0x40000000);"
        self.assertIn("flag", self.undecided(
            "abort/hidden-state", *constructor(reads, "flag == 5")))
        self.proved("abort", *constructor(reads, "false"))

    def test_a_file_that_is_loaded_elsewhere_is_refused(self):
        elf = build(self.tmp, *constructor("flag = given;", "false"),
                    flags=self.script())
        for segment, address, error in (
                (0, 0x1000, "belong at 0x0 but are loaded at 0x1000"),
                (1, 0x100, "loads other bytes over its section at 0x0")):
            moved = bytearray(elf.read_bytes())
            # This is where the segment's header has its physical address.
            place = moved[28] + 32 * segment + 12
            struct.pack_into("<I", moved, place, address)
            (self.tmp / "moved").write_bytes(moved)
            self.assertIn(error, self.mondex(
                "prove", "--firmware", "moved", status=2))
