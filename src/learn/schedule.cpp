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
#include "learn/structure/factor.hpp"
#include "learn/structure/merge.hpp"
#include "learn/structure/promote.hpp"
#include "learn/structure/repair.hpp"
#include "learn/structure/widen.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t min_round = 60;  // queries between two restructurings
constexpr std::size_t max_unfactored_states = 600;
constexpr double min_guess_chance = 0.006;
// Guessing ends when it has cost this many times what came before it.
constexpr double max_guess_ratio = 3;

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
    if (!informative.empty()) find_nonsense(informative.front());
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
  // Only an uncommon word can be scoped, or the seeds would have shown its scope nearly everywhere.
  void find_keywords(const std::vector<Sentence>& sentences) {
    constexpr std::size_t few = 4;
    std::vector<std::size_t> counts(lexicon_.size());
    for (const Sentence& sentence : sentences) {
      for (const Token token : std::set(sentence.begin(), sentence.end())) ++counts[token];
    }
    for (Token token = 0; token < lexicon_.size() && lexicon_.layout.free; ++token) {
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

  // Some parsers stop at the end of what they understand. An unopened bracket shows that.
  void find_nonsense(const Sentence& sentence) {
    if (!lexicon_.layout.free || sentence.empty()) return;
    Sentence nonsense;
    for (Token token = 0; token < lexicon_.size() && nonsense.size() < 4; ++token) {
      const TokenType& type = lexicon_[token];
      if (type.kind == TokenKind::literal && is_punctuation(type.text()[0]) &&
          study_.classes.bracket(token) <= 0) {
        nonsense += {token, token};
      }
    }
    nonsense += sentence.back();
    if (study_.valid(sentence + nonsense)) study_.nonsense = nonsense;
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
    questioner_.concurrently(pending.size(), [&](std::size_t at) { pending[at]->learn(); });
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

  void generalise() {
    Analogies analogies;
    Promotion promotion;
    Widening widen = widening();
    const double limit = static_cast<double>(questioner_.queries()) * (1 + max_guess_ratio);
    for (bool paying = true; paying && static_cast<double>(questioner_.queries()) < limit;) {
      questioner_.enter_phase("characters");
      std::size_t widened = widen.run(study_);
      if (widened > 0) settle(study_);
      questioner_.enter_phase("larger targets");
      widened += promotion.run(study_);
      questioner_.enter_phase("analogies");
      const Analogies::Result result =
          analogies.run(study_, std::max(5 * min_round, study_.cost() / 10), min_guess_chance);
      merge_states(study_);
      paying = result.confirmed + widened > 0 &&
               static_cast<double>(result.confirmed + widened) >=
                   min_guess_chance / 4 * static_cast<double>(result.asked);
      if (result.confirmed + widened > 0) restructure();
    }
  }

  void share_calls() {
    questioner_.enter_phase("calls");
    merge_nonterminals(study_);
    replay(study_);
    spread_calls(study_);
    lift_into_callees(study_);
    merge_states(study_);
    share_included_states(study_);
    prune(study_);
    replay(study_);
  }

  // Shares what is spelled out more than once, before any more is spent on the copies.
  void restructure() {
    share_calls();
    questioner_.enter_phase("factoring");
    if (factoring_.run(study_) > 0) share_calls();
    if (1) dissolve_needless(study_);
    merge_all_states(study_);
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
