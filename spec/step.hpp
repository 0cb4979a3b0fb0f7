// What a step of the concrete world does, and the world after it.
//
// The specification reads a concrete world through a view:
//
//   Domain            Native, or the prover's symbols
//   authentic(n)      is n the name of an authentic purse?
//   purse(n)          that ModelPurse; meaningless for a stranger
//   sent(m)           is the Message or Clear m in the ether?
//   visible(m)        can it still be delivered?
//   archived(n, p)    is p in the issuer's archive for n?
//
// A view in which cards can be stolen (spec/machines/thief.hpp) also has:
//
//   stolen(n)         has a thief the keys of the card n? It is then not
//                     authentic, and purse(n) is only the issuer's account of
//                     it
#pragma once

#include <cstdint>
#include <type_traits>

#include "spec/operations.hpp"

namespace mondex::spec {

template <class View>
using DomainOf = typename View::Domain;

template <class View, class D = DomainOf<View>>
Bool<D> is_stolen(const View& world, const Name<D>& n) {
  if constexpr (requires { world.stolen(n); }) {
    return world.stolen(n);
  } else {
    return false;
  }
}

/// The issuer does not know which cards are stolen, so it serves those too.
template <class View, class D = DomainOf<View>>
Bool<D> has_account(const View& world, const Name<D>& n) {
  return any(world.authentic(n), is_stolen(world, n));
}

/// Why the world, and not a purse, refused a step.
enum class Barrier : std::uint8_t {
  none,
  stranger,           ///< the name is that of no authentic purse
  forged,             ///< nobody sent this protected message
  lost,               ///< it was sent, but is no longer visible
  record_count,       ///< a clear needs 1 to log_capacity records
  not_archived,       ///< a record to clear is not in the archive
  no_such_operation,  ///< a variant has removed the operation
  wrong_account,      ///< the issuer files a message under its payer
};

/// All that a step changes. A blank message changes nothing.
template <class D = Native>
struct Effect {
  typename D::template Enum<Barrier> barrier{};
  typename D::template Enum<Refusal> refusal{};
  ModelPurse<D> purse{};  ///< the actor afterwards
  Message<D> sent{};      ///< by the actor
  Clear<D> authorised{};  ///< by the issuer
  Message<D> archived{};  ///< the result whose record joins the archive
  Message<D> hidden{};
  Clear<D> hidden_clear{};

  [[nodiscard]] Bool<D> accepted() const {
    return all(barrier == Barrier::none, refusal == Refusal::none);
  }
};

/// The view of a world after an effect. It copies nothing, so its arguments
/// must outlive it.
template <class View>
class After {
 public:
  using Domain = DomainOf<View>;
  using D = Domain;

  After(const View& before, const Name<D>& actor, const Effect<D>& effect)
      : before_(before), actor_(actor), effect_(effect) {}

  [[nodiscard]] Bool<D> authentic(const Name<D>& n) const {
    return before_.authentic(n);
  }

  [[nodiscard]] Bool<D> stolen(const Name<D>& n) const {
    return is_stolen(before_, n);
  }

  /// It gives a reference just if the view before it does.
  [[nodiscard]] decltype(auto) purse(const Name<D>& n) const {
    if constexpr (std::is_reference_v<decltype(before_.purse(n))>) {
      return n == actor_ ? effect_.purse : before_.purse(n);
    } else {
      return choose(n == actor_, effect_.purse, before_.purse(n));
    }
  }

  [[nodiscard]] Bool<D> sent(const Message<D>& m) const {
    return any(before_.sent(m), is(m, effect_.sent));
  }

  [[nodiscard]] Bool<D> sent(const Clear<D>& c) const {
    return any(before_.sent(c), is(c, effect_.authorised));
  }

  [[nodiscard]] Bool<D> visible(const Message<D>& m) const {
    return all(any(before_.visible(m), is(m, effect_.sent)),
               !is(m, effect_.hidden));
  }

  [[nodiscard]] Bool<D> visible(const Clear<D>& c) const {
    return all(any(before_.visible(c), is(c, effect_.authorised)),
               !is(c, effect_.hidden_clear));
  }

  [[nodiscard]] Bool<D> archived(const Name<D>& n, const Payment<D>& p) const {
    return any(before_.archived(n, p), is(result(n, p), effect_.archived));
  }

 private:
  static Bool<D> is(const auto& message, const auto& changed) {
    return all(!is_blank(changed), same(message, changed));
  }

  const View& before_;
  Name<D> actor_;
  const Effect<D>& effect_;
};

}  // namespace mondex::spec
