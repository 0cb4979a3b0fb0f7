#include "tools/variants/cache.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sodium.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <chrono>

#include "tools/io/text_file.hpp"
#include "tools/variants/scratch.hpp"

namespace mondex::variants {
namespace {

constexpr std::size_t kDigestBytes = crypto_generichash_BYTES;
constexpr std::chrono::days kKeptFor{30};

/// The XDG specification says to ignore a path that is not absolute.
std::optional<io::Path> folder_in(const char* variable) {
  const char* value = std::getenv(variable);
  if (value == nullptr || value[0] != '/') return std::nullopt;
  return value;
}

/// What is in the cache gets run, so nobody else may be able to write there.
bool is_private(const io::Path& folder) {
  struct stat found{};
  return stat(folder.c_str(), &found) == 0 && S_ISDIR(found.st_mode) &&
         found.st_uid == geteuid() &&
         (found.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

std::optional<io::Path> cache_folder() {
  std::optional<io::Path> caches = folder_in("XDG_CACHE_HOME");
  const std::optional<io::Path> home = folder_in("HOME");
  if (!caches && home) caches = *home / ".cache";
  if (!caches) return std::nullopt;
  const io::Path ours = *caches / "mondex";
  io::Path so_far;
  for (const io::Path& part : ours) mkdir((so_far /= part).c_str(), 0700);
  return is_private(ours) ? std::optional(ours) : std::nullopt;
}

/// A library is kept with its digest after it, where the loader does not look.
bool is_whole(std::string_view kept) {
  if (kept.size() < 2 * kDigestBytes) return false;
  const std::size_t end = kept.size() - 2 * kDigestBytes;
  return digest(kept.substr(0, end)) == kept.substr(end);
}

void drop_unused(const io::Path& folder) {
  const auto oldest = std::chrono::file_clock::now() - kKeptFor;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.last_write_time() < oldest) remove(entry.path());
  }
}

}  // namespace

std::string digest(std::string_view bytes) {
  std::array<unsigned char, kDigestBytes> hash{};
  if (sodium_init() < 0) throw std::runtime_error("libsodium cannot start");
  crypto_generichash(hash.data(), hash.size(),
                     reinterpret_cast<const unsigned char*>(bytes.data()),
                     bytes.size(), nullptr, 0);
  return fmt::format("{:02x}", fmt::join(hash, ""));
}

std::optional<io::Path> find_cached(const std::string& key) {
  const std::optional<io::Path> folder = cache_folder();
  if (!folder) return std::nullopt;
  io::Path file = *folder / (key + ".so");
  const std::string kept = bytes_of(file);
  std::error_code ignored;
  if (is_whole(kept)) {
    last_write_time(file, std::chrono::file_clock::now(), ignored);
    return file;
  }
  remove(file, ignored);
  return std::nullopt;
}

void keep_cached(const std::string& key, const std::string& library) {
  const std::optional<io::Path> folder = cache_folder();
  if (!folder) return;
  try {
    io::NewFile file(*folder / (key + ".so"));
    io::write_text(file.draft(), library + digest(library));
    file.publish();
    drop_unused(*folder);
  } catch (const std::runtime_error&) {
    // The disk is full or read-only, or another command has just kept the same
    // library. Either way this command has its own copy to go on with.
    return;
  }
}

}  // namespace mondex::variants
