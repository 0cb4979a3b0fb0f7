#include "props/explore/symmetry.hpp"

#include <algorithm>
#include <numeric>

#include "world/errors.hpp"

namespace mondex::props {
namespace {

Log<> renamed_log(Log<> log, const Renaming& rename) {
  for (Payment<>& p : log.records.items) p = rename(p);
  return log;
}

PaymentSet<> renamed_set(const PaymentSet<>& set, const Renaming& rename) {
  PaymentSet<> result;
  for (const Payment<>& p : set.items()) result.add(rename(p));
  return result;
}

}  // namespace

std::vector<Renaming> renamings(std::uint32_t purses) {
  if (purses > kMaxSymmetricPurses) {
    throw world::BadInput("--symmetry takes at most " +
                          std::to_string(kMaxSymmetricPurses) + " purses");
  }
  std::vector<Name> names(purses);
  std::iota(names.begin(), names.end(), 1);
  std::vector<Renaming> all;
  while (std::ranges::next_permutation(names).found) all.push_back({names});
  return all;
}

Symmetry::Symmetry(LocalStates& locals, const spec::Table& table)
    : locals_(locals),
      table_(table),
      renamings_(renamings(locals.purses())),
      known_(locals.purses()) {}

State Symmetry::representative(State state) {
  const std::uint32_t purses = locals_.purses();
  std::array<const Images*, world::kMaxBoundedPurses> of{};
  for (Name n = 1; n <= purses; ++n) {
    of[n - 1] = &images(n, locals_.id(state, n));
  }
  State least = state;
  for (std::size_t r = 0; r < renamings_.size(); ++r) {
    State image = 0;
    for (Name n = 1; n <= purses; ++n) {
      image = locals_.with(image, renamings_[r](n), (*of[n - 1])[r]);
    }
    least = std::min(least, image);
  }
  return least;
}

const Symmetry::Images& Symmetry::images(Name n, LocalId id) {
  std::atomic<const Images*>& known = known_[n - 1][id];
  if (const Images* found = known.load(std::memory_order_acquire))
    return *found;
  Images made;
  for (const Renaming& rename : renamings_) {
    made.push_back(
        locals_.number(rename(n), renamed(locals_.local(n, id), rename)));
  }
  const std::scoped_lock lock(mutex_);
  known = &images_.emplace_back(std::move(made));
  return images_.back();
}

LocalDraft Symmetry::renamed(const LocalState& local, const Renaming& rename) {
  LocalDraft result{.purse = local.purse(),
                    .asked = renamed_set(local.asked(), rename)};
  for (const spec::FieldRow& field : table_.own_fields()) {
    auto& [words, sets] = result.purse.own(field.keeper);
    rename.apply(field, words);
    if (field.type == spec::Type::set)
      sets[field.place] = renamed_set(sets[field.place], rename);
  }
  result.purse.name = rename(local.purse().name);
  result.purse.payment = rename(local.purse().payment);
  result.purse.log = renamed_log(local.purse().log, rename);
  for (const Item* item : local.items()) {
    const auto& [type, m, clear, number] = *item;
    const Message<> message{m.kind, rename(m.name), rename(m.payment)};
    if (type == Item::Type::clear) {
      result.add(
          locals_.clear({rename(clear.name), renamed_log(clear.code, rename)}));
    } else if (type == Item::Type::open) {
      result.add(locals_.open(message.payment));
    } else {
      result.add(type == Item::Type::record ? locals_.record(message)
                                            : locals_.message(message));
    }
  }
  return result;
}

}  // namespace mondex::props
