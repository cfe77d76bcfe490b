#include "learn/schedule.hpp"

#include <array>

#include "gramlearn/text.hpp"
#include "learn/core/absorb.hpp"
#include "learn/core/block.hpp"
#include "learn/core/check.hpp"
#include "learn/core/operand.hpp"
#include "learn/lex/interpreter.hpp"
#include "learn/lex/kinds.hpp"
#include "learn/lex/vocabulary.hpp"
#include "learn/model/walk.hpp"
#include "learn/present/fallback.hpp"
#include "learn/present/proofread.hpp"
#include "learn/present/trial.hpp"
#include "learn/propose/fields.hpp"
#include "learn/propose/queue.hpp"
#include "learn/propose/siblings.hpp"

namespace gramlearn::learning {
namespace {

std::vector<Text> decoded(std::span<const std::string> words) {
  std::vector<Text> texts;
  for (const std::string& word : words) texts.push_back(decode(word));
  return texts;
}

// How many queries without a gain end the guessing. In a larger language each gain is harder to
// come by, and the user expects to wait longer.
std::uint64_t patience_over_characters(std::size_t nodes) { return 1100 + 25 * nodes; }

std::uint64_t patience_with_messages(std::size_t nodes) {
  return std::min<std::uint64_t>(600 + nodes * nodes / 2, 20'000);
}

std::uint64_t patience_without_messages(std::size_t nodes) {
  return std::min<std::uint64_t>(600 + nodes * nodes * nodes / 80, 25'000);
}

class Run {
 public:
  Run(std::span<const Text> seeds, const LearnOptions& options, Questioner& questioner,
      Findings& findings)
      : options_(options),
        questioner_(questioner),
        findings_(findings),
        reader_(questioner, seeds),
        lexicon_(reader_.lexicon),
        interpreter_(questioner, lexicon_),
        study_(lexicon_.alphabet, interpreter_, options.seed),
        queue_(study_),
        vocabulary_(decoded(options.vocabulary)) {}

  // Returns better seeds to start again from, if it may and the hypothesis has outgrown its own.
  std::vector<Text> go(std::span<const Text> seeds, bool may_restart) {
    struct Phase {
      const char* name;
      void (Run::*step)();
    };
    // Proofreading comes twice, so that a run that is stopped while guessing has had it too.
    static constexpr std::array phases{
        Phase{"seeds", &Run::learn_first_seeds},     Phase{"kinds of word", &Run::sort_words},
        Phase{"spellings", &Run::spell_words},       Phase{"new tokens", &Run::find_new_tokens},
        Phase{"proofreading", &Run::proofread},      Phase{"guesses", &Run::guess},
        Phase{"spellings", &Run::spell_words},       Phase{"proofreading", &Run::proofread},
        Phase{"random tests", &Run::test_at_random}, Phase{"spellings", &Run::spell_words},
        Phase{"scopes", &Run::settle_scopes}};
    if (reader_.seeds.empty()) return {};
    for (const auto& [name, step] : phases) {
      questioner_.enter_phase(name);
      (this->*step)();
      keep();
      if (may_restart && outgrown_) return better_seeds(seeds);
    }
    return {};
  }

 private:
  Emitted write(std::span<const Move> further = {}) {
    std::optional<Network> changed;
    if (!further.empty()) {
      changed = study_.network;
      for (const Move& move : further) changed->connect(move.from, move.label, move.to);
      changed->settle();
    }
    // Until its scope is known, a scoped token would stand everywhere.
    for (const auto& [token, scope] : study_.evidence.scoped) {
      if (std::ranges::count(details_.scopes, token, &TokenScope::token) > 0) continue;
      if (!changed) changed = study_.network;
      for (const StateId id : changed->live_states()) {
        if (changed->reader(id, token) != nullptr) changed->disconnect(id, Label::of(token));
      }
      changed->settle();
    }
    return emit(changed ? *changed : study_.network, lexicon_, details_);
  }

  void keep() {
    if (std::exchange(catching_up_, catching_up_ && findings_.foreseen.size() < first_seeds_))
      return;
    findings_.grammar =
        write(guessed_ ? find_line_ends(lexicon_, study_) : std::vector<Move>()).grammar;
    findings_.constraints = reader_.constraints();
    questioner_.note_progress(study_.network.size(), precision_);
  }

  // Returns whether the hypothesis lacked any.
  bool learn_seeds() {
    // In a tangled language generalising never ends, so it gets a share of each example.
    const std::uint64_t deadline = study_.grows_until;
    if (deadline == Study::never) {
      study_.earned = 500;
      study_.grows_until = questioner_.queries() + 30 * study_.earned;
    }
    bool learned = false;
    for (const Pieces& seed : reader_.seeds) {
      questioner_.oracle().check_budget();
      if (study_.stage == Study::Stage::growing && !has_budget_to_grow())
        study_.grows_until = study_.earned = 0;
      const Sentence sentence = sentence_of(seed);
      const bool lacked =
          !study_.explains(sentence) && study_.valid(sentence) && learn_sentence(study_, sentence);
      if (findings_.foreseen.size() < first_seeds_) findings_.foreseen.push_back(!lacked);
      if (!lacked) continue;
      learned = true;
      if (study_.stage == Study::Stage::growing || !lexicon_.free_layout) check_new_parts(study_);
      // Over characters, a guess widens a label for far less than an example does.
      if (!lexicon_.free_layout && findings_.foreseen.size() < first_seeds_)
        queue_.run({[](std::size_t) -> std::uint64_t { return 100; }, Queue::likely, 1000});
      keep();
    }
    study_.earned = 0;
    study_.grows_until = deadline;
    return learned;
  }

  void learn_first_seeds() {
    first_seeds_ = reader_.seeds.size();
    find_soft_keywords(questioner_, reader_);
    std::vector<Sentence> sentences;
    for (const Pieces& seed : reader_.seeds)
      study_.note_seed(sentences.emplace_back(sentence_of(seed)));
    if (lexicon_.free_layout) interpreter_.watch_refusals(sentences);
    const Sentence scaffold = lexicon_.find_keyword_brackets(sentences);
    Sentence brackets;
    // Commands have no expressions, and take any words in brackets.
    for (const char32_t code :
         lexicon_.free_layout&& lexicon_.bare_word == none ? openers : TextView()) {
      const Token token = lexicon_.find_literal({&code, 1});
      if (lexicon_.alphabet[token].closer != none) brackets += token;
    }
    for (const Token word : find_operand(study_, sentences, brackets))
      lexicon_.alphabet.tokens[word].also = lexicon_.name();
    check_new_parts(study_);
    if (lexicon_.free_layout)
      find_block(study_, sentences,
                 lexicon_.preamble == none ? Sentence() : Sentence{lexicon_.preamble});
    learn_seeds();
    // Constructs that no seed shows may use one of the two without the other.
    for (const Token token : scaffold) {
      lexicon_.alphabet.tokens[token].closer = none;
      lexicon_.alphabet.tokens[token].closes = false;
    }
  }

  void sort_words() {
    if (const Token name = lexicon_.name(); name != none) {
      const std::vector<Text> seen(lexicon_[name].seen.begin(), lexicon_[name].seen.end());
      find_reserved_words(questioner_, reader_, study_, seen);
    }
    split_kinds(questioner_, reader_, study_);
    learn_seeds();
  }

  void spell_words() { learn_spellings(questioner_, lexicon_, study_, details_.spellings); }

  void find_new_tokens() {
    constexpr std::size_t max_candidates = 300;
    const std::vector<Text> given = decoded(options_.words);
    std::vector<Text> words;
    if (lexicon_.free_layout) {
      words = given;
      words.insert(words.end(), vocabulary_.begin(), vocabulary_.end());
      widen_alphabet(questioner_, reader_, study_, details_.spellings, words);
      std::erase_if(words, [](const Text& word) { return !is_plain_word(word); });
      if (words.size() > max_candidates) words.resize(max_candidates);
    } else if (count_keywords(lexicon_) > 0) {
      std::ranges::copy_if(vocabulary_, std::back_inserter(words), [](const Text& word) {
        return word.size() > 1 && std::ranges::all_of(word, is_letter);
      });
      words.resize(std::min<std::size_t>(words.size(), 100));
    }
    study_.versions.pruned = 0;  // names now cover more tokens
    consolidate(study_);
    add_candidate_keywords(lexicon_, given, 1);
    add_candidate_keywords(lexicon_, words, 0.2);
    learn_seeds();
  }

  // What growing adds is imprecise until the later phases, so those keep a quarter of any budget.
  bool has_budget_to_grow() {
    const Budget& budget = options_.budget;
    const CachingOracle& oracle = questioner_.oracle();
    if (budget.max_queries && oracle.queries() > *budget.max_queries - *budget.max_queries / 4)
      findings_.guessing = StopReason::query_budget;
    if (budget.max_seconds && oracle.seconds() > 0.75 * *budget.max_seconds)
      findings_.guessing = StopReason::time_budget;
    return findings_.guessing == StopReason::finished;
  }

  void guess() {
    const std::size_t basis = study_.network.size();
    if (lexicon_.free_layout && !options_.black_box)
      findings_.cue = interpreter_.calibrate(study_).value_or("");
    find_leading_words(interpreter_, lexicon_, study_, vocabulary_);
    match_keywords_to_kinds(lexicon_, details_.spellings);
    if (!lexicon_.free_layout) rotate_fields(study_);
    const auto patience = !lexicon_.free_layout    ? patience_over_characters
                          : interpreter_.locates() ? patience_with_messages
                                                   : patience_without_messages;
    queue_.run({patience, 1e-5, lexicon_.free_layout ? 4'000 : 10'000 + 300 * study_.network.size(),
                lexicon_.free_layout ? 14U : 0U, [&] { return has_budget_to_grow(); }},
               [&] {
                 if (!learn_seeds()) keep();
               });
    if (lexicon_.free_layout && has_budget_to_grow())
      level_siblings(study_, questioner_.queries() / 25);
    guessed_ = true;
    outgrown_ = lexicon_.free_layout && basis < 40 && study_.network.size() > 5 * basis / 2 &&
                has_budget_to_grow();
  }

  // The seeds, with short valid inputs that show all that was found, and some longer ones.
  std::vector<Text> better_seeds(std::span<const Text> seeds) {
    const Network& network = study_.network;
    std::vector<Sentence> sentences;
    for (const Example& example : study_.evidence.examples) sentences.push_back(example.sentence);
    for (std::size_t tries = 0, wanted = sentences.size() + 24;
         tries < 400 && sentences.size() < wanted; ++tries) {
      const Sentence drawn =
          random_rest(network, network.rule(Network::root).start, study_.random, 12, 4);
      if (drawn.size() > 12 && drawn.size() < 120 && study_.valid(drawn))
        sentences.push_back(drawn);
    }
    std::vector<Text> texts(seeds.begin(), seeds.end());
    for (const Sentence& sentence : sentences) add_once(texts, lexicon_.write(sentence));
    std::ranges::stable_sort(texts, {}, &Text::size);
    return texts;
  }

  void test_at_random() {
    Pruner pruner(study_);
    Surface surface(questioner_, reader_, study_, details_);
    Fallback fallback(study_);
    double best = 0;
    bool settled = false;
    for (int round = 0, idle = 0; round < (lexicon_.free_layout ? 10 : 3) && idle < 3; ++round) {
      if (lexicon_.free_layout) {
        const Trial trial = try_out(write(), questioner_, lexicon_, study_);
        precision_ = trial.precision();
        if (!fallback.admits(*precision_)) {
          precision_ = fallback.best();
          ++idle;
          continue;
        }
        mend(trial, study_, pruner, surface);
      } else {
        precision_ = check_at_random(study_, 150 + 4 * study_.network.size());
      }
      const bool uncovered =
          (round == 1 || round == 2) && queue_.revisit(pruner.grown(), questioner_.queries() / 40);
      const bool lost = learn_seeds() || uncovered;
      settled = (!lexicon_.free_layout || round >= 5 || pruner.restore() == 0) && !lost &&
                *precision_ > 0.997;
      if (settled) break;
      idle = 1 - *precision_ < 0.85 * (1 - best) ? 0 : idle + 1;
      best = std::max(best, *precision_);
      // Each round of a large grammar is dear, and its last faults are each rare.
      if (*precision_ > 0.98 && study_.network.size() > 200 && round >= 2) idle += 2;
      keep();
    }
    if (lexicon_.free_layout && !settled)
      fallback.admits(try_out(write(), questioner_, lexicon_, study_).precision());
    // Where a seed and a refusal contradict each other within what the network can say, the seed
    // wins.
    for (const Pieces& seed : reader_.seeds) {
      if (const Sentence sentence = sentence_of(seed); study_.valid(sentence))
        learn_sentence(study_, sentence);
    }
    surface.narrow_kinds();
  }

  void settle_scopes() {
    details_.scopes = find_scopes(study_);
    if (details_.scopes.empty() || !lexicon_.free_layout) return;
    // A token may only have seemed to have a scope.
    const Trial trial = try_out(write(), questioner_, lexicon_, study_);
    const Sentence wrong = spoilers(study_, trial.valid, trial.refused);
    std::erase_if(details_.scopes,
                  [&](const TokenScope& scope) { return has(wrong, scope.token); });
  }

  void proofread() {
    find_interpolations(questioner_, lexicon_, study_, details_);
    find_contacts(questioner_, reader_, study_, details_);
  }

  const LearnOptions& options_;
  Questioner& questioner_;
  Findings& findings_;
  Reader reader_;
  Lexicon& lexicon_;
  Interpreter interpreter_;
  Study study_;
  Queue queue_;
  Details details_;
  std::vector<Text> vocabulary_;
  std::size_t first_seeds_ = 0;
  std::optional<double> precision_;
  bool guessed_ = false;
  bool outgrown_ = false;
  bool catching_up_ = findings_.grammar.has_value();  // with the grammar of an earlier run
};

}  // namespace

void run_schedule(std::span<const Text> seeds, const LearnOptions& options, Questioner& questioner,
                  Findings& findings) {
  questioner.enter_phase("tokens");
  // The tokens and the great nonterminals are found in the seeds, so poor seeds give poor ones.
  const std::vector<Text> better = Run(seeds, options, questioner, findings).go(seeds, true);
  if (better.empty()) return;
  findings.foreseen.clear();
  questioner.enter_phase("tokens");
  Run(better, options, questioner, findings).go(better, false);
  findings.foreseen.clear();
}

}  // namespace gramlearn::learning
