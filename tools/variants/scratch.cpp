#include "tools/variants/scratch.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "tools/io/text_file.hpp"
#include "world/errors.hpp"

namespace mondex::variants {
namespace {

volatile std::sig_atomic_t deferred_signal = 0;

io::Path new_folder() {
  std::error_code error;
  io::Path parent = std::filesystem::temp_directory_path(error);
  if (error) parent = "/tmp";
  std::string name = absolute(parent) / "mondex-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    io::fail("make a folder to compile in under", parent, errno);
  }
  return name;
}

}  // namespace

Scratch::Scratch() : path_(new_folder()) {
  struct sigaction defer{};
  defer.sa_handler = [](int signal) { deferred_signal = signal; };
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    sigaction(kSignals[i], nullptr, &before_[i]);
    if (before_[i].sa_handler == SIG_IGN) continue;
    sigaction(kSignals[i], &defer, nullptr);
  }
}

Scratch::~Scratch() {
  std::error_code ignored;
  remove_all(path_, ignored);
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    sigaction(kSignals[i], &before_[i], nullptr);
  }
  // The other signals end the command with an answer: see check_interrupt.
  if (deferred_signal == SIGHUP) std::raise(SIGHUP);
}

void Scratch::check_interrupt() {
  if (deferred_signal != 0)
    throw world::Inconclusive("interrupted while the variant was compiled");
}

io::Path Scratch::write(const io::Path& name, std::string_view bytes) const {
  io::Path file = path_ / name;
  create_directories(file.parent_path());
  io::write_text(file, bytes);
  return file;
}

std::string Scratch::read(const io::Path& name) const {
  return bytes_of(path_ / name);
}

std::string bytes_of(const io::Path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

}  // namespace mondex::variants
