/* The micro:bit's nRF51. Nothing sets up RAM, so there may be no globals. */
MEMORY {
  flash (rx) : ORIGIN = 0, LENGTH = 256K
  ram (rw) : ORIGIN = 0x20000000, LENGTH = 16K
}
SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > flash
  .globals : { *(.data*) *(.bss*) *(COMMON) *(.init_array*) } > ram
  /DISCARD/ : { *(.ARM.exidx*) }
}
ASSERT(SIZEOF(.globals) == 0, "there is a global variable")
stack_top = ORIGIN(ram) + LENGTH(ram);
