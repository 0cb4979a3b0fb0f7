#include "props/fuzz/run_builder.hpp"

#include "props/fuzz/setting.hpp"
#include "spec/machines/concrete.hpp"
#include "spec/properties/recovery.hpp"
#include "world/scenario/player.hpp"

namespace mondex::props {

RunBuilder::RunBuilder(const spec::Protocol<>& protocol,
                       const rc::Random& random, std::uint32_t purses,
                       const std::vector<world::RareNumbers>& rare_numbers)
    : protocol_(protocol),
      table_(protocol.table),
      dice_(random),
      rare_(rare_numbers.empty() || dice_.one_in(4)
                ? world::RareNumbers{}
                : dice_.any_of(rare_numbers)),
      run_(any_setting(dice_, purses, table_, rare_)),
      world_(world::initial_world(run_)) {
  for (const auto& [n, label] : run_.labels.by_name()) {
    if (world_.stolen(n))
      stolen_.push_back(n);
    else
      (world_.authentic(n) ? names_.emplace_back() : stranger_) = n;
  }
  // The first few meet most often, and the rare names are seldom the least.
  for (std::size_t i = 0; !rare_.names.empty() && i < names_.size(); ++i)
    std::swap(names_[i], names_[dice_.up_to(i)]);
}

const spec::ModelPurse<>& RunBuilder::any_purse() {
  const std::size_t count = run_.balances.size();
  return world_.purse(names_[dice_.up_to(
      (dice_.one_in(2) ? count : std::min<std::size_t>(count, 3)) - 1)]);
}

Native::Name RunBuilder::any_name() {
  if (!stolen_.empty() && dice_.one_in(6)) return dice_.any_of(stolen_);
  return dice_.one_in(8) ? stranger_ : any_purse().name;
}

Native::Value RunBuilder::any_value(const Purse<>& payer,
                                    const Purse<>& payee) {
  if (!rare_.amounts.empty() && dice_.one_in(2))
    return about_one_of(dice_, rare_.amounts);
  const Value room = payee.limits.max_balance - payee.balance;
  const Value most = std::min(payer.balance, room);
  if (dice_.one_in(8)) return dice_.one_of({payer.balance + 1, room + 1});
  return dice_.edgy(most);
}

Payment<> RunBuilder::new_payment() {
  const spec::ModelPurse<>& payer = any_purse();
  const spec::ModelPurse<>& payee = any_purse();
  return {payer.name, payee.name, any_value(payer, payee), counter_of(payer),
          counter_of(payee)};
}

/// A protocol may count in a field of its own.
Native::Seq RunBuilder::counter_of(const spec::ModelPurse<>& purse) {
  if (!table_.stands_alone || dice_.one_in(3)) return purse.next_seq;
  return static_cast<Seq>(some_field(spec::Type::number, purse));
}

std::uint64_t RunBuilder::some_field(spec::Type type,
                                     const spec::ModelPurse<>& purse) {
  std::vector<std::uint64_t> words;
  for (const spec::FieldRow& field : table_.fields) {
    if (field.type == type) words.push_back(purse.word_in(field));
  }
  return words.empty() ? 0 : dice_.any_of(words);
}

std::uint64_t RunBuilder::any_word(spec::Type type, Name n) {
  if (type == spec::Type::name) {
    return dice_.one_in(4)       ? any_name()
           : subject_.payer == n ? subject_.payee
                                 : subject_.payer;
  }
  if (dice_.one_in(3)) return some_field(type, world_.purse(n));
  if (type == spec::Type::value && dice_.one_in(2)) return subject_.value;
  if (type == spec::Type::value && !rare_.amounts.empty())
    return about_one_of(dice_, rare_.amounts);
  if (type == spec::Type::number && !rare_.counters.empty() && dice_.one_in(2))
    return about_one_of(dice_, rare_.counters);
  return dice_.one_in(8) ? dice_.edgy(spec::most_of(type)) : dice_.up_to(3U);
}

spec::Words<Native> RunBuilder::any_arguments(const spec::Operation& row,
                                              Name n) {
  using spec::Type;
  spec::Words<Native> words =
      spec::arguments_about(table_, row, subject_, world_.purse(n));
  for (const spec::FieldRow& field : row.arguments) {
    if (!field.is_word() ||
        (spec::source_of(table_, field) != nullptr && !dice_.one_in(4)))
      continue;
    words[field.place] = field.type == Type::flag ? dice_.up_to(1U)
                         : field.type == Type::choice
                             ? dice_.up_to(field.choices.size() - 1)
                             : any_word(field.type, n);
  }
  return words;
}

void RunBuilder::deliver(const spec::Clear<>& clear, Name to) {
  if (const auto step = table_.delivery(clear, to)) play(*step);
}

void RunBuilder::deliver(const Message<>& message, Name to) {
  const std::vector<spec::Step<>> steps = table_.deliveries(message, to);
  subject_ = message.payment;
  if (!steps.empty())
    play(steps.size() == 1 ? steps.front() : dice_.any_of(steps));
}

Message<> RunBuilder::play(spec::Step<> step) {
  if (dice_.one_in(20) || !table_.has(step.op)) return {};
  if (step.arguments.empty())
    step.arguments = any_arguments(table_[step.op], step.actor);
  run_.lines.push_back({step});
  const spec::Effect<> effect = spec::perform(protocol_, world_, step);
  world_.apply(step.actor, effect);
  if (!spec::is_blank(effect.sent)) heard_.push_back(effect.sent);
  if (!spec::is_blank(effect.authorised)) clears_.push_back(effect.authorised);
  return effect.sent;
}

}  // namespace mondex::props
