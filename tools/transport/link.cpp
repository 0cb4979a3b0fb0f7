#include "tools/transport/link.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <charconv>
#include <utility>

#include "tools/card/card_file.hpp"
#include "tools/transport/pcsc.hpp"
#include "world/card/apdus.hpp"
#include "world/errors.hpp"
#include "world/text/line_reader.hpp"

namespace mondex::transport {
namespace {

constexpr std::string_view kPcsc = "pcsc:";

class FileLink final : public Link {
 public:
  FileLink(const std::string& path, Duration timeout)
      : card_(path, rules_, timeout) {}

  void send(Bytes command) override { reply_ = card_.transmit(command); }

  std::optional<Frame> receive() override {
    const std::optional<keys::LongApdu> reply = std::exchange(reply_, {});
    if (!reply) return std::nullopt;
    return Frame(reply->bytes().begin(), reply->bytes().end());
  }

  void cut_power() override { card_.reset(); }

  [[nodiscard]] std::string fault() const override { return card_.fault(); }

 private:
  RealRules<> rules_;
  card::CardFile card_;
  std::optional<keys::LongApdu> reply_;
};

class ServedLink final : public Link {
 public:
  ServedLink(std::uint16_t port, Duration timeout)
      : socket_(Socket::connect(port, timeout)), timeout_(timeout) {}

  void send(Bytes command) override { socket_.send(command); }
  std::optional<Frame> receive() override { return socket_.receive(timeout_); }

  void cut_power() override {
    for (const Control control : {Control::off, Control::on}) {
      socket_.send(std::array{static_cast<std::uint8_t>(control)});
    }
  }

  // A simulator that does not know the command has no other application.
  void check_selected(Bytes reply) const override {
    const Sw status = Response(reply).status;
    if (status != Sw::wrong_instruction && status != Sw::wrong_class)
      Link::check_selected(reply);
  }

 private:
  Socket socket_;
  Duration timeout_;
};

std::optional<std::uint16_t> port_in(std::string_view address) {
  for (const std::string_view prefix : {"tcp:127.0.0.1:", "tcp:localhost:",
                                        "tcp:", "127.0.0.1:", "localhost:"}) {
    if (!address.starts_with(prefix)) continue;
    std::uint16_t port = 0;
    const auto read =
        std::from_chars(address.begin() + prefix.size(), address.end(), port);
    if (read.ptr == address.end() && port != 0) return port;
    throw world::BadInput(
        world::quoted(address) +
        " is not tcp:PORT, with a port on this machine from 1 to 65535");
  }
  return std::nullopt;
}

}  // namespace

Frame Link::exchange(Bytes command) {
  send(command);
  if (auto reply = receive()) return std::move(*reply);
  throw Gone("the card did not answer in time");
}

void Link::check_selected(Bytes reply) const {
  const Sw status = Response(reply).status;
  if (status == Sw::ok) return;
  throw world::Refused("cannot select the purse on the card: " +
                       world::describe(status));
}

void FrameCounter::count() {
  if (++frames_ == tear_at_)
    throw Gone(fmt::format("torn at frame {}", frames_));
}

std::unique_ptr<Link> open_link(const std::string& address, Duration timeout) {
  if (address.starts_with(kPcsc))
    return open_reader(address.substr(kPcsc.size()), timeout);
  if (const auto port = port_in(address))
    return std::make_unique<ServedLink>(*port, timeout);
  return std::make_unique<FileLink>(address, timeout);
}

bool names_a_file(const std::string& address) {
  return !address.starts_with(kPcsc) && !port_in(address);
}

void check_card_file_name(const std::string& name) {
  if (names_a_file(name)) return;
  throw world::BadInput(fmt::format(
      "{} names a card on a link, and only a card file can be made; for a "
      "file of that name, write ./{}",
      name, name));
}

std::string canonical_address(const std::string& address) {
  if (address.starts_with(kPcsc))
    return "pcsc:" + reader_name(address.substr(kPcsc.size()));
  if (const auto port = port_in(address)) return fmt::format("tcp:{}", *port);
  struct stat file{};
  if (stat(address.c_str(), &file) != 0) io::fail("open", address, errno);
  return fmt::format("file:{}:{}", file.st_dev, file.st_ino);
}

}  // namespace mondex::transport
