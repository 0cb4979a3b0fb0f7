#include "tools/transport/socket.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <cmath>
#include <string>

namespace mondex::transport {
namespace {

using Clock = std::chrono::steady_clock;

struct Address {
  sockaddr_in inet{};
  socklen_t size = sizeof inet;

  explicit Address(std::uint16_t port) {
    inet.sin_family = AF_INET;
    inet.sin_port = htons(port);
    inet.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  }
  sockaddr* get() { return reinterpret_cast<sockaddr*>(&inet); }
  [[nodiscard]] std::string text() const {
    return "127.0.0.1:" + std::to_string(ntohs(inet.sin_port));
  }
};

io::Descriptor new_socket() {
  return io::Descriptor(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
}

void turn_on(const io::Descriptor& socket, int level, int option) {
  const int on = 1;
  setsockopt(socket.get(), level, option, &on, sizeof on);
}

void limit_sending(const io::Descriptor& socket, Duration timeout) {
  const auto micros = std::lround(timeout.count() * 1e6);
  const timeval limit{micros / 1'000'000, micros % 1'000'000};
  setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

}  // namespace

Socket::Socket(io::Descriptor connected) : socket_(std::move(connected)) {
  turn_on(socket_, IPPROTO_TCP, TCP_NODELAY);
  limit_sending(socket_, std::chrono::seconds(10));
}

Socket Socket::connect(std::uint16_t port, Duration timeout) {
  io::Descriptor socket = new_socket();
  limit_sending(socket, timeout);
  Address address(port);
  if (::connect(socket.get(), address.get(), address.size) != 0) {
    io::fail("connect to", address.text(),
             errno == EINPROGRESS ? ETIMEDOUT : errno);
  }
  return Socket(std::move(socket));
}

// The length and the payload go in one call. If they were sent apart, the
// payload could wait for TCP to acknowledge the length, which it delays.
void Socket::send(Bytes payload) {
  Frame frame(2);
  put_number(frame, payload.size());
  frame.insert(frame.end(), payload.begin(), payload.end());
  if (::send(socket_.get(), frame.data(), frame.size(), MSG_NOSIGNAL) !=
      std::ssize(frame)) {
    throw Gone("the connection closed");
  }
}

std::optional<Frame> Socket::take_frame() {
  if (received_.size() < 2) return std::nullopt;
  const auto size =
      static_cast<std::ptrdiff_t>(get_number(Bytes(received_).first(2)));
  if (std::ssize(received_) < 2 + size) return std::nullopt;
  Frame frame(received_.begin() + 2, received_.begin() + 2 + size);
  received_.erase(received_.begin(), received_.begin() + 2 + size);
  return frame;
}

std::optional<Frame> Socket::receive(Duration timeout) {
  const auto deadline = Clock::now() + timeout;
  while (true) {
    if (auto frame = take_frame()) return frame;
    const double left =
        std::ceil(Duration(deadline - Clock::now()).count() * 1000);
    // vpcd writes a length and its payload apart. Without this it waits 40 ms
    // for the first to be acknowledged.
    turn_on(socket_, IPPROTO_TCP, TCP_QUICKACK);
    pollfd wanted{socket_.get(), POLLIN, 0};
    const int ready =
        poll(&wanted, 1,
             timeout.count() < 0 ? -1 : static_cast<int>(std::max(left, 0.0)));
    if (ready == 0) return std::nullopt;
    if (ready < 0) continue;
    std::array<std::uint8_t, 4096> chunk{};
    const ssize_t count = recv(socket_.get(), chunk.data(), chunk.size(), 0);
    if (count <= 0) throw Gone("the connection closed");
    received_.insert(received_.end(), chunk.begin(), chunk.begin() + count);
  }
}

Listener::Listener(std::uint16_t port) : socket_(new_socket()) {
  turn_on(socket_, SOL_SOCKET, SO_REUSEADDR);
  Address address(port);
  if (bind(socket_.get(), address.get(), address.size) != 0 ||
      listen(socket_.get(), SOMAXCONN) != 0 ||
      getsockname(socket_.get(), address.get(), &address.size) != 0) {
    io::fail("listen on", address.text(), errno);
  }
  port_ = ntohs(address.inet.sin_port);
}

Socket Listener::accept() {
  while (true) {
    io::Descriptor client(
        accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (client.get() >= 0) return Socket(std::move(client));
    if (errno != ECONNABORTED && errno != EINTR)
      io::fail("accept on", Address(port_).text(), errno);
  }
}

}  // namespace mondex::transport
