// Mondex with a PIN. A payer needs it to start, and three wrong ones in a row
// block the card for good.
#include "spec/variant.hpp"

using namespace mondex;

inline constexpr Refusal kWrongPin{32};
inline constexpr Refusal kBlocked{33};

template <class D>
struct Variant : Rules<D> {
  struct Card : Purse<D> {
    typename D::Seq pin = 1234;
    typename D::Seq tries = 3;

    void fields(auto& add) {
      add("pin", pin);
      add("tries", tries);
    }
  };

  struct Typed {
    typename D::Seq pin{};

    void fields(auto& add) { add("pin", pin); }
  };

  Reply<D> start_with_pin(Card& card, const Start<D>& start,
                          Typed typed) const {
    if (card.tries == 0) return {kBlocked};
    if (typed.pin != card.pin) {
      card.tries -= 1;
      return {kWrongPin};
    }
    card.tries = 3;
    return this->start_from(card, start);
  }

  /// A card pays only from epr, so this is about the way into it.
  static typename D::Bool needs_pin(const WorldView<D>& /*world*/,
                                    const Card& before,
                                    const StepTaken<D>& step,
                                    const Card& after) {
    const auto is_new =
        any(before.status != Status::epr, before.payment != after.payment);
    return implies(all(after.status == Status::epr, is_new),
                   all(step.is("startFrom"), before.tries > 0,
                       arguments_of<Typed>(step).pin == before.pin));
  }

  static typename D::Bool guess_costs_a_try(const WorldView<D>& /*world*/,
                                            const Card& before,
                                            const StepTaken<D>& step,
                                            const Card& after) {
    if (!step.is("startFrom")) return after.tries == before.tries;
    return implies(arguments_of<Typed>(step).pin != before.pin,
                   any(after.tries == 0, after.tries < before.tries));
  }

  // `startFrom`: Tells a card to pay, as ours does, and gives it a PIN.
  // `pin`: The number that a holder must type to pay.
  // `tries`: How many more wrong PINs the card will take.
  // `needs-pin`: A card begins to pay only by a startFrom with the right PIN,
  // while it has a try left.
  // `guess-costs-a-try`: A wrong PIN uses up a try, and only a startFrom
  // changes the tries.
  static void describe(Changes<D>& protocol) {
    protocol.add_refusal(kWrongPin, "wrong-pin", "the PIN is wrong");
    protocol.add_refusal(kBlocked, "blocked", "the card has no try left");
    protocol.add_operation("startFrom", &Variant::start_with_pin);
    protocol.property("needs-pin", needs_pin);
    protocol.property("guess-costs-a-try", guess_costs_a_try);
  }
};
