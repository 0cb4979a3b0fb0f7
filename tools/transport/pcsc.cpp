// A link through PC/SC. Its calls have no time limit, so each runs on a thread
// that is left behind if the card stays silent.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <winscard.h>

#include <deque>
#include <future>
#include <thread>

#include "tools/transport/link.hpp"
#include "world/errors.hpp"
#include "world/text/line_reader.hpp"

namespace mondex::card {
namespace {

using world::BadInput;

class Session {
 public:
  Session() = default;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    if (card_ != 0) SCardDisconnect(card_, SCARD_LEAVE_CARD);
    if (context_ != 0) SCardReleaseContext(context_);
  }

  void open(const std::string& wanted) {
    check(
        SCardEstablishContext(SCARD_SCOPE_SYSTEM, nullptr, nullptr, &context_),
        "reach pcscd");
    const std::string reader = find(wanted);
    const LONG result =
        SCardConnect(context_, reader.c_str(), SCARD_SHARE_EXCLUSIVE,
                     SCARD_PROTOCOL_T1, &card_, &protocol_);
    if (result == SCARD_E_SHARING_VIOLATION) {
      throw world::Refused(reader + " is in use by another process");
    }
    check(result, "connect to " + reader);
    // A card with several applications needs the purse to be selected first.
    // A card with only the purse accepts the command too.
    transmit(select_command().bytes());
  }

  void cut_power() {
    const LONG result =
        SCardReconnect(card_, SCARD_SHARE_EXCLUSIVE, SCARD_PROTOCOL_T1,
                       SCARD_UNPOWER_CARD, &protocol_);
    if (result != SCARD_S_SUCCESS) throw Gone(pcsc_stringify_error(result));
  }

  Frame transmit(Bytes command) const {
    Frame reply(MAX_BUFFER_SIZE);
    DWORD size = reply.size();
    const LONG result =
        SCardTransmit(card_, SCARD_PCI_T1, command.data(), command.size(),
                      nullptr, reply.data(), &size);
    if (result != SCARD_S_SUCCESS) throw Gone(pcsc_stringify_error(result));
    // vpcd reports a card that is pulled mid-command as success with no bytes.
    if (size == 0) throw Gone("the card was removed");
    reply.resize(size);
    return reply;
  }

 private:
  static void check(LONG result, const std::string& doing) {
    if (result == SCARD_S_SUCCESS) return;
    throw BadInput(
        fmt::format("cannot {}: {}", doing, pcsc_stringify_error(result)));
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

  SCARDCONTEXT context_ = 0;
  SCARDHANDLE card_ = 0;
  DWORD protocol_ = 0;
};

class ReaderLink final : public Link {
 public:
  ReaderLink(const std::string& reader, Duration timeout) : timeout_(timeout) {
    start([reader](Session& session) {
      session.open(reader);
      return Frame();
    });
    if (!next_reply()) throw Gone("the reader did not answer in time");
  }

  void send(Bytes command) override {
    start([bytes = Frame(command.begin(), command.end())](
              const Session& session) { return session.transmit(bytes); });
  }

  std::optional<Frame> receive() override { return next_reply(); }

  void cut_power() override {
    start([](Session& session) {
      session.cut_power();
      return Frame();
    });
    if (!next_reply()) throw Gone("the reader did not answer in time");
  }

 private:
  /// Runs the job on a new thread, once the earlier jobs have finished.
  void start(std::function<Frame(Session&)> job) {
    std::packaged_task<Frame(Session&)> task(std::move(job));
    const auto before =
        pending_.empty() ? std::shared_future<Frame>() : pending_.back();
    pending_.emplace_back(task.get_future());
    std::thread([before, session = session_, run = std::move(task)]() mutable {
      if (before.valid()) before.wait();
      run(*session);
    }).detach();
  }

  std::optional<Frame> next_reply() {
    if (pending_.empty() ||
        pending_.front().wait_for(timeout_) != std::future_status::ready) {
      return std::nullopt;
    }
    const std::shared_future<Frame> reply = pending_.front();
    pending_.pop_front();
    return reply.get();
  }

  std::shared_ptr<Session> session_ = std::make_shared<Session>();
  std::deque<std::shared_future<Frame>> pending_;
  Duration timeout_;
};

}  // namespace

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

}  // namespace mondex::card
