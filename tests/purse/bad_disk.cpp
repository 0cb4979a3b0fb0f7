// Preloaded, this makes the disk fail. BAD_BLOCK=N is a block that cannot be
// read until it is written whole. From BAD_SYNC=N on, each sync fails. Like
// NFS, it has no flags for renaming.
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace {

constexpr int kBlock = 4096;
bool rewritten = false;
long syncs = 0;

long setting(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? -1 : std::strtol(text, nullptr, 10);
}

bool is_bad(off_t offset) {
  return !rewritten && offset / kBlock == setting("BAD_BLOCK");
}

int fail(int error = EIO) {
  errno = error;
  return -1;
}

}  // namespace

ssize_t pread(int fd, void* buf, size_t nbytes, off_t offset) {
  if (is_bad(offset)) return fail();
  return syscall(SYS_pread64, fd, buf, nbytes, offset);
}

ssize_t pwrite(int fd, const void* buf, size_t n, off_t offset) {
  if (is_bad(offset) && n == kBlock) rewritten = true;
  return is_bad(offset) ? fail() : syscall(SYS_pwrite64, fd, buf, n, offset);
}

int fdatasync(int fildes) {
  const long first = setting("BAD_SYNC");
  if (first >= 0 && syncs++ >= first) return fail();
  return static_cast<int>(syscall(SYS_fdatasync, fildes));
}

extern "C" int renameat2() { return fail(EINVAL); }
