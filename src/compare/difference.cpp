// The search runs from cheap to costly: a small share of the exhaustive search, a shortest sentence
// through each alternative, the rest of the exhaustive search, short and long random sentences,
// and the shortest sentences with every letter of their classes. It stops at the first witness.

#include "compare/difference.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <tuple>

#include "compare/sampler.hpp"
#include "compare/sentences.hpp"
#include "gramlearn/budget.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/limits.hpp"
#include "gramlearn/parse.hpp"
#include "gramlearn/passes.hpp"

namespace gramlearn {
namespace {

constexpr std::size_t max_exhaustive_length = 1000;       // bounds the recursion of WordSets
constexpr std::uint64_t max_exhaustive_work = 1U << 31U;  // keeps its numbers within 32 bits
constexpr std::uint64_t first_share_of_work = 64;
constexpr std::size_t combination_length = 40;
constexpr std::size_t max_shrink_attempts = 5000;

// The sentences of `root`, over dense codes.
Bnf dense_bnf(const Grammar& grammar, RuleId root, const Alphabet& alphabet) {
  Bnf bnf = to_bnf(grammar, Recursion::right);
  const auto exchange_root = [root = static_cast<Symbol>(root)](Symbol& symbol) {
    if (symbol == root || symbol == start_symbol) {
      symbol = root - symbol;
    }
  };
  for (auto& [head, body] : bnf.productions) {
    exchange_root(head);
    std::ranges::for_each(body, exchange_root);
  }
  const auto dense = [&letters = alphabet.letters()](char32_t letter) {
    return static_cast<char32_t>(std::ranges::lower_bound(letters, letter) - letters.begin()) +
           first_dense_code;
  };
  for (CharSet& chars : bnf.terminals) {
    std::vector<CharSet::Range> ranges;
    for (const auto& [low, high] : chars.ranges()) {
      ranges.push_back({dense(low), dense(high)});
    }
    chars = CharSet(std::move(ranges));
  }
  return trim(bnf);
}

// Most comparisons of a learning run end before they sample, so the rest is built on demand.
struct ComparedGrammar {
  ComparedGrammar(Bnf dense, WordSets& sets) : bnf(std::move(dense)), sentences(bnf, sets) {}

  Bnf bnf;
  Sentences sentences;
  std::optional<Sampler> sampler;
  std::optional<Parser> parser;
};

class DifferenceSearch {
 public:
  DifferenceSearch(Bnf first, Bnf second, const CompareOptions& options)
      : options_(options),
        interrupted_(
            watch_budget({.max_seconds = options.max_seconds, .interrupted = options.interrupted})),
        sets_(interrupted_),
        sides_{ComparedGrammar(std::move(first), sets_),
               ComparedGrammar(std::move(second), sets_)} {}

  Comparison run(WitnessWanted wanted) {
    try {
      search(wanted);
    } catch (const Stopped& stopped) {
      if (!options_.max_seconds || stopped.reason() != StopReason::time_budget) {
        throw;
      }
      result_.out_of_time = true;
    }
    for (const auto& [length, random] : agreed_) {
      if (length >= result_.agree_below) {
        ++(random ? result_.random_samples : result_.alternative_samples);
        result_.longest_sample = std::max(result_.longest_sample, length);
      }
    }
    if (result_.witness) {
      result_.witness->shortest = result_.witness->length <= result_.agree_below;
    }
    return result_;
  }

 private:
  using Clock = std::chrono::steady_clock;
  struct Alternative {
    std::uint64_t length;
    std::size_t side;
    ProductionId production;

    auto operator<=>(const Alternative&) const = default;
  };

  void search(WitnessWanted wanted) {
    search_exhaustively(options_.max_work / first_share_of_work);
    if (!result_.witness) {
      prepare_sampling();
      stage_start_ = Clock::now();
      sample_alternatives();
    }
    if (!result_.witness || wanted == WitnessWanted::shortest) {
      search_exhaustively(options_.max_work);
    }
    for (const auto sample :
         {&DifferenceSearch::sample_combinations, &DifferenceSearch::sample_randomly,
          &DifferenceSearch::sample_letters}) {
      if (!result_.witness) {
        stage_start_ = Clock::now();
        (this->*sample)();
      }
    }
  }

  void search_exhaustively(std::uint64_t work) {
    sets_.allow_work(work);
    result_.out_of_work = false;
    try {
      for (std::size_t& length = result_.agree_below; length <= options_.max_length; ++length) {
        if (result_.witness && result_.witness->length == length) {
          return;
        }
        const WordSets::Set first = sides_[0].sentences.of_length(length);
        const WordSets::Set second = sides_[1].sentences.of_length(length);
        if (first != second) {
          const auto [word, in_first] = sets_.first_difference(first, second);
          result_.witness = {word, length, in_first};
          return;
        }
      }
    } catch (const WordSets::OutOfWork&) {
      result_.out_of_work = true;
    }
  }

  void prepare_sampling() {
    for (std::size_t side = 0; side < sides_.size(); ++side) {
      const Bnf& bnf = sides_[side].bnf;
      const Sampler& sampler = sides_[side].sampler.emplace(bnf, options_.seed + side);
      sides_[side].parser.emplace(bnf, interrupted_);
      for (ProductionId production = 0; production < bnf.productions.size(); ++production) {
        if (const auto length = sampler.length_through(production); length <= Sampler::max_length) {
          alternatives_.push_back({length, side, production});
        }
      }
    }
    std::ranges::sort(alternatives_);
  }

  // Each of the four kinds of sampling gets a quarter of the time.
  bool may_continue() {
    stop_if(interrupted_);
    const std::chrono::duration<double> spent = Clock::now() - stage_start_;
    const bool late =
        options_.max_sample_seconds > 0 && 4 * spent.count() > options_.max_sample_seconds;
    result_.out_of_time = result_.out_of_time || late;
    return !late;
  }

  // Checks a sentence of one side against the other. False ends the sampling.
  bool agree(const Word& word, std::size_t side, bool random) {
    if (result_.witness || !may_continue()) {
      return false;
    }
    if (word.size() < result_.agree_below || !sampled_.insert(word).second) {
      return true;
    }
    if (!sides_[1 - side].parser->accepts(word)) {
      result_.witness = {word, word.size(), side == 0};
      return false;
    }
    agreed_.emplace_back(word.size(), random);
    return true;
  }

  void sample_alternatives() {
    for (const auto& [length, side, production] : alternatives_) {
      if (length >= result_.agree_below &&
          !agree(sides_[side].sampler->shortest_through(production), side, false)) {
        return;
      }
    }
  }

  void sample_letters() {
    for (const auto& [length, side, production] : alternatives_) {
      if (length < result_.agree_below) {
        continue;
      }
      for (const Word& word : sides_[side].sampler->with_each_letter(production)) {
        if (!agree(word, side, false)) {
          return;
        }
      }
    }
  }

  // Short random sentences show how the alternatives of neighbouring rules combine.
  void sample_combinations() {
    for (std::size_t round = 0; round < options_.samples_per_alternative; ++round) {
      for (const auto& [length, side, production] : alternatives_) {
        if (!agree(
                sides_[side].sampler->draw_through(production, combination_length, round % 4 == 3),
                side, true)) {
          shrink_witness();
          return;
        }
      }
    }
  }

  void sample_randomly() {
    for (std::size_t draw = 1; draw <= options_.samples; ++draw) {
      const std::size_t extra =
          (options_.sample_length * draw + options_.samples - 1) / options_.samples;
      for (std::size_t side = 0; side < sides_.size(); ++side) {
        const std::optional<Word> word = sides_[side].sampler->draw(extra);
        if (word && !agree(*word, side, true)) {
          shrink_witness();
          return;
        }
      }
    }
  }

  // Cuts out parts, longest first, as long as the grammars still disagree.
  void shrink_witness() {
    if (!result_.witness) {
      return;
    }
    Witness& witness = *result_.witness;
    std::size_t attempts = 0;
    for (std::size_t cut = witness.length; cut > 0; --cut) {
      for (std::size_t begin = 0;
           begin + cut <= witness.length && witness.length - cut >= result_.agree_below;) {
        if (++attempts > max_shrink_attempts || !may_continue()) {
          return;
        }
        const Word shorter = Word(witness.text).erase(begin, cut);
        const bool in_first = sides_[0].parser->accepts(shorter);
        if (in_first != sides_[1].parser->accepts(shorter)) {
          witness = {shorter, shorter.size(), in_first};
        } else {
          ++begin;
        }
      }
    }
  }

  const CompareOptions& options_;
  std::function<bool()> interrupted_;
  WordSets sets_;
  std::array<ComparedGrammar, 2> sides_;
  std::vector<Alternative> alternatives_;
  absl::flat_hash_set<Word> sampled_;
  std::vector<std::pair<std::size_t, bool>> agreed_;  // length, and whether it was drawn at random
  Clock::time_point stage_start_;
  Comparison result_;
};

}  // namespace

void check_compare_options(const CompareOptions& options) {
  const auto require = [](std::uint64_t value, std::uint64_t limit, const char* what) {
    if (value > limit) {
      throw InputError(fmt::format("{} of {} is too much; use at most {}", what, value, limit));
    }
  };
  require(options.max_length, max_exhaustive_length, "an exhaustive length");
  require(options.max_work, max_exhaustive_work, "a work limit");
  require(options.sample_length, Sampler::max_length, "a sample length");
  require(options.samples_per_alternative, limits::corpus_inputs, "a sample count");
  require(options.samples, limits::corpus_inputs, "a sample count");
}

Comparison find_difference(const Grammar& first, const Grammar& second, RuleId root,
                           const Alphabet& alphabet, const CompareOptions& options,
                           WitnessWanted wanted) {
  Comparison result =
      DifferenceSearch(dense_bnf(first, root, alphabet), dense_bnf(second, root, alphabet), options)
          .run(wanted);
  result.unit = alphabet.unit();
  if (result.witness) {
    for (char32_t& code : result.witness->text) {
      code = alphabet.letters()[code - first_dense_code];
    }
  }
  return result;
}

}  // namespace gramlearn
