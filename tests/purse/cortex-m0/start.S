@ The vector table, and the two things that C++ cannot say.
    .syntax unified
    .thumb

    .section .vectors, "a"
    .word stack_top, reset, fault, fault

    .text
    .global reset, semihost, stack_pointer

    .thumb_func
reset:
    bl firmware
    .thumb_func
fault:
    movs r0, #0x18      @ SYS_EXIT, with a reason that is not success
    movs r1, #0
    .thumb_func
semihost:
    bkpt 0xAB
    bx lr

    .thumb_func
stack_pointer:
    mov r0, sp
    bx lr
