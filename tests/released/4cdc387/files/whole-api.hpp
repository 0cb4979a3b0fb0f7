// Uses each call that the manual of this release gives a variant.
#include "spec/variant.hpp"
using namespace mondex;

inline constexpr Kind kNote{9};

template <class D>
struct Variant : Rules<D> {
  using Bool = typename D::Bool;

  Reply<D> announce(Purse<D>& purse) const {
    if (purse.status != Status::epr) return {Refusal::unexpected};
    return this->send(kNote, purse.payment);
  }
  Reply<D> note(Purse<D>& purse, Payment<D> p) const {
    if (p.payee != purse.name) return {Refusal::wrong_name};
    return {};
  }
  Reply<D> skip(Purse<D>& purse, typename D::Seq amount) const {
    return Rules<D>::increase(purse, amount);
  }
  Reply<D> begin(Purse<D>& purse, const Start<D>& start) const {
    return Rules<D>::start_from(purse, start);
  }

  static Bool lost_is_logged(const WorldView<D>& world, const Payment<D>& p) {
    const auto in = world.standing(p);
    return all(implies(in.lost(), world.logged(p.payee, p)),
               implies(in.in_transit(), all(in.debited(), in.awaited())),
               implies(world.archived(p.payee, p), world.authentic(p.payee)),
               any(!world.sent(kNote, p), world.authentic(p.payer)));
  }
  static Bool fits(const WorldView<D>& world, const Purse<D>& purse) {
    return wide(world.purse(purse.name).balance) <=
           wide(purse.limits.max_balance);
  }

  static void describe(Changes<D>& protocol) {
    protocol.add_message(kNote, "note", Party::payer);
    protocol.remove_operation("increase");
    protocol.add_operation("announce", &Variant::announce);
    protocol.add_operation("note", kNote, &Variant::note);
    protocol.add_operation("skip", &Variant::skip);
    protocol.add_operation("startFrom", &Variant::begin, First::abort);
    protocol.honest_payment({{Party::payer, "startFrom"},
                             {Party::payee, "startTo"},
                             {Party::payer, "req"},
                             {Party::payee, "val"},
                             {Party::payer, "ack"}});
    protocol.property("lost-is-logged", lost_is_logged);
    protocol.property("fits", fits);
    protocol.hint("it fits", fits);
  }
};
