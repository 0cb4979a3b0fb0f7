// Reads the names, payments and other values in a line of a scenario.
#pragma once

#include <map>

#include "world/scenario/scenario.hpp"
#include "world/text/line_reader.hpp"

namespace mondex::world {

class ValueReader {
 public:
  using Names = std::map<std::string_view, Native::Name>;

  /// Both must outlive it.
  ValueReader(LineReader& in, const Names& names) : in_(in), names_(names) {}

  std::uint32_t small(std::string_view what);
  [[nodiscard]] Native::Name known(std::string_view label) const;
  Native::Name name() { return known(in_.take("a name")); }
  Payment<> payment();
  /// The rest of the line, as the records of a clear.
  Log<> payments();
  /// A value for a field that is no set.
  spec::Words<Native> words(const spec::FieldRow& field);

 private:
  std::uint64_t choice(const spec::FieldRow& field);

  LineReader& in_;
  const Names& names_;
};

}  // namespace mondex::world
