// The purse that `--variant` names, in both domains.
#pragma once

#include <string>

#include "proofs/symbolic/agreement.hpp"
#include "tools/variants/comments.hpp"

namespace mondex::variants {

using proofs::Variant;

/// With no name it is the purse that ships, and a name that ends in `.hpp` is
/// a file. What it refers to lives as long as the process. Throws BadInput.
Variant find(const std::string& name);

/// The same, for a command that needs a variant of our specification. Throws
/// BadInput for a protocol that stands alone.
Variant find_like_ours(const std::string& name);

/// As `find`, but refuses a variant whose operations have no APDUs.
const Rules<>& find_for_card(const std::string& name);

/// Only a file has any.
Comments comments_of(const std::string& name);

/// What a variant changes, in words. For a file that is the first paragraph of
/// the comment that it begins with. It is empty for the purse that ships.
std::string change_of(const std::string& name);

/// A sentence that names the variant's source, with its SHA-256.
std::string source_of(const std::string& name);

bool is_file(std::string_view name);

}  // namespace mondex::variants
