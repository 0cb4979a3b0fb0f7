#include "tools/io/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <utility>

#include "world/errors.hpp"

namespace mondex::io {

void fail(std::string_view verb, const Path& path, int error) {
  throw world::BadInput(fmt::format("cannot {} {}: {}", verb, path.string(),
                                    std::strerror(error)));
}

Descriptor::Descriptor(int fd) : fd_(fd) {
  if (fd < 0 || fd > STDERR_FILENO) return;
  fd_ = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(fd);
}

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

Descriptor::Descriptor(Descriptor&& other) noexcept
    : fd_(std::exchange(other.fd_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(fd_, other.fd_);
  return *this;
}

NewFile::NewFile(Path name) : name_(std::move(name)) {
  struct stat found{};
  if (lstat(name_.c_str(), &found) == 0) fail("create", name_, EEXIST);
  // The path is made absolute so that SQLite cannot take it for a URI.
  std::string draft =
      std::filesystem::absolute(name_).string() + ".draft-XXXXXX";
  if (Descriptor(mkstemp(draft.data())).get() < 0) fail("create", name_, errno);
  draft_ = draft;
}

NewFile::~NewFile() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

void NewFile::publish() {
  if (renameat2(AT_FDCWD, draft_.c_str(), AT_FDCWD, name_.c_str(),
                RENAME_NOREPLACE) != 0) {
    // NFS does not support RENAME_NOREPLACE. Making a hard link does the same
    // job there, because it too fails if the name is taken.
    if (errno != EINVAL || link(draft_.c_str(), name_.c_str()) != 0)
      fail("create", name_, errno);
    unlink(draft_.c_str());
  }
  const Path directory = std::exchange(draft_, {}).parent_path();
  fsync(Descriptor(open(directory.c_str(), O_RDONLY | O_CLOEXEC)).get());
}

}  // namespace mondex::io
