#include "tools/variants/load.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tools/variants/compile.hpp"
#include "tools/variants/guarded.hpp"
#include "world/errors.hpp"

namespace mondex::variants {
namespace {

[[noreturn]] void fail_to_load(const std::string& file) {
  throw world::BadInput(fmt::format("cannot load {}: {}", file, dlerror()));
}

/// The library is never closed, since the engines use it to the end.
void* open_library(const io::Path& path, const std::string& file) {
  const std::string what = "the start-up code of " + file;
  const Running running(what);
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) fail_to_load(file);
  return library;
}

template <class D>
const spec::Protocol<D>& described(void* library, const char* entry,
                                   const std::string& file) {
  const auto make = reinterpret_cast<const void* (*)()>(dlsym(library, entry));
  if (make == nullptr) fail_to_load(file);
  const std::string what = "describe in " + file;
  const Running running(what);
  try {
    return *static_cast<const spec::Protocol<D>*>(make());
  } catch (const std::exception& error) {
    throw world::BadInput(fmt::format("{}: describe: {}", file, error.what()));
  } catch (...) {
    throw world::BadInput(file + ": describe threw an exception");
  }
}

/// All that `describe` has said, in a form that does not depend on the domain.
template <class D>
std::string outline(const spec::Protocol<D>& protocol) {
  std::string text;
  const auto row = [&](const char* noun, std::string_view word, auto... cells) {
    text += fmt::format("\n{} {}", noun, word);
    ((text += fmt::format(" {}", static_cast<int>(cells))), ...);
  };
  const auto fields = [&](std::span<const spec::FieldRow> rows) {
    for (const spec::FieldRow& f : rows)
      row("field", f.word, f.type, f.keeper, f.choices.size());
  };
  const spec::Table& table = protocol.table;
  for (const spec::Operation& o : table.operations) {
    row("operation", o.word, o.op, o.by, o.takes, o.consumes, o.first);
    fields(o.arguments);
  }
  fields(table.fields);
  for (const spec::RefusalRow& r : table.refusals)
    row("refusal", r.word, r.refusal);
  const spec::ModelPurse<> first = table.issued(Purse<>{});
  text +=
      fmt::format("\nat first {} {}", first.card.words, first.account.words);
  for (const auto& m : table.kinds) row("message", m.word, m.kind, m.sender);
  for (const auto& s : table.honest_payment) row("step", "", s.party, s.op);
  for (const auto& list : {protocol.properties, protocol.hints}) {
    row("statements", "");
    for (const auto& each : list.of_payments) row("of a payment", each.name);
    for (const auto& each : list.of_pairs) row("of two payments", each.name);
    for (const auto& each : list.of_steps) row("of a step", each.name);
    for (const auto& each : list.of_purses) row("of a purse", each.name);
  }
  return text;
}

template <class D>
spec::Protocol<D> guarded(const spec::Protocol<D>& loaded, std::string suffix) {
  return (new Guarded<D>(loaded, std::move(suffix)))->protocol();
}

}  // namespace

Variant load(const std::string& file) {
  const Scratch folder;
  const Compiled compiled = compile(file, folder);
  void* library = open_library(compiled.library, file);
  const auto& native = described<Native>(library, kNativeEntry, file);
  // The first values of fields are terms, which are read and then dropped.
  const proofs::Context context;
  const auto& symbolic =
      described<proofs::Symbolic>(library, kSymbolicEntry, file);
  if (outline(native) != outline(symbolic)) {
    throw world::BadInput(file +
                          ": describe gives one table for machine words and "
                          "another for the prover's symbols");
  }
  Scratch::check_interrupt();
  return {guarded(native, " in " + file),
          guarded(symbolic, " in " + file + ", on the prover's symbols,"),
          compiled.literals};
}

}  // namespace mondex::variants
