#include "tools/io/protect.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "world/errors.hpp"

namespace mondex::io {
namespace {

constexpr std::array<std::uint8_t, 16> kDatabaseMagic{"SQLite format 3"};

std::set<Path> protected_inputs;

/// Follows every link, even one to a file that is yet to be made.
Path resolved(Path path) {
  constexpr int kMaxLinks = 40;
  std::error_code ignored;
  for (int links = 0; links < kMaxLinks && is_symlink(path, ignored); ++links)
    path = path.parent_path() / read_symlink(path, ignored);
  return weakly_canonical(absolute(path), ignored);
}

template <std::size_t Size>
bool has_at(const Path& path, off_t offset,
            const std::array<std::uint8_t, Size>& magic) {
  std::error_code ignored;
  if (!is_regular_file(path, ignored)) return false;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<std::uint8_t, Size> found{};
  return pread(file.get(), found.data(), Size, offset) == Size &&
         found == magic;
}

bool is_input(const Path& path) {
  return std::ranges::any_of(protected_inputs, [&](const Path& input) {
    std::error_code ignored;
    return exists(path, ignored) ? is_regular_file(path, ignored) &&
                                       equivalent(path, input, ignored)
                                 : resolved(path) == resolved(input);
  });
}

}  // namespace

void protect_input(const Path& path) { protected_inputs.insert(path); }

void check_replaceable(const Path& path) {
  const auto refuse = [&](const char* what) {
    throw world::BadInput(
        fmt::format("will not overwrite {}, which is {}", path.string(), what));
  };
  if (has_at(path, 0, kCardMagic) || has_at(path, kCardHalfSize, kCardMagic))
    refuse("a card");
  if (has_at(path, 0, kDatabaseMagic)) refuse("a database");
  if (is_input(path)) refuse("an input of this command");
  check_not_a_journal(path);
}

// A folder of that name stops the database from opening just as a file does.
void check_not_a_journal(const Path& path) {
  Path part;
  for (const Path& each : resolved(path)) {
    const std::string name = part /= each;
    for (const std::string_view suffix : kJournalSuffixes) {
      if (name.ends_with(suffix) &&
          has_at(name.substr(0, name.size() - suffix.size()), 0,
                 kDatabaseMagic)) {
        throw world::BadInput(path.string() +
                              " is a name that the database uses");
      }
    }
  }
}

}  // namespace mondex::io
