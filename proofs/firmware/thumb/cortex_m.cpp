#include "proofs/firmware/thumb/cortex_m.hpp"

#include <capstone/capstone.h>
#include <fmt/format.h>
#include <unicorn/unicorn.h>

#include <bit>

#include "proofs/firmware/thumb/decoder.hpp"
#include "proofs/firmware/thumb/semantics.hpp"

namespace mondex::firmware::thumb {
namespace {

using enum Mnemonic;

std::string architecture_of(Features features) {
  const auto has = [&](Features each) { return (features & each) != 0; };
  if (has(kV8)) return has(kMain) ? "ARMv8-M Mainline" : "ARMv8-M Baseline";
  if (!has(kMain)) return "ARMv6-M";
  return has(kDsp) ? "ARMv7E-M" : "ARMv7-M";
}

/// This is Arm's procedure call standard, AAPCS.
Convention convention_of(Features features) {
  Convention made{.widths = std::vector<unsigned>(kS0),
                  .arguments = {0, 1, 2, 3},
                  .link = kLr,
                  .holds_more_off = holds_more_off,
                  .code_mark = 1,
                  .stack_alignment = 8,
                  .largest_push = 128};
  if ((features & kFpu) != 0) made.widths.resize(kS0 + 32);
  for (unsigned i = 0; i < made.widths.size(); ++i) {
    made.general[i] = i < kSp || i == kLr || i >= kS0;
    made.kept[i] = (i >= 4 && i <= 11) || i >= kS0 + 16;
    if (made.general[i]) made.widths[i] = 32;
  }
  const std::vector<std::tuple<Register, unsigned, Features>> others = {
      {kNegativeIf, 32, 0},
      {kZeroIf, 32, 0},
      {kCarry, 1, 0},
      {kOverflow, 1, 0},
      {kPrimask, 1, 0},
      {kSaturated, 1, kMain},
      {kGe, 4, kDsp},
      {kFaultmask, 1, kMain},
      {kBasepri, 8, kMain},
      {kPriorityBits, 5, kMain},
      {kExclusiveAddress, 32, kBaseline},
      {kExclusiveSize, 3, kBaseline}};
  for (const auto& [index, width, needs] : others)
    made.widths[index] = (needs & ~features) == 0 ? width : 0;
  for (const Register each : {kPrimask, kFaultmask, kBasepri})
    made.masks[each] = made.widths[each] != 0;
  made.kept[kPriorityBits] = made.widths[kPriorityBits] != 0;
  return made;
}

/// Unicorn has no Cortex-M23, so an M33 stands in for it.
int model_of(Features features) {
  if ((features & kV8) != 0) return UC_CPU_ARM_CORTEX_M33;
  if ((features & kDsp) != 0) return UC_CPU_ARM_CORTEX_M4;
  return (features & kMain) != 0 ? UC_CPU_ARM_CORTEX_M3 : UC_CPU_ARM_CORTEX_M0;
}

Emulation emulation_of(Features features) {
  std::vector<int> ids(kS0);
  for (Register i = 0; i < kSp; ++i) ids[i] = UC_ARM_REG_R0 + i;
  for (int i = 0; i < 32; ++i) ids.push_back(UC_ARM_REG_S0 + i);
  ids[kLr] = UC_ARM_REG_LR;
  ids[kPrimask] = UC_ARM_REG_PRIMASK;
  ids[kBasepri] = UC_ARM_REG_BASEPRI;
  ids[kFaultmask] = UC_ARM_REG_FAULTMASK;
  return {UC_ARCH_ARM,   UC_MODE_THUMB, model_of(features),
          UC_ARM_REG_PC, UC_ARM_REG_SP, ids};
}

Control control_of(const Operation& op) {
  switch (op.mnemonic) {
    case b:
      return op.condition == Condition::always ? Control::branches
                                               : Control::may_branch;
    case cbz:
    case cbnz:
    case it: return Control::may_branch;
    case bl:
    case blx: return Control::calls;
    case udf: return Control::jumps;
    default: break;
  }
  if (!op.writes_pc()) return Control::goes_on;
  const bool returns = op.m == kLr || (op.n == kSp && op.wback);
  return returns && op.mnemonic != table_branch ? Control::returns
                                                : Control::jumps;
}

/// The size of an IT and the instructions that it makes conditional.
Address size_of_block(const Operation& op, Processor::Code code) {
  Address size = op.size;
  for (int left = 4 - std::countr_zero(op.imm); left > 0; --left)
    size += size + 1 < code.size() ? size_of_instruction(code[size + 1]) : 0;
  return size;
}

void note_registers(const Operation& op, Instruction& made) {
  const auto note = [](RegisterSet& set, Register which) {
    if (which != kNoRegister && which != kSp && which != kPc) set.set(which);
  };
  for (const Register each : {op.n, op.m, op.a}) note(made.reads, each);
  if (op.a != kNoRegister) note(made.reads, op.d_hi);
  for (const Register each : {op.d, op.d_hi}) note(made.writes, each);
  const bool fills_list = op.mnemonic == load || op.mnemonic == from_fpu;
  Register other = op.fpu;
  for (const Register each : op.list) {
    note(fills_list ? made.writes : made.reads, each);
    if (op.fpu != kNoRegister)
      note(fills_list ? made.reads : made.writes, other++);
  }
}

/// A compiler spills a register to a fixed offset from the stack pointer.
void note_stack(const Operation& op, Instruction& made) {
  if (op.n != kSp || op.list.empty()) return;
  const bool loads = op.mnemonic == load;
  if (op.wback) (loads ? made.pops : made.pushes) = true;
  if (op.wback || op.m != kNoRegister || op.bytes != 4 || !op.add) return;
  StackWords words(ones(static_cast<unsigned>(op.list.size())));
  (loads ? made.reloads : made.spills) = words << (op.index ? op.imm / 4 : 0);
}

std::optional<Instruction> instruction_in(Processor::Code code, Address address,
                                          Features features) {
  const std::optional<Operation> op = decode(code, features);
  if (!op) return std::nullopt;
  Instruction made{
      .run = [op = *op](Registers& registers,
                        Bus& bus) { return execute(op, registers, bus); },
      .size = op->size,
      .control = control_of(*op),
      .target = address +
                (op->mnemonic == it ? size_of_block(*op, code) : 4 + op->imm),
      .alignment = op->alignment};
  note_registers(*op, made);
  note_stack(*op, made);
  return made;
}

std::string disassembled(Processor::Code code, Address address) {
  csh capstone = 0;
  // The modes are bits, and their enumeration has room for any mixture.
  const auto mode = static_cast<cs_mode>(CS_MODE_THUMB | CS_MODE_MCLASS);
  cs_open(CS_ARCH_ARM, mode, &capstone);
  cs_insn* found = nullptr;
  std::string text = "not an instruction";
  if (cs_disasm(capstone, code.data(), code.size(), address, 1, &found) == 1) {
    text = fmt::format("{}{}{}", found->mnemonic,
                       found->op_str[0] == 0 ? "" : " ", found->op_str);
    cs_free(found, 1);
  }
  cs_close(&capstone);
  return text;
}

}  // namespace

Processor cortex_m(Features features) {
  return {architecture_of(features), convention_of(features),
          emulation_of(features),
          [features](Processor::Code code, Address address) {
            return instruction_in(code, address, features);
          },
          disassembled};
}

}  // namespace mondex::firmware::thumb
