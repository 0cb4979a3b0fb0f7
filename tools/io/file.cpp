#include "tools/io/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <thread>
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

void wait_for_lock(const Path& path, std::chrono::duration<double> patience,
                   const std::function<bool()>& try_lock) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!try_lock()) {
    if (errno != EAGAIN) fail("lock", path, errno);
    if (std::chrono::steady_clock::now() >= deadline)
      throw world::Refused(path.string() + " is in use by another process");
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

Descriptor claim_private_file(const Path& path) {
  constexpr int kFlags = O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
  struct stat named{};
  const bool is_new = lstat(path.c_str(), &named) != 0;
  const bool is_private = S_ISREG(named.st_mode) && named.st_nlink == 1 &&
                          named.st_uid == geteuid() &&
                          (named.st_mode & (S_IRWXG | S_IRWXO)) == 0;
  errno = EEXIST;
  if (!is_new && !is_private) return Descriptor();
  Descriptor file(open(path.c_str(), kFlags | (is_new ? O_EXCL : 0), 0600));
  if (file.get() < 0) return file;
  // The last process that had the lock may have renamed or removed the file.
  struct stat locked{};
  if (flock(file.get(), LOCK_EX | LOCK_NB) == 0 &&
      fstat(file.get(), &locked) == 0 && lstat(path.c_str(), &named) == 0 &&
      named.st_ino == locked.st_ino) {
    return file;
  }
  errno = EEXIST;
  return Descriptor();
}

bool sync_folder_of(const Path& path) {
  const Descriptor folder(
      open(absolute(path).parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  // EINVAL means that this kind of file system has nothing to sync.
  return folder.get() >= 0 && (fsync(folder.get()) == 0 || errno == EINVAL);
}

NewFile::NewFile(Path name) : name_(std::move(name)) {
  struct stat found{};
  if (lstat(name_.c_str(), &found) == 0) fail("create", name_, EEXIST);
  // The path is made absolute so that SQLite cannot take it for a URI.
  const Path draft = absolute(name_).replace_filename(
      fmt::format(".{}.draft", name_.filename().string()));
  lock_ = claim_private_file(draft);
  if (lock_.get() < 0) fail("create", errno == EEXIST ? draft : name_, errno);
  if (ftruncate(lock_.get(), 0) != 0) fail("create", name_, errno);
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
  // Until the name is safe, the destructor takes it away again.
  draft_ = name_;
  if (!sync_folder_of(name_)) fail("create", name_, errno);
  draft_.clear();
}

}  // namespace mondex::io
