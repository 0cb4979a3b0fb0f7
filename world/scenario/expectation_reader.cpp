#include "world/scenario/expectation_reader.hpp"

#include <fmt/format.h>

namespace mondex::world {
namespace {

template <class E>
void add_words(std::vector<std::string_view>& words) {
  for (const E value : every<E>()) words.push_back(word(value));
}

class ExpectationReader {
 public:
  ExpectationReader(LineReader& in, ValueReader& read, const Scenario& setting)
      : in_(in), read_(read), scenario_(setting) {}

  Expectation expectation() {
    Expectation e{.text = in_.text(), .line = in_.line()};
    if (in_.accept("accepted")) {
      e.value = "accepted";
    } else if (in_.accept("refused")) {
      e.value = in_.left().empty() ? "refused" : refusal();
    } else {
      subject(e);
      e.value = expected_value(e);
    }
    return e;
  }

 private:
  using Of = Expectation::Of;

  void subject(Expectation& e) {
    static const std::map<std::string, Of> kSubjects{
        {"inpurses", Of::in_purses}, {"intransit", Of::in_transit},
        {"lost", Of::lost},          {".balance", Of::balance},
        {".status", Of::status},     {".nextseq", Of::next_seq},
        {".next", Of::next_seq},     {".log", Of::log},
        {".lost", Of::lost_by}};
    const std::string_view text = in_.take("what to expect");
    const std::size_t dot = text.rfind('.');
    const bool field = dot != std::string_view::npos;
    const auto found = kSubjects.find(folded(text.substr(field ? dot : 0)));
    std::string own_words;
    for (const spec::FieldRow& own : scenario_.labels.table().own_fields()) {
      own_words += fmt::format(".{}, ", own.word);
      if (field && folded(own.word) == folded(text.substr(dot + 1)))
        e.field = &own;
    }
    if (found == kSubjects.end() && e.field == nullptr) {
      in_.fail(quoted(text) +
               " is not accepted, refused, in-purses, in-transit, lost, or a "
               "purse's " +
               own_words + ".balance, .status, .next-seq, .log or .lost");
    }
    e.of = e.field == nullptr ? found->second : Of::own;
    if (!field) return;
    e.purse = read_.known(text.substr(0, dot));
    if (scenario_.stolen.contains(e.purse))
      in_.fail(quoted(text.substr(0, dot)) + " is stolen, so it has no state");
    if (!scenario_.balances.contains(e.purse)) {
      in_.fail(quoted(text.substr(0, dot)) + " is a stranger, not a purse");
    }
  }

  std::string refusal() {
    std::vector<std::string_view> words;
    add_words<Refusal>(words);
    add_words<spec::Barrier>(words);
    for (const spec::RefusalRow& own : scenario_.labels.table().refusals)
      words.push_back(own.word);
    return std::string(words[in_.one_of("a refusal", words)]);
  }

  /// The value as `observe` spells it.
  std::string expected_value(const Expectation& e) {
    const spec::FieldRow* field =
        e.of == Of::status ? &scenario_.labels.table().status() : e.field;
    if (field == nullptr || field->type == spec::Type::set)
      return in_.decimal();
    spec::FieldRow alone = *field;
    alone.keeper = spec::Keeper::card;
    alone.place = 0;
    spec::ModelPurse<> holder;
    holder.card.words = read_.words(*field);
    return scenario_.labels.text(alone, holder);
  }

  LineReader& in_;
  ValueReader& read_;
  const Scenario& scenario_;
};

}  // namespace

Expectation read_expectation(LineReader& in, ValueReader& read,
                             const Scenario& setting) {
  return ExpectationReader(in, read, setting).expectation();
}

}  // namespace mondex::world
