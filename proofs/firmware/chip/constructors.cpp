// A linker script may give the table of constructors a section of its own, mark
// it with two symbols inside another section, or leave no mark on it at all.
#include "proofs/firmware/chip/constructors.hpp"

#include <elf.h>

#include <algorithm>
#include <optional>
#include <set>

namespace mondex::chip {
namespace {

/// The addresses of a table's words.
using Table = std::set<Address>;

class Finder {
 public:
  explicit Finder(const Image& image) : image_(image) {}

  std::vector<Address> constructors() {
    const Table first = marked(SHT_PREINIT_ARRAY, "__preinit_array");
    const Table old_style = marked(SHT_NULL, "__ctors", ".ctors");
    Table usual = marked(SHT_INIT_ARRAY, "__init_array");
    if (usual.empty() && !value_of("__init_array_start")) usual = unmarked();
    for (const Address each : first) add(image_.word_at(each));
    add(value_of("_init"));
    // Start-up code reads this older table in either direction. With several
    // entries it is left to other_writers.hpp, as is any table that is missed.
    if (old_style.size() == 1) add(image_.word_at(*old_style.begin()));
    for (const Address each : usual) {
      if (!first.contains(each) && !old_style.contains(each))
        add(image_.word_at(each));
    }
    return found_;
  }

 private:
  /// A table may begin and end with these two, which are no functions.
  void add(std::optional<Address> function) {
    if (function && *function != 0 && *function != UINT32_MAX)
      found_.push_back(*function);
  }

  [[nodiscard]] std::optional<Address> value_of(const std::string& name) const {
    const auto found = std::ranges::find(image_.symbols(), name, &Symbol::name);
    if (found == image_.symbols().end()) return std::nullopt;
    return found->value;
  }

  [[nodiscard]] Table marked(std::uint32_t type, const std::string& stem,
                             std::string_view section_name = {}) const {
    Table table;
    const auto add_words = [&](Address start, std::uint64_t end) {
      for (; start < end && image_.word_at(start); start += 4)
        table.insert(start);
    };
    for (const Section& each : image_.sections()) {
      if (each.type == type ||
          (!each.name.empty() && each.name == section_name))
        add_words(each.start, each.start + each.bytes.size());
    }
    for (const auto& [first, last] :
         {std::pair{"_start", "_end"}, std::pair{"_start__", "_end__"}}) {
      add_words(value_of(stem + first).value_or(UINT32_MAX),
                value_of(stem + last).value_or(0));
    }
    return table;
  }

  /// The assembler marks with `$d` where each piece of data begins. A piece
  /// that has only pointers to functions, and that nothing names or points to,
  /// is there because the linker script keeps it for start-up code.
  [[nodiscard]] Table unmarked() const {
    std::set<Address> starts;
    std::set<Address> functions;
    for (const Symbol& each : image_.symbols()) {
      if (each.is_function) functions.insert(each.value);
      starts.insert(each.value & ~1U);
    }
    const Table last = marked(SHT_FINI_ARRAY, "__fini_array");
    Table table;
    for (const Symbol& each : image_.symbols()) {
      if (!each.name.starts_with("$d") || last.contains(each.value)) continue;
      Address end = each.value;
      while (functions.contains(image_.word_at(end).value_or(0)) &&
             (end == each.value || !starts.contains(end)))
        end += 4;
      const bool is_whole =
          image_.word_at(end).value_or(0) == 0 || starts.contains(end);
      if (end == each.value || !is_whole || is_used(each.value)) continue;
      for (Address word = each.value; word < end; word += 4) table.insert(word);
    }
    return table;
  }

  [[nodiscard]] bool is_used(Address address) const {
    const auto covers = [&](const Symbol& each) {
      return address - (each.value & ~1U) < each.size;
    };
    return std::ranges::any_of(image_.symbols(), covers) ||
           image_.has_word(address);
  }

  const Image& image_;
  std::vector<Address> found_;
};

}  // namespace

std::vector<Address> find_constructors(const Image& image) {
  return Finder(image).constructors();
}

}  // namespace mondex::chip
