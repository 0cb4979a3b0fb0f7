// To be read beside chapters A5 and A7 of the ARMv7-M Architecture Reference
// Manual. What the manual calls UNPREDICTABLE is left out, here or in
// decoder.cpp.
#include "proofs/firmware/thumb/encodings.hpp"

namespace mondex::firmware::thumb {
namespace {

using enum Mnemonic;
using Table = std::vector<Encoding>;

constexpr SetsFlags kAlways = SetsFlags::always;
constexpr Alignment kAny = Alignment::any;

/// Most 16-bit operations set the flags unless they are in an IT block.
Operation narrow(Mnemonic mnemonic, Shift kind = Shift::lsl) {
  return {
      .mnemonic = mnemonic, .shift = kind, .sets_flags = SetsFlags::outside_it};
}

Operation test(Mnemonic mnemonic) {
  return {.mnemonic = mnemonic, .sets_flags = kAlways};
}

Operation sized(Mnemonic mnemonic, std::uint8_t bytes, bool is_signed = false) {
  return {.mnemonic = mnemonic, .bytes = bytes, .is_signed = is_signed};
}

Operation on(Register base, Operation operation) {
  operation.n = base;
  return operation;
}

/// An access of one register, which need not be aligned on a chip with kMain.
Operation single(Mnemonic mnemonic, std::uint8_t bytes = 4,
                 bool is_signed = false) {
  Operation operation = sized(mnemonic, bytes, is_signed);
  operation.alignment = kAny;
  return operation;
}

Operation with(Register listed, Operation operation) {
  operation.list = {listed};
  return operation;
}

Operation increment_after(Mnemonic mnemonic, bool wback = false) {
  return {.mnemonic = mnemonic, .index = false, .wback = wback};
}

Operation decrement_before(Mnemonic mnemonic, bool wback = false) {
  return {.mnemonic = mnemonic, .add = false, .wback = wback};
}

Operation exclusive(Mnemonic mnemonic) {
  return {.mnemonic = mnemonic, .exclusive = true};
}

Operation unconditional(Operation operation) {
  operation.only_outside_it = true;
  return operation;
}

Operation signed_(Mnemonic mnemonic) { return sized(mnemonic, 4, true); }

// clang-format off
Table of_armv6m_data() { return {
  {"0001100 mmm nnn ddd", narrow(add)},
  {"0001101 mmm nnn ddd", narrow(sub)},
  {"0001110 iii nnn ddd", narrow(add)},
  {"0001111 iii nnn ddd", narrow(sub)},
  {"000 00 00000 mmm ddd", unconditional(test(mov))},
  {"000 yy sssss mmm ddd", narrow(mov)},
  {"00100 ddd iiiiiiii", narrow(mov)},
  {"00101 nnn iiiiiiii", test(sub)},
  {"00110 xxx iiiiiiii", narrow(add)},
  {"00111 xxx iiiiiiii", narrow(sub)},
  {"010000 0000 mmm xxx", narrow(and_)},
  {"010000 0001 mmm xxx", narrow(eor)},
  {"010000 0010 mmm xxx", narrow(shift, Shift::lsl)},
  {"010000 0011 mmm xxx", narrow(shift, Shift::lsr)},
  {"010000 0100 mmm xxx", narrow(shift, Shift::asr)},
  {"010000 0101 mmm xxx", narrow(adc)},
  {"010000 0110 mmm xxx", narrow(sbc)},
  {"010000 0111 mmm xxx", narrow(shift, Shift::ror)},
  {"010000 1000 mmm nnn", test(and_)},
  {"010000 1001 nnn ddd", narrow(rsb)},
  {"010000 1010 mmm nnn", test(sub)},
  {"010000 1011 mmm nnn", test(add)},
  {"010000 1100 mmm xxx", narrow(orr)},
  {"010000 1101 mmm xxx", narrow(mla)},
  {"010000 1110 mmm xxx", narrow(bic)},
  {"010000 1111 mmm ddd", narrow(mvn)},
  {"01000100 X MMMM XXX", {add}},
  {"01000100 1 MMMM 111", {.mnemonic = add, .d = kPc, .n = kPc}},
  {"01000100 X 1111 XXX", {.mnemonic = add, .m = kPc}},
  {"01000101 00 --- ---", {undefined}},
  {"01000101 N MMMM NNN", test(sub)},
  {"01000110 D MMMM DDD", {mov}},
  {"01000110 1 MMMM 111", {mov, kPc}},
  {"01000110 D 1111 DDD", {.mnemonic = mov, .m = kPc}},
}; }

Table of_armv6m_memory_and_control() { return {
  {"01000111 0 MMMM 000", {bx}},
  {"01000111 1 MMMM 000", {blx}},
  {"01001 ttt iiiiiiii", on(kPc, {load}), 4},
  {"0101 000 mmm nnn ttt", single(store)},
  {"0101 001 mmm nnn ttt", single(store, 2)},
  {"0101 010 mmm nnn ttt", single(store, 1)},
  {"0101 011 mmm nnn ttt", single(load, 1, true)},
  {"0101 100 mmm nnn ttt", single(load)},
  {"0101 101 mmm nnn ttt", single(load, 2)},
  {"0101 110 mmm nnn ttt", single(load, 1)},
  {"0101 111 mmm nnn ttt", single(load, 2, true)},
  {"01100 iiiii nnn ttt", single(store), 4},
  {"01101 iiiii nnn ttt", single(load), 4},
  {"01110 iiiii nnn ttt", single(store, 1)},
  {"01111 iiiii nnn ttt", single(load, 1)},
  {"10000 iiiii nnn ttt", single(store, 2), 2},
  {"10001 iiiii nnn ttt", single(load, 2), 2},
  {"10010 ttt iiiiiiii", on(kSp, {store}), 4},
  {"10011 ttt iiiiiiii", on(kSp, {load}), 4},
  {"10100 ddd iiiiiiii", on(kPc, {add}), 4},
  {"10101 ddd iiiiiiii", on(kSp, {add}), 4},
  {"10110000 0 iiiiiii", {add, kSp, kSp}, 4},
  {"10110000 1 iiiiiii", {sub, kSp, kSp}, 4},
  {"10110010 K 0 mmm ddd", sized(extend, 2)},
  {"10110010 K 1 mmm ddd", sized(extend, 1)},
  {"1011010 0 llllllll", on(kSp, decrement_before(store, true))},
  {"1011010 1 llllllll", with(kLr, on(kSp, decrement_before(store, true)))},
  {"1011110 0 llllllll", on(kSp, increment_after(load, true))},
  {"1011110 1 llllllll", with(kPc, on(kSp, increment_after(load, true)))},
  {"10110110 011 i 00ii", unconditional({cps})},
  {"10111010 00 mmm ddd", {rev}},
  {"10111010 01 mmm ddd", {rev16}},
  {"10111010 11 mmm ddd", {revsh}},
  {"10111111 0000 0000", {nop}},
  {"10111111 0100 0000", {nop}},  // sev
  {"11000 nnn llllllll", increment_after(store, true)},
  {"11001 nnn llllllll", increment_after(load, true)},
  {"1101 1110 --------", {udf}},
  {"1101 1111 --------", {undefined}},  // svc
  {"1101 cccc oooooooo", unconditional({b})},
  {"11100 ooooooooooo", {b}},
  {"11110 o oooooooooo 11 j 1 j ooooooooooo", {bl}},
  {"11110 0111000 nnnn 1000 pp00 iiiiiiii", {msr}},
  {"11110 0111110 1111 1000 dddd iiiiiiii", {mrs}},
  // The barriers order nothing on one core that waits for each access.
  {"11110 0111011 1111 1000 1111 010- ----", {nop}},
  {"11110 0111011 1111 1000 1111 0110 ----", unconditional({nop})},
  {"11110 1111111 ---- 1010 ------------", {udf}},
}; }

Table of_baseline() { return {
  {"1011 00 i 1 iiiii nnn", unconditional({cbz}), 2},
  {"1011 10 i 1 iiiii nnn", unconditional({cbnz}), 2},
  {"11110 o oooooooooo 10 j 1 j ooooooooooo", {b}},
  {"11110 i 100100 kkkk 0 iii dddd iiiiiiii", {mov}},
  {"11110 i 101100 kkkk 0 iii xxxx iiiiiiii", {movt}},
  {"111110111 0K1 nnnn 1111 dddd 1111 mmmm", {division}},
  {"111010000101 NNNN tttt 1111 iiiiiiii", exclusive(load), 4},
  {"111010000100 NNNN tttt dddd iiiiiiii", exclusive(store), 4},
  {"111010001101 NNNN tttt 1111 010z 1111", exclusive(load)},
  {"111010001100 NNNN tttt 1111 010z dddd", exclusive(store)},
  {"11110 0111011 1111 1000 1111 0010 1111", {clrex}},
}; }

Table of_armv8m() { return {
  {"111010001101 NNNN tttt 1111 10zz 1111", {load}},
  {"111010001100 NNNN tttt 1111 10zz 1111", {store}},
  {"111010001101 NNNN tttt 1111 11zz 1111", exclusive(load)},
  {"111010001100 NNNN tttt 1111 11zz dddd", exclusive(store)},
}; }

Table of_data_processing() { return {
  {"11110 e 0 0000 S nnnn 0 eee dddd eeeeeeee", {and_}},
  {"11110 e 0 0000 1 nnnn 0 eee 1111 eeeeeeee", test(and_)},
  {"11110 e 0 0001 S nnnn 0 eee dddd eeeeeeee", {bic}},
  {"11110 e 0 0010 S nnnn 0 eee dddd eeeeeeee", {orr}},
  {"11110 e 0 0010 S 1111 0 eee dddd eeeeeeee", {mov}},
  {"11110 e 0 0011 S nnnn 0 eee dddd eeeeeeee", {orn}},
  {"11110 e 0 0011 S 1111 0 eee dddd eeeeeeee", {mvn}},
  {"11110 e 0 0100 S nnnn 0 eee dddd eeeeeeee", {eor}},
  {"11110 e 0 0100 1 nnnn 0 eee 1111 eeeeeeee", test(eor)},
  {"11110 e 0 1000 S NNNN 0 eee dddd eeeeeeee", {add}},
  {"11110 e 0 1000 S 1101 0 eee 1101 eeeeeeee", {add, kSp, kSp}},
  {"11110 e 0 1000 1 NNNN 0 eee 1111 eeeeeeee", test(add)},
  {"11110 e 0 1010 S nnnn 0 eee dddd eeeeeeee", {adc}},
  {"11110 e 0 1011 S nnnn 0 eee dddd eeeeeeee", {sbc}},
  {"11110 e 0 1101 S NNNN 0 eee dddd eeeeeeee", {sub}},
  {"11110 e 0 1101 S 1101 0 eee 1101 eeeeeeee", {sub, kSp, kSp}},
  {"11110 e 0 1101 1 NNNN 0 eee 1111 eeeeeeee", test(sub)},
  {"11110 e 0 1110 S nnnn 0 eee dddd eeeeeeee", {rsb}},

  {"1110101 0000 S nnnn 0 sss dddd ss yy mmmm", {and_}},
  {"1110101 0000 1 nnnn 0 sss 1111 ss yy mmmm", test(and_)},
  {"1110101 0001 S nnnn 0 sss dddd ss yy mmmm", {bic}},
  {"1110101 0010 S nnnn 0 sss dddd ss yy mmmm", {orr}},
  {"1110101 0010 S 1111 0 sss dddd ss yy mmmm", {mov}},
  {"1110101 0010 0 1111 0 000 dddd 00 00 1101", {.mnemonic = mov, .m = kSp}},
  {"1110101 0010 0 1111 0 000 1101 00 00 mmmm", {mov, kSp}},
  {"1110101 0011 S nnnn 0 sss dddd ss yy mmmm", {orn}},
  {"1110101 0011 S 1111 0 sss dddd ss yy mmmm", {mvn}},
  {"1110101 0100 S nnnn 0 sss dddd ss yy mmmm", {eor}},
  {"1110101 0100 1 nnnn 0 sss 1111 ss yy mmmm", test(eor)},
  {"1110101 1000 S NNNN 0 sss dddd ss yy mmmm", {add}},
  {"1110101 1000 S 1101 0 000 1101 ss 00 mmmm", {add, kSp, kSp}},
  {"1110101 1000 1 NNNN 0 sss 1111 ss yy mmmm", test(add)},
  {"1110101 1010 S nnnn 0 sss dddd ss yy mmmm", {adc}},
  {"1110101 1011 S nnnn 0 sss dddd ss yy mmmm", {sbc}},
  {"1110101 1101 S NNNN 0 sss dddd ss yy mmmm", {sub}},
  {"1110101 1101 S 1101 0 000 1101 ss 00 mmmm", {sub, kSp, kSp}},
  {"1110101 1101 1 NNNN 0 sss 1111 ss yy mmmm", test(sub)},
  {"1110101 1110 S nnnn 0 sss dddd ss yy mmmm", {rsb}},
  {"111110100 yy S nnnn 1111 dddd 0000 mmmm", {shift}},

  {"11110 i 100000 NNNN 0 iii dddd iiiiiiii", {add}},
  {"11110 i 100000 1101 0 iii 1101 iiiiiiii", {add, kSp, kSp}},
  {"11110 i 100000 1111 0 iii dddd iiiiiiii", on(kPc, {add})},
  {"11110 i 101010 NNNN 0 iii dddd iiiiiiii", {sub}},
  {"11110 i 101010 1101 0 iii 1101 iiiiiiii", {sub, kSp, kSp}},
  {"11110 i 101010 1111 0 iii dddd iiiiiiii", on(kPc, {sub})},
  {"11110 0 11 - 010 ---- 0 000 ---- 00 ------", {undefined}},  // ssat16
  {"11110 0 11 K 0Y0 mmmm 0 sss dddd ss 0 wwwww", {sat}},
  {"11110 0 11 K 100 nnnn 0 ppp dddd pp 0 wwwww", {bfx}},
  {"11110 0 110110 mmmm 0 ppp xxxx pp 0 qqqqq", {bfi}},
  {"11110 0 110110 1111 0 ppp xxxx pp 0 qqqqq", {bfi}},  // bfc
  {"111110100 00K 1111 1111 dddd 10 rr mmmm", sized(extend, 2)},
  {"111110100 10K 1111 1111 dddd 10 rr mmmm", sized(extend, 1)},
  // These name their operand twice, and the two must agree.
  {"111110101 001 nnnn 1111 dddd 1000 mmmm", {rev}},
  {"111110101 001 nnnn 1111 dddd 1001 mmmm", {rev16}},
  {"111110101 001 nnnn 1111 dddd 1010 mmmm", {rbit}},
  {"111110101 001 nnnn 1111 dddd 1011 mmmm", {revsh}},
  {"111110101 011 nnnn 1111 dddd 1000 mmmm", {clz}},

  {"111110110 000 nnnn 1111 dddd 0000 mmmm", {mla}},
  {"111110110 000 nnnn aaaa dddd 0000 mmmm", {mla}},
  {"111110110 000 nnnn aaaa dddd 0001 mmmm", {mls}},
  {"111110111 0K0 nnnn dddd hhhh 0000 mmmm", {mlal}},  // smull and umull
  {"111110111 1K0 nnnn AAAA hhhh 0000 mmmm", {mlal}},
}; }

Table of_memory() { return {
  {"1111100 - 0 -- - NNNN ---- 1110 --------", {undefined}},  // ldrt and strt
  {"1111100 - 0 -- - NNNN ---- 10-0 --------", {undefined}},
  {"1111100 0 1 zz 0 NNNN TTTT iiiiiiiiiiii", single(store)},
  {"1111100 0 0 zz 0 NNNN TTTT 1PUW iiiiiiii", single(store)},
  {"1111100 0 0 zz 0 NNNN TTTT 000000 ss mmmm", single(store)},
  {"1111100 G 1 zz 1 NNNN TTTT iiiiiiiiiiii", single(load)},
  {"1111100 G 0 zz 1 NNNN TTTT 1PUW iiiiiiii", single(load)},
  {"1111100 G 0 zz 1 NNNN TTTT 000000 ss mmmm", single(load)},
  {"1111100 G U zz 1 1111 TTTT iiiiiiiiiiii", on(kPc, single(load))},
  {"1111100 0 1 10 1 NNNN 1111 iiiiiiiiiiii", with(kPc, {load})},
  {"1111100 0 0 10 1 NNNN 1111 1PUW iiiiiiii", with(kPc, {load})},
  {"1111100 0 0 10 1 NNNN 1111 000000 ss mmmm", with(kPc, {load})},
  {"1111100 0 U 10 1 1111 1111 iiiiiiiiiiii", on(kPc, with(kPc, {load}))},
  {"1111100 - 1 00 1 ---- 1111 ------------", {nop}},  // pld and pli
  {"1111100 - 0 00 1 ---- 1111 1100 --------", {nop}},
  {"1111100 - 0 00 1 ---- 1111 000000 -- mmmm", {nop}},
  {"11101001 U 1W0 NNNN tttt uuuu iiiiiiii", {store}, 4},
  {"11101001 U 1W1 NNNN tttt uuuu iiiiiiii", {load}, 4},
  {"11101000 U 110 NNNN tttt uuuu iiiiiiii", increment_after(store, true), 4},
  {"11101000 U 111 NNNN tttt uuuu iiiiiiii", increment_after(load, true), 4},
  {"11101001 U 101 1111 tttt uuuu iiiiiiii", on(kPc, {load}), 4},
  {"1110100 010 W 0 NNNN llllllllllllllll", increment_after(store)},
  {"1110100 010 W 1 NNNN llllllllllllllll", increment_after(load)},
  {"1110100 100 W 0 NNNN llllllllllllllll", decrement_before(store)},
  {"1110100 100 W 1 NNNN llllllllllllllll", decrement_before(load)},
}; }

Table of_control() { return {
  {"10111111 ---- 0000", {undefined}},  // The other hints may wait.
  {"10111111 iiiiiiii", unconditional({it})},
  {"11110 0111010 1111 1000 0000 0000 0000", {nop}},
  {"11110 - 111- ------ 10 - 0 - -----------", {undefined}},
  {"11110 o cccc oooooo 10 j 0 j ooooooooooo", unconditional({b})},
  {"111010001101 nnnn 1111 0000 000z mmmm", single(table_branch)},
  {"111010001101 1111 1111 0000 000z mmmm", on(kPc, single(table_branch))},
}; }

Table of_dsp() { return {
  {"111110100 00K nnnn 1111 dddd 10 rr mmmm", sized(extend, 2)},
  {"111110100 10K nnnn 1111 dddd 10 rr mmmm", sized(extend, 1)},
  {"111110100 01K nnnn 1111 dddd 10 rr mmmm", {extend16}},
  {"111110100 01K 1111 1111 dddd 10 rr mmmm", {extend16}},
  {"1110101 0110 0 nnnn 0 sss dddd ss Y0 mmmm", {pkh}},
  {"111110101 000 nnnn 1111 dddd 100Q mmmm", {qadd}},
  {"111110101 000 nnnn 1111 dddd 101Q mmmm", {qsub}},
  {"111110101 00z nnnn 1111 dddd 0K0Q mmmm", {lanes_add}},
  {"111110101 10z nnnn 1111 dddd 0K0Q mmmm", {lanes_sub}},
  {"111110101 010 nnnn 1111 dddd 1000 mmmm", {sel}},
  {"111110110 001 nnnn 1111 dddd 00HI mmmm", {smlaxy}},
  {"111110110 001 nnnn aaaa dddd 00HI mmmm", {smlaxy}},
  {"111110110 010 nnnn 1111 dddd 000I mmmm", {smlad}},
  {"111110110 010 nnnn aaaa dddd 000I mmmm", {smlad}},
  {"111110110 011 nnnn 1111 dddd 000I mmmm", {smlaw}},
  {"111110110 011 nnnn aaaa dddd 000I mmmm", {smlaw}},
  {"111110110 101 nnnn 1111 dddd 000R mmmm", signed_(smmla)},
  {"111110110 101 nnnn aaaa dddd 000R mmmm", signed_(smmla)},
  {"111110110 110 nnnn aaaa dddd 000R mmmm", signed_(smmls)},
  {"111110111 100 nnnn AAAA hhhh 10HI mmmm", {smlalxy}},
  {"111110111 100 nnnn AAAA hhhh 110I mmmm", {smlald}},
  {"111110111 110 nnnn AAAA hhhh 0110 mmmm", {umaal}},
}; }

/// These only move words. A register of 64 bits is two of 32.
Table of_fpu() { return {
  {"11101110 0000 vvvv tttt 1010 b001 0000", {to_fpu}},
  {"11101110 0001 vvvv tttt 1010 b001 0000", {from_fpu}},
  {"11101110 1b11 0000 vvvv 1010 01g0 ffff", {to_fpu}},
  {"11101100 0100 uuuu tttt 1010 00b1 vvvv", {to_fpu}},
  {"11101100 0101 uuuu tttt 1010 00b1 vvvv", {from_fpu}},
  {"11101100 0100 uuuu tttt 1011 0001 vvvv", {to_fpu}},
  {"11101100 0101 uuuu tttt 1011 0001 vvvv", {from_fpu}},
  {"11101101 Ug00 NNNN ffff 1010 iiiiiiii", {store}, 4},
  {"11101101 Ug01 NNNN ffff 1010 iiiiiiii", {load}, 4},
  {"11101101 Ug01 1111 ffff 1010 iiiiiiii", on(kPc, {load}), 4},
  {"11101101 U000 NNNN ffff 1011 iiiiiiii", sized(store, 8), 4},
  {"11101101 U001 NNNN ffff 1011 iiiiiiii", sized(load, 8), 4},
  {"11101101 U001 1111 ffff 1011 iiiiiiii", on(kPc, sized(load, 8)), 4},
  {"11101100 1gW0 NNNN ffff 1010 LLLLLLLL", increment_after(store)},
  {"11101100 1gW1 NNNN ffff 1010 LLLLLLLL", increment_after(load)},
  {"11101101 0g10 NNNN ffff 1010 LLLLLLLL", decrement_before(store, true)},
  {"11101101 0g11 NNNN ffff 1010 LLLLLLLL", decrement_before(load, true)},
  {"11101100 10W0 NNNN ffff 1011 OOOOOOO0", increment_after(store)},
  {"11101100 10W1 NNNN ffff 1011 OOOOOOO0", increment_after(load)},
  {"11101101 0010 NNNN ffff 1011 OOOOOOO0", decrement_before(store, true)},
  {"11101101 0011 NNNN ffff 1011 OOOOOOO0", decrement_before(load, true)},
}; }
// clang-format on

}  // namespace

const std::vector<Group>& encodings() {
  static const std::vector<Group> kGroups = {
      {0, of_armv6m_data()},
      {0, of_armv6m_memory_and_control()},
      {kBaseline, of_baseline()},
      {kV8, of_armv8m()},
      {kMain, of_data_processing()},
      {kMain, of_memory()},
      {kMain, of_control()},
      {kDsp, of_dsp()},
      {kFpu, of_fpu()}};
  return kGroups;
}

}  // namespace mondex::firmware::thumb
