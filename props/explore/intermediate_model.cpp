// The intermediate machine of a bounded scenario. See upper_models.hpp.
#include <fmt/format.h>

#include <cstring>

#include "props/explore/symmetry.hpp"
#include "props/explore/upper_models.hpp"
#include "props/explore/witnesses.hpp"
#include "props/search/interner.hpp"
#include "world/errors.hpp"
#include "world/lockstep/step_checks.hpp"
#include "world/text/labels.hpp"

namespace mondex::props {
namespace {

namespace machine = spec::intermediate;

/// A state has a byte for each payment, and each step visits them all.
constexpr std::size_t kMaxPayments = 4096;

/// A state has steps for each payment, and symmetry renames every payment of
/// each successor in every way. A search cannot stop within one state, so this
/// bounds renamings x payments x payments.
constexpr std::size_t kMaxRenamingWork = 1U << 20U;

/// All payments of a scenario, between two different purses.
class Payments {
 public:
  explicit Payments(const world::Bounds& bounds) : bounds_(bounds) {
    const std::uint64_t seqs = bounds.max_seq;
    const std::uint64_t each = bounds.max_value * seqs * seqs;
    if (each * bounds.purses * (bounds.purses - 1) > kMaxPayments) {
      throw world::BadInput(fmt::format(
          "--level intermediate takes at most {} different payments",
          kMaxPayments));
    }
    for (Name payer = 1; payer <= bounds.purses; ++payer) {
      for (Name payee = 1; payee <= bounds.purses; ++payee) {
        for (std::uint64_t i = 0; payer != payee && i < each; ++i) {
          all.push_back({payer, payee, 1 + i / seqs / seqs,
                         static_cast<Native::Seq>(i / seqs % seqs),
                         static_cast<Native::Seq>(i % seqs)});
        }
      }
    }
  }

  /// The place of p in `all`, or `all.size()` for any other payment.
  [[nodiscard]] std::size_t index(const Payment<>& p) const {
    const std::uint64_t payee = p.payee - (p.payee > p.payer ? 2 : 1);
    const std::uint64_t pair = (p.payer - 1) * (bounds_.purses - 1) + payee;
    const std::uint64_t terms = pair * bounds_.max_value + p.value - 1;
    const std::uint64_t place =
        (terms * bounds_.max_seq + p.payer_seq) * bounds_.max_seq + p.payee_seq;
    return place < all.size() && all[place] == p ? place : all.size();
  }

  std::vector<Payment<>> all;

 private:
  world::Bounds bounds_;
};

/// The view (spec/properties/accounting.hpp) of a state: a `PackedPurse` for
/// each purse, then a byte for each payment and a zero for all others.
struct Packed {
  using Domain = Native;
  enum Bit : std::uint8_t { req = 1, val = 2, ack = 4, from = 8, to = 16 };
  struct PackedPurse {
    spec::Wide balance;
    std::uint64_t status;
    std::uint64_t payment;
  };

  const Payments& payments;
  std::uint32_t purses;
  std::string bytes;

  [[nodiscard]] bool authentic(Name n) const { return n - 1 < purses; }
  [[nodiscard]] spec::BarePurse<> purse(Name n) const {
    if (!authentic(n)) return {};
    PackedPurse packed{};
    std::memcpy(&packed, &bytes[(n - 1) * sizeof packed], sizeof packed);
    const bool holds = packed.payment < payments.all.size();
    return {packed.balance, static_cast<Status>(packed.status),
            holds ? payments.all[packed.payment] : Payment<>{}};
  }
  [[nodiscard]] bool sent(const Message<>& m) const {
    return has(m.payment, m.kind == Kind::req   ? req
                          : m.kind == Kind::val ? val
                                                : ack);
  }
  [[nodiscard]] bool from_logs(const Payment<>& p) const {
    return has(p, from);
  }
  [[nodiscard]] bool to_logs(const Payment<>& p) const { return has(p, to); }

  void put(Name n, const spec::BarePurse<>& purse) {
    const PackedPurse packed{purse.balance,
                             static_cast<std::uint64_t>(purse.status),
                             payments.index(purse.payment)};
    std::memcpy(&bytes[(n - 1) * sizeof packed], &packed, sizeof packed);
  }

  /// Makes `as` here what p is in another world.
  void copy(const auto& world, const Payment<>& p, const Payment<>& as) {
    const spec::Heard<> heard = spec::heard(world, p);
    bytes[place(as)] =
        static_cast<char>(heard.req * req | heard.val * val | heard.ack * ack |
                          world.from_logs(p) * from | world.to_logs(p) * to);
  }

 private:
  [[nodiscard]] std::size_t place(const Payment<>& p) const {
    return purses * sizeof(PackedPurse) + payments.index(p);
  }
  [[nodiscard]] bool has(const Payment<>& p, Bit bit) const {
    return (bytes[place(p)] & bit) != 0;
  }
};

class IntermediateModel final : public UpperModel {
 public:
  IntermediateModel(const world::Bounds& bounds, world::Checks checks,
                    bool symmetry)
      : bounds_(bounds), checks_(checks), payments_(bounds) {
    points_.payments = payments_.all;
    for (Name n = 1; n <= bounds.purses; ++n) points_.names.push_back(n);
    if (symmetry) renamings_ = renamings(bounds.purses);
    const std::size_t payments = payments_.all.size();
    if (renamings_.size() * payments * payments > kMaxRenamingWork) {
      throw world::BadInput(
          fmt::format("--symmetry is too slow for {} purses and {} payments at "
                      "--level intermediate; drop it or give smaller bounds",
                      bounds.purses, payments));
    }
  }

  State initial() override {
    const std::size_t size =
        bounds_.purses * sizeof(Packed::PackedPurse) + payments_.all.size() + 1;
    Packed world{payments_, bounds_.purses, std::string(size, '\0')};
    for (Name n = 1; n <= bounds_.purses; ++n) {
      world.put(n, {bounds_.balance, Status::ea_from});
    }
    return number(world);
  }

 private:
  State number(const Packed& world) {
    std::string least = world.bytes;
    for (const Renaming& rename : renamings_) {
      Packed image = world;
      for (Name n = 1; n <= bounds_.purses; ++n) {
        const auto [balance, status, payment] = world.purse(n);
        image.put(rename(n), {balance, status, rename(payment)});
      }
      for (const Payment<>& p : payments_.all) image.copy(world, p, rename(p));
      least = std::min(least, image.bytes);
    }
    return states_.number(least);
  }

  [[nodiscard]] Marks check_state(const Packed& world) const {
    bool holds = true;
    const auto check = [&](const char*, bool truth) {
      holds &= truth || checks_ != world::Checks::all;
    };
    spec::abstract::Totals<spec::Wide> sum;
    spec::intermediate_invariants(world, points_, check);
    for (const Name n : points_.names) sum.in_purses += world.purse(n).balance;
    for (const Payment<>& p : payments_.all) {
      sum = sum + spec::share(p, spec::standing(world, p));
    }
    spec::abstract::correct({spec::wide(bounds_.balance) * bounds_.purses}, sum,
                            [&](const char*, bool truth) { holds &= truth; });
    return (holds ? 0 : kBadState) | (sum.lost > 0 ? kLoses : 0);
  }

  Step take(const Packed& world, const machine::Step<>& step) {
    const machine::After after(world, step);
    const spec::BarePurse<> was = world.purse(step.actor);
    const std::array touched{was.payment, step.payment};
    Packed next = world;
    next.put(step.actor, after.purse(step.actor));
    for (const Payment<>& p : touched) next.copy(after, p, p);

    Marks marks = balance_witness(was.balance, next.purse(step.actor).balance);
    const spec::ValueFlow flow(world, next, spec::abstract_op(step.op),
                               step.actor);
    world::check_value_flow(flow, step.actor, touched,
                            [&](auto, auto, bool truth) {
                              if (!truth && checks_ == world::Checks::all)
                                marks |= kBadStep;
                            });
    return {static_cast<std::size_t>(step.op), number(next), marks};
  }

  Marks visit_steps(State state, const Visit& visit) override {
    using machine::Op;
    const Packed world{payments_, bounds_.purses, states_.bytes(state)};
    const auto offer = [&](const machine::Step<>& step) {
      if (!machine::enabled(world, step)) return;
      visit(take(world, step), [&] {
        const auto labels = world::Labels::stock(bounds_.purses, {});
        return fmt::format(
            "{} {}{}", labels.text(step.actor), world::word(step.op),
            step.op == Op::abort ? "" : " " + labels.text(step.payment));
      });
    };
    // Every purse is offered every step, so that only the machine's own guards
    // decide what happens, and a wrong one shows.
    for (const Op op : machine::kOps) {
      if (op == Op::nothing) continue;
      for (const Name n : points_.names) {
        if (op == Op::abort) {
          offer({op, n, world.purse(n).payment});
        } else {
          for (const Payment<>& p : payments_.all) offer({op, n, p});
        }
      }
    }
    return check_state(world);
  }

  world::Bounds bounds_;
  world::Checks checks_;
  Payments payments_;
  spec::Points<> points_;
  std::vector<Renaming> renamings_;
  Interner states_;
};

}  // namespace

std::unique_ptr<UpperModel> intermediate_model(const world::Bounds& bounds,
                                               world::Checks checks,
                                               bool symmetry) {
  return std::make_unique<IntermediateModel>(bounds, checks, symmetry);
}

}  // namespace mondex::props
