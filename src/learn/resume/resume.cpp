#include "learn/resume/resume.hpp"

#include <optional>

#include "gramlearn/parse.hpp"
#include "learn/core/absorb.hpp"
#include "learn/core/calls.hpp"
#include "learn/core/check.hpp"
#include "learn/lex/interpreter.hpp"
#include "learn/resume/splice.hpp"
#include "learn/resume/terminals.hpp"

namespace gramlearn::learning {
namespace {

// Asks the oracle, unless it has been told what to presume.
class Presumer final : public Informant {
 public:
  Presumer(Questioner& questioner, const Lexicon& lexicon)
      : questioner_(questioner), interpreter_(questioner, lexicon) {}

  std::vector<bool> valid(std::span<const Sentence> sentences) override {
    questioner_.oracle().check_budget();
    return presumed ? std::vector<bool>(sentences.size(), *presumed)
                    : interpreter_.valid(sentences);
  }
  [[nodiscard]] std::uint64_t cost() const override { return interpreter_.cost(); }

  std::optional<bool> presumed;

 private:
  Questioner& questioner_;
  Interpreter interpreter_;
};

// A dry run, in which every test passes and every new call is refused. The study notes both, and so
// later asks only about what has been added.
void take_on_trust(Study& study, Presumer& informant) {
  choose_contexts(study.network);
  pass_tests(study);
  informant.presumed = false;
  share_calls(study);
  const std::uint64_t version = study.network.version();
  study.versions = {version, version, version, version, version};
  informant.presumed.reset();
}

void grow(Grammar& grammar, const Terminals& terminals, const LearnOptions& options,
          Questioner& questioner) {
  Presumer informant(questioner, terminals.lexicon());
  Study study(terminals.lexicon().alphabet, informant, options.seed);
  for (const Token token : terminals.scoped) study.network.set_scoped(token);
  const Loaded loaded = load_grammar(
      grammar, [&](const Expr& leaf) { return terminals.labels_of(leaf); }, study.network);
  take_on_trust(study, informant);
  const auto trusted = study.evidence.tested;
  const Network given = study.network;
  Network checked = given;
  const auto write = [&] {
    Grammar draft = terminals.draft;
    write_grown_rules(draft, loaded, given, checked,
                      [&](const Move& move) { return terminals.expr_of(move.label.tokens); });
    grammar = polish_changes(grammar, std::move(draft));
  };
  questioner.enter_phase("seeds");
  try {
    for (const Sentence& seed : terminals.seeds) study.note_seed(seed);
    for (const Sentence& seed : terminals.seeds) {
      questioner.oracle().check_budget();
      if (study.explains(seed) || !study.valid(seed)) continue;
      learn_sentence(study, seed);
      check_new_parts(study);
      checked = study.network;
      questioner.note_progress(checked.size(), std::nullopt);
    }
    start_pruning(study);
    study.evidence.tested = trusted;  // the faults that had to wait are found again
    check_new_parts(study);
    checked = study.network;
  } catch (const Stopped&) {
    write();
    throw;
  }
  write();
}

std::vector<Text> unparsed(const Grammar& grammar, std::span<const Text> seeds,
                           Questioner& questioner) {
  Parser parser(grammar, [&] {
    questioner.oracle().check_budget();
    return false;
  });
  std::vector<Text> found;
  std::ranges::copy_if(seeds, std::back_inserter(found),
                       [&](TextView seed) { return !parser.accepts(seed); });
  return found;
}

}  // namespace

void resume(Grammar& grammar, std::span<const Text> seeds, const LearnOptions& options,
            Questioner& questioner) {
  const std::vector<Text> lacking = unparsed(grammar, seeds, questioner);
  if (grammar.lexis && !lacking.empty()) {
    questioner.enter_phase("tokens");
    if (const auto terminals = token_terminals(grammar, lacking, questioner, options.seed)) {
      grow(grammar, *terminals, options, questioner);
      return;  // The lowered form is far too large to learn on for the sake of a stray seed.
    }
  }
  if (lacking.empty()) return;
  // Characters can say whatever the declarations cannot.
  grammar = lower(grammar);
  grow(grammar, *character_terminals(grammar, lacking, questioner), options, questioner);
}

}  // namespace gramlearn::learning
