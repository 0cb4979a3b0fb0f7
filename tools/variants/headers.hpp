// The headers that a variant's file is compiled with. They are part of the
// command, so that they are always at hand and always match it.
#pragma once

#include <span>
#include <string_view>

namespace mondex::variants {

struct Header {
  std::string_view name;
  std::string_view text;
};

std::span<const Header> our_headers();

}  // namespace mondex::variants
