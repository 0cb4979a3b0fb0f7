/* The micro:bit's nRF51822. The last 8 KiB of its flash hold a card file. */
MEMORY {
  flash (rx) : ORIGIN = 0, LENGTH = 248K
  ram (rw) : ORIGIN = 0x20000000, LENGTH = 16K
}
card_file = ORIGIN(flash) + LENGTH(flash);

/* The peripherals that nrf51.hpp declares. */
clocks = 0x40000000;
uart = 0x40002000;
timer = 0x40008000;
nvmc = 0x4001E000;
gpio = 0x50000000;
nvic = 0xE000E000;

ENTRY(reset)
EXTERN(halt)
SECTIONS {
  .text : {
    /* The vectors: the stack, reset, NMI and hard fault. An odd address means
     * Thumb code. No interrupt is ever taken, so the table ends there. */
    LONG(ORIGIN(ram) + LENGTH(ram))
    LONG(reset | 1)
    LONG(halt | 1)
    LONG(halt | 1)
    *(.text*) *(.rodata*)
  } > flash
  .globals : { *(.data*) *(.bss*) *(COMMON) *(.init_array*) } > ram
  /DISCARD/ : { *(.ARM.exidx*) }
}
/* Nothing sets up RAM. */
ASSERT(SIZEOF(.globals) == 0, "there is a global variable")
