#include <capstone/capstone.h>

#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>

#include "proofs/firmware/thumb/instruction.hpp"

namespace mondex::firmware {
namespace {

using enum Mnemonic;

// The barriers order nothing on one core that waits for each access.
const std::map<unsigned, Mnemonic> kMnemonics = {
    {ARM_INS_MOV, mov},     {ARM_INS_MVN, mvn},     {ARM_INS_ADR, adr},
    {ARM_INS_ADD, add},     {ARM_INS_ADC, adc},     {ARM_INS_SUB, sub},
    {ARM_INS_SBC, sbc},     {ARM_INS_RSB, rsb},     {ARM_INS_MUL, mul},
    {ARM_INS_CMP, cmp},     {ARM_INS_CMN, cmn},     {ARM_INS_AND, and_},
    {ARM_INS_ORR, orr},     {ARM_INS_EOR, eor},     {ARM_INS_BIC, bic},
    {ARM_INS_TST, tst},     {ARM_INS_LSL, lsl},     {ARM_INS_LSR, lsr},
    {ARM_INS_ASR, asr},     {ARM_INS_ROR, ror},     {ARM_INS_UXTB, uxtb},
    {ARM_INS_UXTH, uxth},   {ARM_INS_SXTB, sxtb},   {ARM_INS_SXTH, sxth},
    {ARM_INS_REV, rev},     {ARM_INS_REV16, rev16}, {ARM_INS_REVSH, revsh},
    {ARM_INS_LDR, ldr},     {ARM_INS_LDRB, ldrb},   {ARM_INS_LDRH, ldrh},
    {ARM_INS_LDRSB, ldrsb}, {ARM_INS_LDRSH, ldrsh}, {ARM_INS_STR, str},
    {ARM_INS_STRB, strb},   {ARM_INS_STRH, strh},   {ARM_INS_LDM, ldm},
    {ARM_INS_STM, stm},     {ARM_INS_PUSH, push},   {ARM_INS_POP, pop},
    {ARM_INS_B, b},         {ARM_INS_BL, bl},       {ARM_INS_BX, bx},
    {ARM_INS_BLX, blx},     {ARM_INS_NOP, nop},     {ARM_INS_DMB, nop},
    {ARM_INS_DSB, nop},     {ARM_INS_ISB, nop},
#if CS_API_MAJOR >= 5
    {ARM_INS_MOVS, mov},    {ARM_INS_HINT, nop},
#endif
};

void free_one(cs_insn* decoded) { cs_free(decoded, 1); }

auto disassemble(csh capstone, std::span<const std::uint8_t> bytes,
                 Address address) {
  cs_insn* decoded = nullptr;
  const std::size_t size = std::min<std::size_t>(bytes.size(), 4);
  const bool found =
      cs_disasm(capstone, bytes.data(), size, address, 1, &decoded) == 1;
  return std::unique_ptr<cs_insn, decltype(&free_one)>(
      found ? decoded : nullptr, free_one);
}

Operand register_operand(unsigned id) {
  if (id == ARM_REG_SP) return {true, kSp};
  if (id == ARM_REG_LR) return {true, kLr};
  return {true, id == ARM_REG_PC ? kPc : id - ARM_REG_R0};
}

std::vector<Operand> operands_of(const cs_arm& detail) {
  std::vector<Operand> operands;
  for (const cs_arm_op& each : std::span(detail.operands, detail.op_count)) {
    if (each.type == ARM_OP_REG) {
      operands.push_back(register_operand(static_cast<unsigned>(each.reg)));
    } else if (each.type == ARM_OP_IMM) {
      operands.push_back({false, static_cast<std::uint32_t>(each.imm)});
    } else if (each.type == ARM_OP_MEM) {
      operands.push_back(register_operand(each.mem.base));
      operands.push_back(
          each.mem.index == ARM_REG_INVALID
              ? Operand{false, static_cast<std::uint32_t>(each.mem.disp)}
              : register_operand(each.mem.index));
    }
  }
  return operands;
}

/// Does the instruction write its operand in this place?
bool is_written(Mnemonic mnemonic, std::size_t place) {
  if (mnemonic == pop || mnemonic == ldm) return true;
  constexpr std::array kOnlyRead = {cmp,  cmn, tst, str, strb, strh,
                                    push, b,   bl,  bx,  blx,  nop};
  return place == 0 && std::ranges::count(kOnlyRead, mnemonic) == 0;
}

bool is_read(const Instruction& instruction, std::size_t place) {
  const Mnemonic mnemonic = instruction.mnemonic;
  if (mnemonic == ldm || mnemonic == stm) return place == 0 || mnemonic == stm;
  // With two operands, the first of these is also the first source.
  constexpr std::array kOfTwoSources = {add, adc, sub, sbc, mul, and_, orr,
                                        eor, bic, lsl, lsr, asr, ror};
  return !is_written(mnemonic, place) ||
         (instruction.operands.size() == 2 &&
          std::ranges::count(kOfTwoSources, mnemonic) != 0);
}

void note_registers(Instruction& instruction) {
  for (std::size_t place = 0; place < instruction.operands.size(); ++place) {
    const Operand& operand = instruction.operands[place];
    if (!operand.is_register) continue;
    const auto bit = static_cast<std::uint16_t>(1U << operand.value);
    if (is_read(instruction, place)) instruction.reads |= bit;
    if (is_written(instruction.mnemonic, place)) instruction.writes |= bit;
  }
}

/// Capstone also decodes Thumb-2, and encodings to which the architecture gives
/// no meaning. A processor may do anything with those.
bool is_in_armv6m(const Instruction& instruction, const cs_insn& decoded) {
  const Mnemonic mnemonic = instruction.mnemonic;
  if (instruction.size == 4) {
    constexpr std::array<unsigned, 4> kLong = {ARM_INS_BL, ARM_INS_DMB,
                                               ARM_INS_DSB, ARM_INS_ISB};
    return std::ranges::count(kLong, decoded.id) != 0;
  }
  const unsigned bits = decoded.bytes[1] * 256U + decoded.bytes[0];
  const auto is_pc = [](const Operand& each) {
    return each.is_register && each.value == kPc;
  };
  const auto pcs = std::ranges::count_if(instruction.operands, is_pc);
  switch (mnemonic) {
    case bx:
    case blx: return pcs == 0 && bits % 8 == 0;
    case cmp: return pcs == 0 && (bits & 0xFFC0U) != 0x4500;
    case add: return pcs <= 1;
    case nop: return bits == 0xBF00;  // The other hints wait, or wake others.
    case push:
    case pop: return !instruction.operands.empty();
    case ldm: return instruction.operands.size() > 1;
    case stm: {
      // It is unknown what is stored for the base, unless that comes first.
      const unsigned base = 1U << instruction.operands[0].value;
      return bits % 256 != 0 && ((bits & base) == 0 || bits % base == 0);
    }
    default: return true;
  }
}

}  // namespace

Decoder::Decoder() {
  // The modes are bits, and their enumeration has room for any mixture.
  const auto mode = static_cast<cs_mode>(CS_MODE_THUMB | CS_MODE_MCLASS);
  if (cs_open(CS_ARCH_ARM, mode, &capstone_) != CS_ERR_OK)
    throw std::runtime_error("this build of Capstone cannot decode Arm code");
  cs_option(capstone_, CS_OPT_DETAIL, CS_OPT_ON);
}

Decoder::~Decoder() { cs_close(&capstone_); }

std::optional<Instruction> Decoder::decode(std::span<const std::uint8_t> bytes,
                                           Address address) const {
  // After an IT, which ARMv6-M lacks, Capstone makes whatever it decodes next
  // conditional.
  if (bytes.size() < 2 || (bytes[1] == 0xBF && bytes[0] % 16 != 0))
    return std::nullopt;
  const auto decoded = disassemble(capstone_, bytes, address);
  if (!decoded || !kMnemonics.contains(decoded->id)) return std::nullopt;
  const cs_arm& detail = decoded->detail->arm;
  Instruction instruction{
      .mnemonic = kMnemonics.at(decoded->id),
      .operands = operands_of(detail),
      .condition = static_cast<Condition>(detail.cc - ARM_CC_EQ),
      .sets_flags = detail.update_flags,
      .size = static_cast<std::uint8_t>(decoded->size)};
  if (!is_in_armv6m(instruction, *decoded)) return std::nullopt;
  note_registers(instruction);
  return instruction;
}

std::string Decoder::text(std::span<const std::uint8_t> bytes,
                          Address address) {
  // A decoder of its own keeps an IT from affecting this one.
  const auto decoded = disassemble(Decoder().capstone_, bytes, address);
  if (!decoded) return "not an instruction";
  const std::string operands = decoded->op_str;
  return decoded->mnemonic + (operands.empty() ? "" : " " + operands);
}

}  // namespace mondex::firmware
