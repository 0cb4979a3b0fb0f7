// Cuts a compiler's complaints down to what the user needs.
#pragma once

#include <string>

namespace mondex::variants {

/// Gives "file:line: cause", and under it that line of the file.
std::string at_line(const std::string& file, std::size_t line,
                    const std::string& cause);

/// Gives the user's own line, and a few lines about the first error. The paths
/// of our headers begin with `ours`.
std::string first_error(const std::string& output, const std::string& file,
                        const std::string& ours);

}  // namespace mondex::variants
