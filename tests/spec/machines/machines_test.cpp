// The machines above the concrete one run on native values too.
#include "tests/support/catch.hpp"

#include "spec/machines/atomic.hpp"
#include "spec/machines/intermediate.hpp"
#include "spec/machines/totals.hpp"
#include "tests/support/steps.hpp"

namespace mondex::test {
namespace {

namespace abstract = spec::abstract;
namespace intermediate = spec::intermediate;
using spec::Totals;
using spec::Unbounded;

std::vector<std::string> faults(const Totals& before, const Totals& after) {
  std::vector<std::string> names;
  abstract::correct(before, after, [&](const char* name, bool truth) {
    if (!truth) names.emplace_back(name);
  });
  return names;
}

TEST_CASE("the abstract machine moves value beyond 64 bits") {
  using AbstractStep = abstract::Step<Unbounded>;
  const Unbounded huge = Unbounded(1) << 70;
  const Totals start{huge, 0, 0};
  const Totals sent =
      after(start, AbstractStep{abstract::Op::transfer_left, huge});
  const Totals lost = after(sent, AbstractStep{abstract::Op::abort, 1});
  const Totals end =
      after(lost, AbstractStep{abstract::Op::transfer_right, huge - 1});
  CHECK(end == Totals{huge - 1, 0, 1});
  CHECK(faults(start, end).empty());
  CHECK_FALSE(enabled(end, AbstractStep{abstract::Op::transfer_right, 1}));
}

TEST_CASE("correctness rejects value that appears, vanishes or comes back") {
  using Names = std::vector<std::string>;
  CHECK(faults({5, 0, 0}, {5, 1, 0}) ==
        Names{"no-value-creation", "all-value-accounted"});
  CHECK(faults({5, 0, 0}, {4, 0, 0}) == Names{"all-value-accounted"});
  CHECK(faults({4, 0, 1}, {5, 0, 0}) == Names{"no-value-creation"});
}

TEST_CASE("an atomic transfer arrives or is the payer's loss") {
  struct Accounts {
    using Domain [[maybe_unused]] = Native;
    static bool authentic(std::uint64_t n) { return n != kStranger; }
    static spec::atomic::Account<> account(std::uint64_t) { return {10, 0}; }
  };
  using Transfer = spec::atomic::Transfer<>;
  const Accounts world;
  CHECK(after(world, Transfer{kAlice, kBob, 3, false}, kBob).balance == 13);
  CHECK(after(world, Transfer{kAlice, kBob, 3, true}, kBob).balance == 10);
  CHECK(after(world, Transfer{kAlice, kBob, 3, true}, kAlice).lost == 3);
  CHECK(enabled(world, Transfer{kAlice, kBob, 10}));
  CHECK_FALSE(enabled(world, Transfer{kAlice, kBob, 11}));
  CHECK_FALSE(enabled(world, Transfer{kAlice, kAlice, 1}));
  CHECK_FALSE(enabled(world, Transfer{kAlice, kStranger, 1}));
}

TEST_CASE("the intermediate machine starts a payment only while it is fresh") {
  const world::World concrete = two_purses();
  const spec::AsIntermediate start(concrete);
  const intermediate::Step<> request{intermediate::Op::start_to, kBob,
                                     kPayment};
  REQUIRE(enabled(start, request));

  const intermediate::After waiting(start, request);
  const intermediate::After aborted(waiting, {intermediate::Op::abort, kBob});
  CHECK(aborted.to_logs(kPayment));
  CHECK(aborted.purse(kBob).status == Status::ea_from);
  CHECK_FALSE(enabled(aborted, request));
}

}  // namespace
}  // namespace mondex::test
