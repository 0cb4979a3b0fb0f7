/* Preloaded, this makes the disk fail. BAD_BLOCK=N is a block that cannot be
 * read until it is written whole. From BAD_SYNC=N on, each sync fails.
 * Like NFS, it has no flags for renaming. */
#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { BLOCK = 4096 };
static int rewritten;
static long syncs;

static long setting(const char* name) {
  const char* text = getenv(name);
  return text == NULL ? -1 : strtol(text, NULL, 10);
}

static int is_bad(off_t offset) {
  return !rewritten && offset / BLOCK == setting("BAD_BLOCK");
}

static int fail(void) {
  errno = EIO;
  return -1;
}

ssize_t pread(int fd, void* buf, size_t nbytes, off_t offset) {
  return is_bad(offset) ? fail()
                        : syscall(SYS_pread64, fd, buf, nbytes, offset);
}

ssize_t pwrite(int fd, const void* buf, size_t n, off_t offset) {
  if (is_bad(offset) && n == BLOCK) rewritten = 1;
  return is_bad(offset) ? fail() : syscall(SYS_pwrite64, fd, buf, n, offset);
}

int fdatasync(int fildes) {
  const long first = setting("BAD_SYNC");
  if (first >= 0 && syncs++ >= first) return fail();
  return (int)syscall(SYS_fdatasync, fildes);
}

int renameat2(void) {
  errno = EINVAL;
  return -1;
}
