// The calls of PC/SC have no time limit, so each runs on a thread that is left
// behind if the card stays silent.
#include "tools/transport/pcsc.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <winscard.h>

#include <deque>
#include <future>
#include <thread>
#include <utility>

#include "tools/transport/short_apdus.hpp"
#include "world/errors.hpp"
#include "world/text/line_reader.hpp"

namespace mondex::transport {
namespace {

using world::BadInput;

constexpr DWORD kProtocols = SCARD_PROTOCOL_T0 | SCARD_PROTOCOL_T1;

world::Refused in_use(const std::string& reader) {
  return world::Refused{reader + " is in use by another process"};
}

class Session {
 public:
  Session() {
    check(
        SCardEstablishContext(SCARD_SCOPE_SYSTEM, nullptr, nullptr, &context_),
        "reach pcscd");
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    if (card_ != 0) SCardDisconnect(card_, SCARD_LEAVE_CARD);
    SCardReleaseContext(context_);
  }

  [[nodiscard]] std::string find(const std::string& wanted) const {
    std::string list(65536, '\0');
    DWORD size = list.size();
    check(SCardListReaders(context_, nullptr, list.data(), &size),
          "list the readers");
    const bool by_number =
        wanted.find_first_not_of("0123456789") == std::string::npos;
    std::vector<std::string> all;
    std::vector<std::string> fitting;
    for (const char* name = list.data(); *name != 0;
         name += all.back().size() + 1) {
      all.emplace_back(name);
      if (by_number ? wanted == std::to_string(all.size() - 1)
                    : all.back().find(wanted) != std::string::npos) {
        fitting.push_back(all.back());
      }
    }
    if (fitting.size() == 1) return fitting.front();
    throw BadInput(fmt::format("{} does not pick one reader of: {}",
                               world::quoted(wanted), fmt::join(all, ", ")));
  }

  // Desktops keep an idle handle on every card, which would bar an exclusive
  // connection. A transaction keeps others out just as well.
  void open(const std::string& reader) {
    LONG result = SCardConnect(context_, reader.c_str(), SCARD_SHARE_SHARED,
                               kProtocols, &card_, &protocol_);
    if (result == SCARD_S_SUCCESS) result = SCardBeginTransaction(card_);
    if (result == SCARD_E_SHARING_VIOLATION || result == SCARD_W_RESET_CARD)
      throw in_use(reader);
    check(result, "connect to " + reader);
  }

  [[nodiscard]] bool speaks_t0() const {
    return protocol_ == SCARD_PROTOCOL_T0;
  }

  void cut_power() {
    const LONG result = SCardReconnect(card_, SCARD_SHARE_SHARED, kProtocols,
                                       SCARD_UNPOWER_CARD, &protocol_);
    if (result != SCARD_S_SUCCESS) throw Gone(pcsc_stringify_error(result));
  }

  [[nodiscard]] std::optional<Frame> exchange(Bytes command) const {
    return whole_response(command, speaks_t0(),
                          [this](Bytes part) { return transmit(part); });
  }

 private:
  static void check(LONG result, const std::string& doing) {
    if (result == SCARD_S_SUCCESS) return;
    constexpr const char* kPolkit =
        " By default pcscd serves only users at the console, and not over SSH; "
        "a polkit rule for org.debian.pcsc-lite can let others in.";
    throw BadInput(
        fmt::format("cannot {}: {}{}", doing, pcsc_stringify_error(result),
                    result == SCARD_W_SECURITY_VIOLATION ? kPolkit : ""));
  }

  [[nodiscard]] std::optional<Frame> transmit(Bytes command) const {
    Frame reply(MAX_BUFFER_SIZE);
    DWORD size = reply.size();
    const LONG result = SCardTransmit(
        card_, speaks_t0() ? SCARD_PCI_T0 : SCARD_PCI_T1, command.data(),
        command.size(), nullptr, reply.data(), &size);
    // The command or its reply was lost, as it may be on any link.
    if (result == SCARD_E_NOT_TRANSACTED) return std::nullopt;
    if (result != SCARD_S_SUCCESS) throw Gone(pcsc_stringify_error(result));
    // vpcd reports a card that is pulled mid-command as success with no bytes.
    if (size == 0) throw Gone("the card was removed");
    reply.resize(size);
    return reply;
  }

  SCARDCONTEXT context_ = 0;
  SCARDHANDLE card_ = 0;
  DWORD protocol_ = 0;
};

class ReaderLink final : public Link {
 public:
  ReaderLink(const std::string& wanted, Duration timeout) : timeout_(timeout) {
    const std::string reader = session_->find(wanted);
    start([reader](Session& session) {
      session.open(reader);
      return Frame();
    });
    // PC/SC waits for as long as another program has a transaction.
    if (!next_reply()) throw in_use(reader);
  }

  void send(Bytes command) override {
    start([bytes = Frame(command.begin(), command.end())](
              const Session& session) { return session.exchange(bytes); });
  }

  std::optional<Frame> receive() override { return next_reply(); }

  [[nodiscard]] bool carries(Bytes command) const override {
    return !session_->speaks_t0() || t0_carries(command);
  }

  void cut_power() override {
    start([](Session& session) {
      session.cut_power();
      return Frame();
    });
    if (!next_reply()) throw Gone("the reader did not answer in time");
  }

 private:
  using Answer = std::optional<Frame>;

  /// Runs the job on a new thread, once the earlier jobs have finished.
  void start(std::function<Answer(Session&)> job) {
    const auto before =
        pending_.empty() ? std::shared_future<Answer>() : pending_.back();
    // The thread lets go of the session before it answers. If the process ended
    // with the session still open, pcscd would reset the card.
    std::packaged_task<Answer()> task(
        [before, session = session_, run = std::move(job)]() mutable {
          if (before.valid()) before.wait();
          return run(*std::exchange(session, nullptr));
        });
    pending_.emplace_back(task.get_future());
    std::thread(std::move(task)).detach();
  }

  /// A job that has lost its reply is passed over for the next.
  Answer next_reply() {
    while (!pending_.empty() &&
           pending_.front().wait_for(timeout_) == std::future_status::ready) {
      const std::shared_future<Answer> job = pending_.front();
      pending_.pop_front();
      if (job.get()) return job.get();
    }
    return std::nullopt;
  }

  std::shared_ptr<Session> session_ = std::make_shared<Session>();
  std::deque<std::shared_future<Answer>> pending_;
  Duration timeout_;
};

}  // namespace

std::string reader_name(const std::string& reader) {
  return Session().find(reader);
}

std::unique_ptr<Link> open_reader(const std::string& reader, Duration timeout) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (true) {
    try {
      return std::make_unique<ReaderLink>(reader, timeout);
    } catch (const world::Refused&) {
      if (std::chrono::steady_clock::now() > deadline) throw;
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }
}

}  // namespace mondex::transport
