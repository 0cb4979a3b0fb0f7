#include "world/terminal/terminal.hpp"

#include "purse/rules.hpp"
#include "spec/messages.hpp"

namespace mondex::world {
namespace {

using State = TerminalState;
using Doing = State::Doing;
using spec::waits_on;

void send(State& state, Party to, Doing doing, const Apdu& command) {
  state.to = to;
  state.doing = doing;
  state.command = command;
}

/// Each round of enquiries has its own mark. A link keeps its order, so once
/// that comes back, every earlier command has been answered or lost for good.
std::uint8_t mark(const State& state) {
  return static_cast<std::uint8_t>(state.silences);
}

void start_to(State& state) {
  send(state, Party::payee, Doing::start_to,
       start_to_command(spec::start_for(Party::payee, state.payment)));
}

/// The purse's own rules say whether a card would take its start.
Refusal try_start(const Rules<>& rules, Party party, Purse<> purse,
                  const Payment<>& p) {
  const Start<> start = spec::start_for(party, p);
  return (party == Party::payer ? rules.start_from(purse, start)
                                : rules.start_to(purse, start))
      .refusal;
}

void refuse(State& state, Party about, Trouble trouble,
            Refusal refusal = Refusal::none) {
  state.ending = Ending::refused;
  state.to = about;
  state.trouble = trouble;
  state.status = status_word(refusal);
}

bool is_barred(const State& state, Sw status) {
  return (state.doing == Doing::start_from || state.doing == Doing::start_to) &&
         (status == Sw::peer_blocked || status == Sw::peer_expired);
}

bool never_debited(const Purse<>& payer, const Payment<>& p) {
  return waits_on(payer, Status::epr, p) || payer.next_seq <= p.payer_seq;
}

}  // namespace

State Terminal::start() const {
  State state;
  survey(state);
  return state;
}

void Terminal::survey(State& state) {
  send(state, Party::payer, Doing::enquire, enquire_command(mark(state)));
}

void Terminal::stop(State& state, Trouble trouble) {
  state.trouble = trouble;
  state.ending =
      state.money == Money::credited ? Ending::paid : Ending::interrupted;
}

void Terminal::on_silence(State& state) const {
  if (state.silences++ == order_.retries) return stop(state, Trouble::silence);
  survey(state);
}

bool Terminal::on_reply(State& state, Bytes reply) const {
  const Response response(reply);
  if (is_late(state, response)) return false;
  if (is_barred(state, response.status)) {
    on_barred(state, response.status);
  } else if (response.status != Sw::ok) {
    state.status = response.status;
    stop(state, Trouble::status);
    // A card that will not take the first enquiry is no purse that we know.
    // If neither card has a block list, no resume would help.
    if ((!order_.resume && state.payment == Payment<>{}) ||
        (state.doing == Doing::start_from && state.status == Sw::no_list))
      state.ending = Ending::refused;
  } else if (state.doing == Doing::enquire) {
    on_enquiry(state, response);
  } else {
    on_answer(state, response);
  }
  return true;
}

// Only a survey follows a silence, so only a survey can meet a late reply.
bool Terminal::is_late(const State& state, const Response& response) const {
  if (state.doing != Doing::enquire || state.silences == 0) return false;
  const Enquiry enquiry(response.data);
  if (!response.data.empty() && enquiry.version != kWireVersion) return false;
  return !enquiry.understood || enquiry.mark != mark(state);
}

void Terminal::on_enquiry(State& state, const Response& response) const {
  const Enquiry enquiry(response.data);
  if (!enquiry.understood) {
    if (state.payment != Payment<>{}) return stop(state, Trouble::nonsense);
    const bool ours = response.data.empty() || enquiry.version == kWireVersion;
    return refuse(state, state.to,
                  ours ? Trouble::nonsense : Trouble::other_version);
  }
  if (state.to == Party::payer) {
    state.payer = {};
    state.payer.put(response.data);
    state.to = Party::payee;
    return;
  }
  const Enquiry payer(state.payer.bytes());
  state.payer = {};
  if (state.payment != Payment<>{})
    return go_on(state, payer.purse, enquiry.purse);
  if (!same_scheme(payer, enquiry))
    return refuse(state, Party::payee, Trouble::other_scheme);
  if (order_.resume) return adopt(state, payer.purse, enquiry.purse);
  choose(state, payer.purse, enquiry.purse);
}

/// No resume could finish this payment. If the payer holds it, it is in epr.
void Terminal::on_barred(State& state, Sw status) {
  if (state.doing == Doing::start_from) {
    refuse(state, Party::payee, Trouble::barred);
  } else {
    state.trouble = Trouble::barred;
    send(state, Party::payer, Doing::abort, abort_command());
  }
  state.status = status;
}

/// The path with no faults: each reply's message is the next command.
void Terminal::on_answer(State& state, const Response& response) {
  if (state.doing == Doing::start_from) return start_to(state);
  if (state.doing == Doing::ack || state.doing == Doing::abort) {
    state.ending =
        state.money == Money::credited ? Ending::paid : Ending::not_paid;
    return;
  }
  const Message<> message = message_in(response.data);
  const Apdu relayed = relay_command(response.data);
  const Kind due = state.to == Party::payer    ? Kind::val
                   : state.doing == Doing::val ? Kind::ack
                                               : Kind::req;
  if (message.kind != due || message.payment != state.payment) {
    return stop(state, Trouble::nonsense);
  }
  if (due == Kind::req) {
    // The payee has just sent it, so it is waiting on this payment.
    state.money = Money::perhaps_debited;
    send(state, Party::payer, Doing::req, relayed);
  } else if (due == Kind::val) {
    state.money = Money::perhaps_credited;
    send(state, Party::payee, Doing::val, relayed);
  } else {
    state.money = Money::credited;
    state.ack = relayed;
    send(state, Party::payer, Doing::ack, relayed);
  }
}

void Terminal::choose(State& state, const Purse<>& payer,
                      const Purse<>& payee) const {
  const Payment<> p{payer.name, payee.name, order_.amount, payer.next_seq,
                    payee.next_seq};
  if (!order_.abandon && could_lose(payer, payee)) {
    state.earlier = payer.payment;
    return refuse(state, Party::payer, Trouble::unfinished);
  }
  if (!order_.abandon && could_lose(payee, payer)) {
    state.earlier = payee.payment;
    return refuse(state, Party::payee, Trouble::unfinished);
  }
  if (const Refusal why = try_start(*order_.rules, Party::payer, payer, p);
      why != Refusal::none) {
    return refuse(state, Party::payer, Trouble::status, why);
  }
  if (const Refusal why = try_start(*order_.rules, Party::payee, payee, p);
      why != Refusal::none) {
    return refuse(state, Party::payee, Trouble::status, why);
  }
  state.payment = p;
  go_on(state, payer, payee);
}

/// Finds the payment to resume.
void Terminal::adopt(State& state, const Purse<>& payer,
                     const Purse<>& payee) const {
  const auto between_them = [&](const Purse<>& purse) {
    return !spec::idle(purse) && purse.payment.payer == payer.name &&
           purse.payment.payee == payee.name;
  };
  if (between_them(payer)) {
    state.payment = payer.payment;
    go_on(state, payer, payee);
  } else if (between_them(payee)) {
    state.payment = payee.payment;
    const bool safe = never_debited(payer, state.payment);
    state.money = safe ? Money::not_debited : Money::perhaps_debited;
    state.ending = safe ? Ending::not_paid : Ending::unknown;
  } else {
    state.ending = Ending::nothing_to_resume;
  }
}

/// Takes the payment one step on from where the cards say that it is.
void Terminal::go_on(State& state, const Purse<>& payer,
                     const Purse<>& payee) const {
  const Payment<>& p = state.payment;
  if (waits_on(payer, Status::epa, p)) return go_on_debited(state, payee);
  if (waits_on(payer, Status::epr, p)) {
    state.money = Money::not_debited;
    if (waits_on(payee, Status::epv, p)) {
      return send(state, Party::payee, Doing::resend, resend_command());
    }
    // A start is sent again only when the counter shows that it never arrived.
    const bool can_start =
        payee.next_seq == p.payee_seq &&
        try_start(*order_.rules, Party::payee, payee, p) == Refusal::none &&
        !(order_.resume && could_lose(payee, payer));
    if (can_start) return start_to(state);
    return send(state, Party::payer, Doing::abort, abort_command());
  }
  if (!order_.resume && payer.next_seq == p.payer_seq) {
    return send(state, Party::payer, Doing::start_from,
                start_from_command(spec::start_for(Party::payer, p)));
  }
  state.ending = state.money == Money::credited      ? Ending::paid
                 : state.money == Money::not_debited ? Ending::not_paid
                                                     : Ending::unknown;
}

void Terminal::go_on_debited(State& state, const Purse<>& payee) const {
  if (waits_on(payee, Status::epv, state.payment)) {
    state.money = Money::debited;
    send(state, Party::payer, Doing::resend, resend_command());
  } else if (state.ack.size != 0) {
    send(state, Party::payer, Doing::ack, state.ack);
  } else if (was_credited(payee, state.payment)) {
    // The ack is gone for good. The record that this leaves proves no loss.
    state.money = Money::credited;
    send(state, Party::payer, Doing::abort, abort_command());
  } else {
    state.money = Money::perhaps_credited;
    state.ending = Ending::unknown;
  }
}

bool Terminal::same_scheme(const Enquiry& a, const Enquiry& b) const {
  return a.scheme == b.scheme;
}

/// The payment must have been debited. Only a val leads to eaTo, so it was
/// credited if its start was the payee's last. The rules say where that start
/// left the counter.
bool Terminal::was_credited(const Purse<>& payee, const Payment<>& p) const {
  Purse<> started = new_purse(payee.name, 0, payee.limits);
  started.next_seq = p.payee_seq;
  const Reply<> reply =
      order_.rules->start_to(started, spec::start_for(Party::payee, p));
  return payee.status == Status::ea_to && reply.refusal == Refusal::none &&
         payee.next_seq == started.next_seq;
}

/// Would aborting this purse risk value, as far as the two cards show?
bool Terminal::could_lose(const Purse<>& purse, const Purse<>& other) const {
  const Payment<>& p = purse.payment;
  if (purse.status == Status::epv)
    return p.payer != other.name || !never_debited(other, p);
  if (purse.status == Status::epa)
    return p.payee != other.name || !was_credited(other, p);
  return false;
}

}  // namespace mondex::world
