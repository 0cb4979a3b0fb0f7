// A card's program, from its ELF file.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "proofs/firmware/processor.hpp"

namespace mondex::chip {

using firmware::Address;

/// The functions of purse/mondex.h.
enum class Function : std::uint8_t { init, issue, power_up, transmit };

/// Code, constants or globals, as they are when the program starts.
struct Section {
  Address start = 0;
  std::vector<std::uint8_t> bytes;
  bool writable = false;
  /// Start-up code leaves a section such as `.noinit` as it finds it.
  bool is_initialised = true;
  bool has_code = false;
  std::string name;
  std::uint32_t type = 0;  ///< as the ELF file has it
};

struct Symbol {
  std::string name;
  Address value = 0;
  std::uint32_t size = 0;
  bool is_global = false;
  bool is_function = false;

  /// The value of a function is a pointer to it, which may be marked.
  [[nodiscard]] Address start() const {
    return is_function ? value & ~1U : value;
  }
};

class Image {
 public:
  /// Throws BadInput unless the file is a linked program with the C API.
  explicit Image(const std::string& path);

  [[nodiscard]] const firmware::Processor& processor() const {
    return processor_;
  }
  /// It is a pointer, so it has the convention's `code_mark`.
  [[nodiscard]] Address entry(Function function) const {
    return entries_.at(static_cast<std::size_t>(function));
  }
  [[nodiscard]] const std::vector<Section>& sections() const {
    return sections_;
  }
  /// Returns null for an address that is in no section.
  [[nodiscard]] const Section* section_at(Address address) const;
  [[nodiscard]] std::optional<Address> word_at(Address address) const;
  /// The bytes from there to the end of the section, if any are loaded there.
  [[nodiscard]] firmware::Processor::Code code_at(Address address) const;
  [[nodiscard]] std::optional<firmware::Instruction> instruction_at(
      Address address) const {
    return processor_.decode(code_at(address), address);
  }
  /// Does some word of a section hold this value?
  [[nodiscard]] bool has_word(std::uint64_t value) const;
  [[nodiscard]] const std::vector<Symbol>& symbols() const { return symbols_; }
  /// The functions that start-up code calls once it has loaded the globals, in
  /// order.
  [[nodiscard]] const std::vector<Address>& constructors() const {
    return constructors_;
  }

  /// Returns null if no symbol covers the address.
  [[nodiscard]] const Symbol* symbol_at(Address address) const;
  /// "memcpy", or else the address.
  [[nodiscard]] std::string function_at(Address address) const;
  /// "0x1A4 (memcpy+12)", with the symbol only if one covers the address.
  [[nodiscard]] std::string describe(Address address) const;

 private:
  class Loader;

  firmware::Processor processor_;
  std::vector<Section> sections_;
  std::vector<Symbol> symbols_;
  std::array<Address, 4> entries_{};
  std::vector<Address> constructors_;
};

/// "mondex_card_init", and so on.
const char* name_of(Function function);

}  // namespace mondex::chip
