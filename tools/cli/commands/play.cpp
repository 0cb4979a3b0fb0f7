// `mondex play` lets the user be the hostile terminal.
#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/io/prompt.hpp"
#include "tools/io/text_file.hpp"
#include "tools/report/replay_formats.hpp"
#include "tools/variants/variant.hpp"
#include "world/scenario/game.hpp"
#include "world/text/line_reader.hpp"

namespace mondex::cli {

struct PlayCommand final : Command {
  std::string file;
  std::string variant;
  world::Checks checks = world::Checks::all;

  void declare(Flags& flags) override {
    declare_variant(flags, variant);
    declare_only_safety(flags, checks);
    flags.path("scenario", file,
               "Start after this; default: alice and bob hold 10 each");
  }

  [[nodiscard]] Exit run() const override;
};

namespace {

constexpr const char* kTwoPurses = "purse alice 10\npurse bob 10\n";
constexpr std::size_t kMovesShown = 30;

constexpr const char* kHowToPlay =
    R"(You are the terminal between these cards. You can start payments, and deliver
any message that a card has sent: late, twice, or to the wrong card. Can you
change the sum of the three totals?

  3                        make the move of that number
  alice startFrom bob 3 0  have alice start to pay 3 to bob, whose next is 0
  bob startTo alice 3 0    have bob start to take it, and send a req
  alice req                deliver the latest req; likewise val and ack
  bob val alice>bob:3@0,0  deliver the val of this payment
  bob abort                have bob give up his payment
  undo                     take back your last line
  save FILE                save the run as a scenario
  moves                    list all the numbered moves
  help, quit

Any other line of a scenario works too, such as `purse carol 5`.
)";

class Dialogue {
 public:
  Dialogue(const PlayCommand& command, world::Game& game, std::ostream& out)
      : command_(command), game_(game), out_(out) {}

  void begin() {
    out_ << "You are the terminal. Type a move's number, a line of a scenario, "
            "or help.\n";
    if (!change_.empty()) out_ << "The variant: " << change_ << '\n';
    tell_any_violation();
    show(kMovesShown);
  }

  /// Returns false once the user has had enough. Throws BadInput.
  bool obey(const std::string& line, std::size_t number) {
    world::LineReader words(line, "");
    if (!words.next_line()) return true;
    const std::string first(words.left().front());
    const std::string order = world::folded(first);
    if (order == "save" && !is_name(first)) {
      save(line.substr(line.find(first) + first.size()));
    } else if (words.left().size() > 1) {
      if (order == "undo" && !is_name(first))
        throw world::BadInput("undo takes back one line at a time");
      enter(line, number);
    } else if (order == "quit" || order == "exit") {
      return false;
    } else if (order == "help" || order == "?") {
      out_ << kHowToPlay;
    } else if (order == "moves") {
      show(SIZE_MAX);
    } else if (order == "undo") {
      undo();
    } else {
      enter(is_name(first) && !is_number(first) ? line : numbered_move(first),
            number);
    }
    return true;
  }

 private:
  static bool is_number(const std::string& word) {
    return word.find_first_not_of("0123456789") == std::string::npos;
  }

  [[nodiscard]] const world::Labels& labels() const {
    return game_.scenario().labels;
  }

  [[nodiscard]] bool is_name(const std::string& word) const {
    return std::ranges::any_of(labels().by_name(), [&](const auto& each) {
      return each.second == word;
    });
  }

  [[nodiscard]] std::string numbered_move(const std::string& word) const {
    if (!is_number(word)) {
      throw world::BadInput(world::quoted(word) +
                            " is no move or command; help lists them");
    }
    if (moves_.empty()) throw world::BadInput("there is no numbered move");
    return labels().text(
        moves_[decimal<std::size_t>(word, 1, moves_.size()) - 1]);
  }

  void enter(const std::string& line, std::size_t number) {
    using Entered = world::Game::Entered;
    const world::Replay& replay = game_.replay();
    const auto last_faults = [&] {
      return replay.scenes.empty() ? replay.first_faults
                                   : replay.scenes.back().faults;
    };
    const std::size_t known = last_faults().size();
    const Entered entered = game_.enter(line, number);
    if (entered == Entered::expectation) {
      out_ << (last_faults().size() == known
                   ? "That is so.\n"
                   : "VIOLATED " + last_faults().back() + "\n");
      return;
    }
    if (entered == Entered::step) tell_step();
    // A declaration holds from the start, so it can change the whole run.
    if (entered == Entered::declaration) tell_any_violation();
    show(kMovesShown);
  }

  void tell_any_violation() const {
    if (game_.replay().verdict() != world::Verdict::violated) return;
    formats::write_explanation(out_ << '\n', game_.replay(), "");
    out_ << "VIOLATED " << game_.replay().faults().front() << '\n';
  }

  void tell_step() const {
    const world::Replay& replay = game_.replay();
    const world::Scene& scene = replay.scenes.back();
    if (scene.harm && replay.worst_step() == replay.scenes.size())
      formats::write_explanation(out_, replay, "");
    out_ << fmt::format("Step {}: {}\n", replay.scenes.size(), scene.action);
    formats::write_outcome(out_, scene, "  ");
  }

  void undo() {
    if (!game_.undo()) throw world::BadInput("there is nothing to undo");
    out_ << fmt::format("Back after {}.\n",
                        counted(game_.scenario().lines.size(), "step"));
    show(kMovesShown);
  }

  void save(std::string file) const {
    file.erase(std::min(file.find(" #"), file.size()));
    file.erase(0, file.find_first_not_of(" \t'\""));
    file.erase(file.find_last_not_of(" \t'\"") + 1);
    if (file.empty() || file == io::kStandardStream)
      throw world::BadInput("name a file, as in `save mine.scenario`");
    io::write_text(file, write_scenario(game_.scenario()));
    const std::string& variant = command_.variant;
    out_ << fmt::format(
        "Saved. To see it again: mondex replay {}{}{}\n", shell_word(file),
        command_.checks == world::Checks::safety ? " --only safety" : "",
        variant.empty() ? "" : " --variant " + shell_word(variant));
  }

  void show(std::size_t most) {
    out_ << '\n';
    for (const auto& [name, purse] : game_.run().world().purses())
      out_ << fmt::format("{}: {}\n", labels().text(name),
                          labels().text(purse));
    const auto [in_purses, in_transit, lost] = game_.run().totals();
    out_ << fmt::format("in purses {} + in transit {} + lost {} = {}\n\n",
                        in_purses, in_transit, lost, game_.run().sum());
    moves_ = game_.moves();
    for (std::size_t i = 0; i < std::min(moves_.size(), most); ++i)
      out_ << fmt::format("{:4}  {}\n", i + 1, labels().text(moves_[i]));
    if (moves_.size() > most) {
      out_ << fmt::format("      and {} more, which `moves` lists\n",
                          moves_.size() - most);
    }
  }

  const PlayCommand& command_;
  world::Game& game_;
  std::ostream& out_;
  std::string change_ = variants::change_of(command_.variant);
  std::vector<spec::Step<>> moves_;
};

/// Returns the errors, each of which has cost nothing.
std::vector<std::string> take_lines(Dialogue& dialogue, std::ostream& out) {
  io::Prompt prompt;
  std::vector<std::string> errors;
  for (std::size_t number = 1;; ++number) {
    try {
      const std::optional<std::string> line = prompt.read_line("> ");
      if (!line) return errors;
      if (!prompt.has_person()) out << "> " << *line << '\n';
      if (!dialogue.obey(*line, number)) return errors;
    } catch (const world::BadInput& error) {
      out << "Nothing was done: " << error.what() << '\n';
      errors.push_back(fmt::format("line {}: {}", number, error.what()));
    }
  }
}

}  // namespace

Exit PlayCommand::run() const {
  const spec::Protocol<> protocol = variants::find(variant).native;
  const std::string text =
      file.empty() ? kTwoPurses : io::read_text(file, world::kMaxScenarioBytes);
  world::Game game(protocol, world::parse_scenario(text, file, protocol.table),
                   checks);
  std::ostream& out = json ? std::cerr : std::cout;
  Dialogue dialogue(*this, game, out);
  dialogue.begin();
  const std::vector<std::string> errors = take_lines(dialogue, out);
  if (json) {
    Json report = formats::to_json(game.replay());
    report["moves"] = Json::array();
    for (const spec::Step<>& move : game.moves())
      report["moves"].push_back(game.scenario().labels.text(move));
    report["mistakes"] = errors;
    print_json(report);
  }
  return exit_status(game.replay().verdict());
}

CommandPtr play_command() { return std::make_unique<PlayCommand>(); }

}  // namespace mondex::cli
