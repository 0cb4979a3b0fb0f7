// The logic of an honest terminal, as a pure state machine. `pay` runs it on
// real cards, `explore --terminal` checks it, and `estimate` samples it.
//
// It has one command out at a time. After any silence it does not guess: it
// asks both cards where they stand, and goes on from there. It needs only that
// nobody else talks to the cards while it runs, and that each link keeps its
// order.
#pragma once

#include <type_traits>

#include "purse/commands.hpp"
#include "spec/messages.hpp"

namespace mondex::world {

using spec::Party;

inline constexpr RealRules<> kRealRules;

struct Order {
  Native::Value amount = 0;
  bool resume = false;   ///< finish the payment under way, and start none
  bool abandon = false;  ///< start even if that could lose an earlier payment
  std::uint8_t retries = 3;
  /// The rules that the cards run, from which the terminal foresees them.
  const Rules<>* rules = &kRealRules;
};

/// This says where a payment's value is, as far as the terminal knows.
enum class Money : std::uint8_t {
  not_debited,
  perhaps_debited,
  debited,  ///< and the payee still waits for it
  perhaps_credited,
  credited,
};

enum class Ending : std::uint8_t {
  none,
  paid,
  not_paid,  ///< and it never will be
  nothing_to_resume,
  refused,      ///< before anything changed
  interrupted,  ///< `resume` can go on
  unknown,      ///< the cards no longer tell
};

/// Why a run was refused or did not reach its end.
enum class Trouble : std::uint8_t {
  none,
  other_version,
  other_scheme,
  unfinished,  ///< an earlier payment could be lost
  status,      ///< a card answered, or would answer, `TerminalState::status`
  barred,      ///< the other card has this one as blocked or expired
  nonsense,
  silence,
  torn,
};

struct TerminalState {
  enum class Doing : std::uint8_t {
    enquire,
    start_from,
    start_to,
    req,
    val,
    ack,
    resend,
    abort,
  };

  Payment<> payment;  ///< blank until it is chosen
  Payment<> earlier;  ///< the one that Trouble::unfinished is about
  Apdu command;       ///< the one that is out
  Apdu ack;           ///< kept, since a payee cannot send it again
  Apdu payer;         ///< its last answer to an enquiry
  Sw status = Sw::ok;
  Party to{};  ///< whom the command is for, and whom any trouble concerns
  Doing doing{};
  Money money{};
  Ending ending{};
  Trouble trouble{};
  std::array<std::uint8_t, 1> unused{};
  std::uint16_t silences = 0;
};

// The explorer compares states as bytes.
static_assert(std::has_unique_object_representations_v<TerminalState>);

/// Parts of it are virtual so that tests can plant faults for the explorer to
/// catch.
class Terminal {
 public:
  using State = TerminalState;

  explicit Terminal(const Order& order) : order_(order) {}
  virtual ~Terminal() = default;

  /// Each of these three leaves either an ending, or a command to send.
  [[nodiscard]] State start() const;
  virtual void on_silence(State& state) const;
  /// This one returns false for a late reply instead, and goes on waiting.
  virtual bool on_reply(State& state, Bytes reply) const;

  static void on_tear(State& state) { stop(state, Trouble::torn); }

 protected:
  [[nodiscard]] virtual bool same_scheme(const Enquiry& a,
                                         const Enquiry& b) const;
  [[nodiscard]] virtual bool was_credited(const Purse<>& payee,
                                          const Payment<>& p) const;
  [[nodiscard]] virtual bool is_late(const State& state,
                                     const Response& response) const;

  static void survey(State& state);

 private:
  void on_enquiry(State& state, const Response& response) const;
  static void on_barred(State& state, Sw status);
  static void on_answer(State& state, const Response& response);
  void choose(State& state, const Purse<>& payer, const Purse<>& payee) const;
  void adopt(State& state, const Purse<>& payer, const Purse<>& payee) const;
  void go_on(State& state, const Purse<>& payer, const Purse<>& payee) const;
  void go_on_debited(State& state, const Purse<>& payee) const;
  [[nodiscard]] bool could_lose(const Purse<>& purse,
                                const Purse<>& other) const;
  static void stop(State& state, Trouble trouble);

  Order order_;
};

}  // namespace mondex::world
