#include "proofs/firmware/thumb/decoder.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

#include "proofs/firmware/thumb/encodings.hpp"

namespace mondex::firmware::thumb {
namespace {

using enum Mnemonic;

/// Has the pattern so many bits, and are those that it fixes as in these?
bool fits(std::string_view pattern, std::uint32_t bits, unsigned count) {
  for (const char letter : pattern) {
    if (letter == ' ') continue;
    if (count == 0) return false;
    --count;
    if (letter == ((bits >> count & 1U) == 0 ? '1' : '0')) return false;
  }
  return count == 0;
}

/// The fields of an instruction, by the letters of a pattern that it fits.
class Fields {
 public:
  Fields(std::string_view pattern, std::uint32_t bits) {
    for (const char letter : std::views::reverse(pattern)) {
      if (letter == ' ') continue;
      Field& field = fields_.at(static_cast<std::size_t>(letter));
      field.value |= bits % 2 << field.width++;
      bits /= 2;
    }
  }

  [[nodiscard]] bool allows_registers() const {
    const auto any_is = [&](std::string_view letters, Register which) {
      return std::ranges::any_of(
          letters, [&](char letter) { return (*this)[letter] == which; });
    };
    return !any_is("dnmaxAhtuDNMXT", kPc) && !any_is("dnmaxAhtu", kSp);
  }

  [[nodiscard]] unsigned width(char letter) const { return at(letter).width; }
  [[nodiscard]] bool has(char letter) const { return width(letter) != 0; }
  /// A field that the pattern lacks is 0.
  std::uint32_t operator[](char letter) const { return at(letter).value; }

  /// Sets the target from whichever of the letters the pattern has.
  template <class T>
  void copy(std::string_view letters, T& target) const {
    for (const char letter : letters) {
      if (has(letter)) target = static_cast<T>((*this)[letter]);
    }
  }

 private:
  struct Field {
    std::uint32_t value = 0;
    unsigned width = 0;
  };

  [[nodiscard]] const Field& at(char letter) const {
    return fields_.at(static_cast<std::size_t>(letter));
  }

  std::array<Field, 128> fields_{};
};

void read_plain_fields(const Fields& f, Operation& op) {
  f.copy("dDxXA", op.d);
  f.copy("nNxX", op.n);
  f.copy("mM", op.m);
  f.copy("aA", op.a);
  f.copy("h", op.d_hi);
  f.copy("c", op.condition);
  f.copy("S", op.sets_flags);
  f.copy("P", op.index);
  f.copy("U", op.add);
  f.copy("W", op.wback);
  f.copy("R", op.rounds);
  f.copy("G", op.is_signed);
  f.copy("Q", op.saturates);
  f.copy("H", op.n_high);
  f.copy("I", op.m_high);
  f.copy("p", op.lsb);
  if (f.has('K')) op.is_signed = f['K'] == 0;
  if (f.has('z')) op.bytes = static_cast<std::uint8_t>(1U << f['z']);
  if (f.has('v')) op.fpu = static_cast<Register>(kS0 + 2 * f['v'] + f['b']);
  // `usat` alone gives its width as it is.
  const bool is_usat = op.mnemonic == sat && !op.is_signed;
  if (f.has('w')) op.width = static_cast<std::uint8_t>(f['w'] + !is_usat);
  if (f.has('q') && f['q'] >= f['p'])
    op.width = static_cast<std::uint8_t>(f['q'] - f['p'] + 1);
}

/// This is the manual's DecodeImmShift.
void read_shift(const Fields& f, Operation& op) {
  f.copy("y", op.shift);
  f.copy("s", op.amount);
  if (f['Y'] != 0) op.shift = Shift::asr;
  if (f.has('s') && op.amount == 0 && op.shift != Shift::lsl) {
    op.amount = op.shift == Shift::ror ? 1 : 32;
    if (op.shift == Shift::ror) op.shift = Shift::rrx;
  }
  if (f.has('r')) {
    op.shift = Shift::ror;
    op.amount = static_cast<std::uint8_t>(8 * f['r']);
  }
}

/// This is ThumbExpandImm. A rotation is left to be done, since it sets the
/// carry. Returns false for an encoding with no meaning.
bool expand_immediate(std::uint32_t imm12, Operation& op) {
  constexpr std::array<std::uint32_t, 4> kCopies = {1, 0x0001'0001, 0x0100'0100,
                                                    0x0101'0101};
  if (imm12 < 0x400) {
    op.imm = imm12 % 256 * kCopies.at(imm12 / 256);
    return imm12 < 256 || op.imm != 0;
  }
  op.imm = 0x80 | imm12 % 128;
  op.shift = Shift::ror;
  op.amount = static_cast<std::uint8_t>(imm12 / 128);
  return true;
}

/// J1 and J2 belong just below the sign.
std::uint32_t branch_offset(const Fields& f) {
  const unsigned low = f.width('o') - 1;
  const bool negative = f['o'] >> low != 0;
  std::uint32_t j = f['j'];
  if (f.has('c')) j = j % 2 * 2 + j / 2;
  if (!f.has('c') && f.has('j') && !negative) j ^= 3U;
  const std::uint32_t signs = negative ? UINT32_MAX << f.width('j') : 0;
  return 2 * ((signs | j) << low | (f['o'] & ones(low)));
}

void read_list(const Fields& f, Operation& op) {
  std::vector<Register> list;
  const auto add_one = [&](std::uint32_t index) {
    list.push_back(static_cast<Register>(std::min(index, 255U)));
  };
  for (const char letter : {'t', 'T', 'u'}) {
    if (f.has(letter)) add_one(f[letter]);
  }
  for (unsigned i = 0; i < f.width('l'); ++i) {
    if ((f['l'] >> i & 1U) != 0) add_one(i);
  }
  const bool several = f.has('l') || f.has('L') || f.has('O');
  if (f.has('f')) {
    const unsigned words = several ? f['L'] + 2 * f['O'] : op.bytes / 4U;
    for (unsigned i = 0; i < words; ++i) add_one(kS0 + 2 * f['f'] + f['g'] + i);
    op.bytes = 4;
  }
  op.list.insert(op.list.begin(), list.begin(), list.end());
  if (several) op.imm = static_cast<std::uint32_t>(4 * op.list.size());
}

bool is_listed(const Operation& op, Register which) {
  return std::ranges::count(op.list, which) != 0;
}

bool is_defined_list(const Fields& f, const Operation& op) {
  const bool loads = op.mnemonic == load || op.mnemonic == from_fpu;
  if (op.list.empty() || op.list.back() >= kS0 + 32) return false;
  if (op.fpu != kNoRegister && op.fpu + op.list.size() > kS0 + 32) return false;
  if (f.has('u') && loads && f['t'] == f['u']) return false;
  if (f.width('l') != 16) return true;
  return op.list.size() > 1 && !is_listed(op, kSp) &&
         (!is_listed(op, kPc) || (loads && !is_listed(op, kLr)));
}

bool is_defined_access(const Fields& f, const Operation& op) {
  const bool is_word = op.bytes == 4;
  if (op.bytes > 4 || (is_word && op.is_signed)) return false;
  if (is_listed(op, kSp) && (!is_word || op.wback)) return false;
  if (op.d != kNoRegister && (op.d == op.n || is_listed(op, op.d)))
    return false;
  // A 16-bit `stm` may store its base, if that comes first.
  const bool stores_base = f.width('l') == 8 && op.list.front() == op.n;
  return !op.wback || !is_listed(op, op.n) || stores_base;
}

/// Says which special registers `mrs` and `msr` may name.
bool is_defined_special(const Operation& op, Features features) {
  const bool has_main = (features & kMain) != 0;
  if (op.imm == special::kApsr) {
    return op.mnemonic == mrs || op.lsb == 2 ||
           (op.lsb != 0 && (features & kDsp) != 0);
  }
  if (op.mnemonic == msr && op.lsb != 2) return false;
  if (op.imm >= special::kBasepri && op.imm <= special::kFaultmask)
    return has_main;
  return op.imm == special::kPrimask ||
         (op.mnemonic == mrs && std::ranges::count(special::kUnknown, op.imm));
}

bool is_defined(const Fields& f, const Operation& op, Features features) {
  switch (op.mnemonic) {
    case undefined: return false;
    case load:
    case store: return is_defined_list(f, op) && is_defined_access(f, op);
    case to_fpu:
    case from_fpu: return is_defined_list(f, op);
    case rev:
    case rev16:
    case revsh:
    case rbit:
    case clz: return op.size == 2 || op.n == op.m;
    case bfi:
    case bfx: return op.width != 0 && op.lsb + op.width <= 32;
    case it:
      return op.imm < 0xE0 || (op.imm < 0xF0 && std::popcount(op.imm) == 4);
    case cps: return op.imm % 4 == 2 || (op.imm % 4 != 0 && (features & kMain));
    case mrs:
    case msr: return is_defined_special(op, features);
    default: return op.d_hi == kNoRegister || op.d_hi != op.d;
  }
}

std::optional<Operation> operation_in(const Encoding& encoding, const Fields& f,
                                      std::uint8_t size, Features features) {
  Operation op = encoding.operation;
  op.size = size;
  op.imm =
      f.has('o') ? branch_offset(f) : (f['k'] << 12U | f['i']) * encoding.scale;
  read_plain_fields(f, op);
  read_shift(f, op);
  read_list(f, op);
  if (f.has('e') && !expand_immediate(f['e'], op)) return std::nullopt;
  // A 16-bit `ldm` that loads its base does not also write it back.
  if (f.width('l') == 8 && op.mnemonic == load && is_listed(op, op.n))
    op.wback = false;
  if ((features & kMain) == 0) op.alignment = Alignment::to_size;
  return is_defined(f, op, features) ? std::optional(op) : std::nullopt;
}

}  // namespace

std::optional<Operation> decode(std::span<const std::uint8_t> code,
                                Features features) {
  const std::uint8_t size = code.size() < 2 ? 2 : size_of_instruction(code[1]);
  if (code.size() < size) return std::nullopt;
  std::uint32_t bits = 0;
  for (unsigned i = 0; i < size; i += 2)
    bits = bits << 16U | code[i + 1] * 256U | code[i];
  for (const Group& group : encodings()) {
    if ((group.needs & ~features) != 0) continue;
    for (const Encoding& each : group.encodings) {
      if (!fits(each.pattern, bits, 8U * size)) continue;
      const Fields fields(each.pattern, bits);
      if (fields.allows_registers())
        return operation_in(each, fields, size, features);
    }
  }
  return std::nullopt;
}

}  // namespace mondex::firmware::thumb
