#include "learn/schedule.hpp"

#include <set>

#include "gramlearn/text.hpp"
#include "learn/course.hpp"
#include "learn/lexicon/classify.hpp"
#include "learn/lexicon/layout.hpp"
#include "learn/new_tokens.hpp"
#include "learn/proofread.hpp"
#include "learn/structure/analogy.hpp"
#include "learn/structure/calls.hpp"
#include "learn/structure/companions.hpp"
#include "learn/structure/excerpts.hpp"
#include "learn/structure/factor.hpp"
#include "learn/structure/merge.hpp"
#include "learn/structure/promote.hpp"
#include "learn/structure/repair.hpp"
#include "learn/structure/widen.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t min_round = 60;  // queries between two restructurings
constexpr std::size_t max_unfactored_states = 600;
// A guess is asked if its chance of success, times the square of the edges, reaches this.
constexpr double min_expected_gain = 4;
// Guessing, with the repairs that it causes, ends at these costs even if it still pays.
constexpr std::size_t guessing_cost_per_edge = 200;
constexpr std::size_t max_guessing_cost = 40'000;
constexpr std::size_t max_syntax_cost = 72000;
constexpr std::size_t long_seed = 40;  // tokens
constexpr int max_barren_rounds = 4;

class Schedule {
 public:
  Schedule(std::span<const Text> seeds, Course& course, const LearnOptions& options,
           Findings& findings)
      : seeds_(seeds),
        course_(course),
        study_(course.syntax),
        lexicon_(course.tokenizer.lexicon),
        questioner_(course.questioner),
        options_(options),
        findings_(findings) {}

  void run(const std::vector<Sentence>& informative) {
    questioner_.enter_phase("token classes");
    study_.classes = classify_tokens(informative, lexicon_, questioner_);
    find_keywords(informative);
    find_soft_keywords();
    study_.has_running_text = !lexicon_.layout.free && !course_.tokenizer.constraints.empty();
    study_.permissive = is_permissive(informative);
    if (!informative.empty()) compose_nonsense(informative.front());
    if (!informative.empty() && informative.front().size() > long_seed) learn_excerpts(informative);
    learn_seeds();
    questioner_.enter_phase("new tokens");
    try_unseen_quotes(study_, lexicon_, questioner_);
    learn_spellings();
    questioner_.enter_phase("new tokens");
    try_unseen_operators(study_, lexicon_, questioner_);
    try_unseen_brackets(study_, lexicon_, questioner_);
    try_names_as_keywords(study_, lexicon_, questioner_);
    try_words(words_in_prose(seeds_, lexicon_), study_, lexicon_, questioner_);
    try_words(options_.words, study_, lexicon_, questioner_);
    generalise();
    questioner_.enter_phase("repair");
    prune(study_);
    const SampleResult last = polish(study_, 2 * min_round + study_.network.live_edges().size());
    questioner_.enter_phase("proofreading");
    proofread(course_);
    keep(last);
  }

 private:
  // Whether most sentences survive the swap of two of their characters. Names that must agree need
  // calls, however free the text around them is.
  bool is_permissive(std::vector<Sentence> sentences) {
    constexpr std::size_t trials = 24;
    std::erase_if(sentences, [](const Sentence& sentence) { return sentence.size() < 4; });
    if (lexicon_.layout.free || study_.has_running_text || sentences.empty()) return false;
    std::vector<Sentence> mutants;
    for (std::size_t tries = 0; tries < 8 * trials && mutants.size() < trials; ++tries) {
      Sentence mutant = study_.random.pick(sentences);
      Token& left = mutant[study_.random.below(mutant.size())];
      Token& right = mutant[study_.random.below(mutant.size())];
      if (study_.classes.leader(left) == study_.classes.leader(right)) continue;
      std::swap(left, right);
      mutants.push_back(std::move(mutant));
    }
    const std::vector<bool> answers = study_.valid(mutants);
    return 3 * static_cast<std::size_t>(std::count(answers.begin(), answers.end(), true)) >
           answers.size();
  }

  // Only an uncommon word can be scoped, or the seeds would have shown its scope nearly everywhere.
  void find_keywords(const std::vector<Sentence>& sentences) {
    constexpr std::size_t few = 4;
    std::vector<std::size_t> counts(lexicon_.size());
    for (const Sentence& sentence : sentences) {
      for (const Token token : std::set(sentence.begin(), sentence.end())) ++counts[token];
    }
    for (Token token = 0; token < lexicon_.size() && lexicon_.layout.free; ++token) {
      if (lexicon_[token].is_open()) study_.open_tokens += token;
      if (lexicon_[token].kind == TokenKind::literal && study_.classes.bracket(token) == 0 &&
          few * counts[token] <= sentences.size()) {
        study_.keywords += token;
      }
    }
    study_.network.set_uncommon(study_.keywords);
  }

  void find_soft_keywords() {
    for (Token token = 0; token < lexicon_.size() && study_.soft_keywords.empty(); ++token) {
      if (lexicon_[token].kind != TokenKind::word) continue;
      study_.name = token;
      for (const Text& word : lexicon_[token].seen) {
        const Text text = lexicon_[token].any_case ? lowered(word) : word;
        if (lexicon_.has_literal(text)) study_.soft_keywords += lexicon_.literal(text);
      }
    }
  }

  // Unopened brackets and doubled signs, which only a parser that has stopped reading accepts.
  void compose_nonsense(const Sentence& sentence) {
    if (!lexicon_.layout.free || sentence.empty()) return;
    Sentence nonsense;
    for (Token token = 0; token < lexicon_.size() && nonsense.empty(); ++token) {
      if (study_.classes.bracket(token) < 0) nonsense += {token, token};
    }
    for (Token token = 0; token < lexicon_.size() && nonsense.size() < 4; ++token) {
      const TokenType& type = lexicon_[token];
      if (type.kind == TokenKind::literal && is_punctuation(type.text()[0]) &&
          study_.classes.bracket(token) <= 0) {
        nonsense += {token, token};
      }
    }
    study_.nonsense = nonsense + sentence.back();
  }

  // When even the shortest seed is long, starting on it would unroll its nesting level by level.
  void learn_excerpts(const std::vector<Sentence>& sentences) {
    const int max_refusals = 60;
    int refusals = 0;
    for (const Sentence& excerpt : likely_excerpts(sentences, study_.classes)) {
      questioner_.enter_phase("seeds");
      if (study_.explains({Network::root, excerpt})) continue;
      if (!study_.valid(excerpt)) {
        if (++refusals == max_refusals) break;
        continue;
      }
      add_example(study_, {.phrase = excerpt, .seed = true});
      share_calls();
    }
    questioner_.enter_phase("repair");
    settle(study_);
  }

  void learn_seeds() {
    Tokenizer& tokenizer = course_.tokenizer;
    std::size_t calls_due = study_.cost() + min_round;
    std::size_t due = max_unfactored_states;
    for (std::size_t seed = 0; seed < tokenizer.size(); ++seed) {
      questioner_.enter_phase("seeds");
      std::optional<Sentence> sentence = tokenizer.presumed(seed);
      if (!study_.explains({Network::root, *sentence})) sentence = tokenizer.confirmed(seed);
      if (!sentence) continue;
      study_.classes.grow(lexicon_.size());
      add_example(study_, {.phrase = std::move(*sentence), .seed = true});
      merge_states(study_);
      if (study_.cost() >= calls_due) {
        share_calls();
        calls_due = study_.cost() + std::max(min_round, study_.cost() / 8);
      }
      // Nonterminals are best chosen with all the evidence in, but copies must not pile up.
      if (study_.network.live_states().size() < due) continue;
      restructure();
      due = study_.network.live_states().size() + max_unfactored_states;
    }
    // Wrong merges and scoped words would mislead factoring.
    share_calls();
    questioner_.enter_phase("repair");
    settle(study_);
    questioner_.enter_phase("proofreading");
    proofread_briefly(course_);
    keep({});
    restructure();
  }

  void learn_spellings() {
    questioner_.enter_phase("spellings");
    std::vector<Spelling*> pending;
    for (Token token = 0; token < lexicon_.size(); ++token) {
      if (!lexicon_[token].is_open() || lexicon_[token].spelled_like != none) continue;
      const auto added = course_.spellings.try_emplace(token, lexicon_[token], lexicon_.layout.free,
                                                       questioner_, study_.random.next());
      pending.push_back(&added.first->second);
    }
    questioner_.concurrently(pending.size(),
                             [&](std::size_t at) { pending[at]->learn([&] { keep({}); }); });
    keep({});
  }

  [[nodiscard]] Widening widening() const {
    Sentence characters;
    Sentence words;
    for (Token token = 0; token < lexicon_.size() && !lexicon_.layout.free; ++token) {
      if (lexicon_[token].kind == TokenKind::character) characters += token;
      if (lexicon_[token].kind == TokenKind::word && lexicon_[token].spelled_like == none)
        words += token;
    }
    // Beside whole words, a letter on its own would only be a shorter word.
    std::erase_if(characters, [&](Token token) {
      return !words.empty() && is_ascii(token) && (is_word(token) || is_blank(token));
    });
    return {characters, words};
  }

  // Guesses grow with the square of the grammar, and each one confirmed is worth more in a large
  // one.
  void generalise() {
    Analogies analogies;
    Promotion promotion;
    Companions companions;
    Widening widen = widening();
    const std::size_t allowance =
        std::min({max_syntax_cost - std::min(study_.cost(), max_syntax_cost * 7 / 8),
                  max_guessing_cost, guessing_cost_per_edge * study_.network.live_edges().size()});
    study_.cost_limit = study_.cost() + allowance;
    std::size_t unshared = 0;
    for (int barren = 0; barren < max_barren_rounds && !study_.over_budget();) {
      const std::size_t edges = study_.network.live_edges().size();
      questioner_.enter_phase("characters");
      std::size_t gained = widen.run(study_);
      if (gained > 0) settle(study_);
      questioner_.enter_phase("wider edges");
      gained += promotion.run(study_);
      if (lexicon_.layout.free) gained += companions.run(study_);
      questioner_.enter_phase("analogies");
      const Analogies::Result result = analogies.run(
          study_, std::max(5 * min_round, allowance / 16) / (study_.permissive ? 4 : 1),
          min_expected_gain / static_cast<double>(edges * edges + 1));
      gained += result.confirmed;
      barren = gained > 0 ? 0 : barren + 1;
      merge_states(study_);
      unshared += gained;
      if (unshared > edges / 8) {
        unshared = 0;
        restructure();
      } else if (gained > 0) {
        test_and_keep();
      }
    }
    if (unshared > 0 && !study_.over_budget()) restructure();
  }

  void share_calls() {
    questioner_.enter_phase("calls");
    avoid_rare_access(study_);
    merge_nonterminals(study_);
    replay(study_);
    if (!study_.permissive) {
      spread_calls(study_);
      lift_into_callees(study_);
    }
    merge_states(study_);
    if (!study_.deterministic()) share_included_states(study_);
    prune(study_);
    replay(study_);
  }

  // Shares what is spelled out more than once, before any more is spent on the copies.
  void restructure() {
    share_calls();
    questioner_.enter_phase("factoring");
    if (!study_.permissive && factoring_.run(study_) > 0) share_calls();
    if (1) dissolve_needless(study_);
    merge_all_states(study_);
    test_and_keep();
  }

  void test_and_keep() {
    questioner_.enter_phase("repair");
    prune(study_);
    settle(study_);
    const SampleResult result = test_at_random(study_, study_.network.live_edges().size() / 4);
    settle(study_);
    keep(result);
  }

  void keep(SampleResult latest) {
    findings_ = {course_.model(), course_.tokenizer.constraints};
    for (const ScopedWord& word : study_.scoped_words) {
      findings_.constraints.push_back({quote(encode(lexicon_[word.token].text())) +
                                           " is valid only inside certain constructs, at any depth",
                                       encode(lexicon_.write(word.accepted)),
                                       encode(lexicon_.write(word.rejected))});
    }
    if (latest.drawn > 0)
      precision_ = 1 - static_cast<double>(latest.failed) / static_cast<double>(latest.drawn);
    questioner_.note_progress(study_.network.live_edges().size(), precision_);
  }

  std::span<const Text> seeds_;
  Course& course_;
  Study& study_;
  Lexicon& lexicon_;
  Questioner& questioner_;
  const LearnOptions& options_;
  Findings& findings_;
  Factoring factoring_;
  std::optional<double> precision_;
};

}  // namespace

void run_schedule(std::span<const Text> seeds, const LearnOptions& options, Questioner& questioner,
                  Findings& findings) {
  questioner.enter_phase("layout");
  Layout layout = discover_layout(seeds, questioner);
  questioner.check_consistency();
  questioner.enter_phase("tokens");
  // Where blanks turn out to matter after all, as in indentation, characters are the safe tokens.
  for (const Layout& attempt : {layout, Layout{}}) {
    Course course(seeds, attempt, questioner, options.seed);
    const std::vector<Sentence> informative = course.tokenizer.informative_sentences();
    if (attempt.free && course.tokenizer.success() < 0.7) continue;
    Schedule(seeds, course, options, findings).run(informative);
    return;
  }
}

}  // namespace gramlearn::learning
