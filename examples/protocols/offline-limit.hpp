// Mondex with a cap on what a card may spend offline. The issuer lifts it with
// a numbered permit, which works once.
#include "spec/variant.hpp"

using namespace mondex;

inline constexpr std::uint64_t kCap = 100;
inline constexpr Kind kPermit{9};
inline constexpr Refusal kOverCap{32};

template <class D>
struct Variant : Rules<D> {
  struct Card : Purse<D> {
    typename D::Value spent{};
    typename D::Seq permits_used{};

    void fields(auto& add) {
      add("spent", spent);
      add("permits-used", permits_used);
    }
  };

  struct Holder : Account<D> {
    typename D::Seq permits{};

    void fields(auto& add) { add("permits", permits); }
  };

  Reply<D> capped_req(Card& card, Payment<D> p) const {
    if (p.value > kCap - card.spent) return {kOverCap};
    const Reply<D> reply = this->req(card, p);
    if (reply.refusal == Refusal::none) card.spent += p.value;
    return reply;
  }

  /// A permit is no payment, but it travels as one: a name and a number.
  Reply<D> permit(Holder& holder) const {
    if (holder.permits == UINT32_MAX) return {Refusal::seq_exhausted};
    holder.permits += 1;
    return this->send(kPermit,
                      {.payer = holder.name, .payer_seq = holder.permits});
  }

  Reply<D> reset(Card& card, Payment<D> p) const {
    if (p.payer != card.name) return {Refusal::wrong_name};
    if (p.payer_seq <= card.permits_used) return {Refusal::unexpected};
    card.permits_used = p.payer_seq;
    card.spent = 0;
    return {};
  }

  static typename D::Bool within_cap(const WorldView<D>& /*world*/,
                                     const Card& card) {
    return card.spent <= kCap;
  }

  /// Unless a permit is used up, all that leaves the card counts as spent.
  static typename D::Bool all_counted(const WorldView<D>& /*world*/,
                                      const Card& before,
                                      const StepTaken<D>& /*step*/,
                                      const Card& after) {
    return implies(after.permits_used <= before.permits_used,
                   all(after.spent >= before.spent,
                       wide(after.spent) + wide(after.balance) >=
                           wide(before.spent) + wide(before.balance)));
  }

  static typename D::Bool permits_are_issued(const WorldView<D>& world,
                                             const Card& card) {
    return card.permits_used <= state_of<Holder>(world, card.name).permits;
  }

  // `req`: As ours, but the payer refuses to pass its cap.
  // `permit`: The issuer sends a card a permit with a new number.
  // `reset`: A card takes a permit that it has not used, and may spend afresh.
  // `spent`: What the card has paid since its last permit.
  // `permits-used`: The number of the last permit that the card took.
  // `permits`: How many permits the issuer has sent to the card.
  // `within-cap`: No card has spent more than its cap.
  // `all-counted`: Unless a step uses up a permit, all that leaves the card
  // counts as spent.
  // `permits-are-issued`: No card has used a permit that the issuer has not
  // sent.
  static void describe(Changes<D>& protocol) {
    protocol.add_message(kPermit, "permit", Party::payer);
    protocol.add_refusal(kOverCap, "over-cap", "the card would pass its cap");
    protocol.add_operation("req", Kind::req, &Variant::capped_req);
    protocol.add_operation("permit", &Variant::permit);
    protocol.add_operation("reset", kPermit, &Variant::reset);
    protocol.property("within-cap", within_cap);
    protocol.property("all-counted", all_counted);
    protocol.property("permits-are-issued", permits_are_issued);
  }
};
