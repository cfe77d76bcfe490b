// Equivalence by sampling (Angluin 1988). The draws come from one distribution that the seeds fix
// in advance. Query i tests ln(i(i+1)/delta)/epsilon of them, so a hypothesis with error above
// epsilon passes it with probability below delta/(i(i+1)), and these add up to less than delta. The
// seeds and samples of the hypothesis are tested too: they find faults sooner, but prove nothing.

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "generate/random.hpp"
#include "gramlearn/budget.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/generate.hpp"
#include "gramlearn/parse.hpp"
#include "gramlearn/teacher.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn {
namespace {

constexpr std::size_t max_seed_letters = 1000;  // the learners ask about every substring
constexpr double min_epsilon = 1e-5;
constexpr std::size_t hypothesis_samples = 200;
constexpr std::size_t questions_per_batch = 64;

// A seed, a random string, or a seed after a few edits, which lies near the language's border.
class Draws {
 public:
  Draws(std::vector<Word> seeds, std::u32string letters, std::uint64_t seed)
      : seeds_(std::move(seeds)), letters_(std::move(letters)), random_(seed) {}

  Word next() {
    if (below(4) == 0) {
      return random_letters(below(2 + below(12)));
    }
    Word word = seeds_[below(seeds_.size())];
    for (std::size_t edits = below(4); edits > 0; --edits) {
      edit(word);
    }
    return word;
  }

 private:
  std::size_t below(std::size_t bound) { return random_.below(bound); }

  Word random_letters(std::size_t length) {
    Word word(letters_.empty() ? 0 : length, 0);
    std::ranges::generate(word, [&] { return letters_[below(letters_.size())]; });
    return word;
  }

  // Short spans are likelier than long ones.
  std::pair<std::size_t, std::size_t> span_of(const Word& word) {
    const std::size_t begin = below(word.size() + 1);
    return {begin, below(1 + below(word.size() - begin + 1))};
  }

  void edit(Word& word) {
    const auto [begin, length] = span_of(word);
    const Word& donor = seeds_[below(seeds_.size())];
    const auto [donor_begin, donor_length] = span_of(donor);
    switch (below(5)) {
      case 0:
        word.erase(begin, length);
        break;
      case 1:
        word = word.substr(0, begin + length).append(word, begin);
        break;
      case 2:
        word = word.substr(0, begin)
                   .append(donor, donor_begin, donor_length)
                   .append(word, begin + length);
        break;
      case 3:
        word = word.substr(begin, length);
        break;
      default:
        word = word.substr(0, begin)
                   .append(random_letters(1))
                   .append(word, begin + std::min<std::size_t>(length, 1));
    }
  }

  std::vector<Word> seeds_;
  std::u32string letters_;
  Random random_;
};

std::vector<Word> seed_words(std::span<const std::string> seeds) {
  if (seeds.empty()) {
    throw InputError("there are no seeds; give at least one input that the program accepts");
  }
  std::vector<Word> words;
  for (const std::string& seed : seeds) {
    if (words.emplace_back(decode(seed)).size() > max_seed_letters) {
      throw InputError(fmt::format(
          "seed {} has {} characters, and the exact learners take at most {}; use short seeds",
          words.size(), words.back().size(), max_seed_letters));
    }
  }
  return words;
}

Vocabulary program_vocabulary(const std::vector<Word>& seeds,
                              const ProgramTeacherOptions& options) {
  std::u32string letters = options.letters;
  for (const Word& seed : seeds) {
    letters += seed;
  }
  Vocabulary vocabulary{Alphabet::of_characters(letters)};
  for (const ProgramNonterminal& nonterminal : options.nonterminals) {
    vocabulary.nonterminals.push_back(nonterminal.name);
  }
  return vocabulary;
}

class ProgramTeacher : public Teacher {
 public:
  ProgramTeacher(Oracle& oracle, std::span<const std::string> seeds, ProgramTeacherOptions options)
      : oracle_(oracle),
        options_(std::move(options)),
        seeds_(seed_words(seeds)),
        vocabulary_(program_vocabulary(seeds_, options_)),
        draws_(seeds_, vocabulary_.alphabet.letters(), options_.seed) {
    if (!(options_.epsilon >= min_epsilon && options_.epsilon < 1 && options_.delta > 0 &&
          options_.delta < 1)) {
      throw InputError(fmt::format(
          "epsilon {} or delta {} is out of range; use an epsilon from {:.5f} and a delta above 0, "
          "both below 1",
          options_.epsilon, options_.delta, min_epsilon));
    }
    options_.nonterminals.insert(options_.nonterminals.begin(), ProgramNonterminal{});
    known_.resize(options_.nonterminals.size());
  }

  Vocabulary vocabulary() override { return vocabulary_; }

  void watch(const std::function<bool()>& interrupted) override { watched_ = interrupted; }

  bool member(const Question& question) override { return members({&question, 1})[0]; }

  std::vector<bool> members(std::span<const Question> questions) override {
    std::vector<std::vector<Word>> open(known_.size());
    for (const auto& [nonterminal, word] : questions) {
      if (!known_.at(nonterminal).contains(word)) {
        open[nonterminal].push_back(word);
      }
    }
    for (RuleId nonterminal = 0; nonterminal < open.size(); ++nonterminal) {
      run(nonterminal, std::move(open[nonterminal]));
    }
    std::vector<bool> answers;
    for (const auto& [nonterminal, word] : questions) {
      answers.push_back(known_[nonterminal].at(word));
    }
    return answers;
  }

  Judgement equivalent(const Grammar& hypothesis, Equivalence scope) override {
    require_an_accepted_seed();
    ++queries_;
    const auto draws = static_cast<std::size_t>(std::ceil(
        (std::log(queries_ * (queries_ + 1)) - std::log(options_.delta)) / options_.epsilon));
    Parser parser(hypothesis, watched_);
    Generator generator(parser.bnf(), options_.seed + static_cast<std::uint64_t>(queries_));
    const std::size_t count = scope == Equivalence::full ? known_.size() : 1;
    std::size_t own_samples = 0;
    for (RuleId nonterminal = 0; nonterminal < count; ++nonterminal) {
      std::vector<Word> words = samples_of(generator, nonterminal);
      own_samples += words.size();
      words.insert(words.end(), seeds_.begin(), seeds_.end());
      std::generate_n(std::back_inserter(words), draws, [&] {
        stop_if(watched_);
        return draws_.next();
      });
      if (auto wrong = shortest_error(parser, nonterminal, std::move(words))) {
        return {std::move(wrong), {}};
      }
    }
    return {
        std::nullopt,
        fmt::format("every seed, {} samples of the grammar, and {} draws of random strings and "
                    "edited seeds{}; with confidence {} it is wrong on at most {} of such draws{}",
                    own_samples, draws, count > 1 ? " for each nonterminal" : "",
                    1 - options_.delta, options_.epsilon, caveat())};
  }

 private:
  [[nodiscard]] std::string_view caveat() const {
    const auto accepted =
        std::ranges::count_if(known_[0], [](const auto& answer) { return answer.second; });
    return 20 * accepted >= 19 * std::ssize(known_[0])
               ? ". Warning: the oracle accepts nearly anything over these letters; check that it "
                 "fails on invalid input"
               : "";
  }

  void run(RuleId nonterminal, std::vector<Word> words) {
    if (words.empty()) {
      return;
    }
    sort_shortest_first(words);
    const auto& [name, oracle, before, after] = options_.nonterminals[nonterminal];
    std::vector<std::string> inputs;
    for (const Word& word : words) {
      inputs.push_back(std::string(before).append(encode(word)).append(after));
    }
    const std::vector<Verdict> verdicts = (oracle != nullptr ? *oracle : oracle_).ask(inputs);
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (verdicts.at(i) == Verdict::timeout || verdicts[i] == Verdict::crash) {
        report_failure(inputs[i], verdicts[i]);
      }
      known_[nonterminal].emplace(std::move(words[i]), verdicts[i] == Verdict::accept);
    }
  }

  void report_failure(const std::string& input, Verdict verdict) const {
    if (!options_.on_failure) {
      throw OracleError(fmt::format(
          "the program {} on {}; fix that, or set on_failure to count such inputs as rejected",
          verdict == Verdict::timeout ? "timed out" : "crashed", quote(input)));
    }
    options_.on_failure(input, verdict);
  }

  void require_an_accepted_seed() {
    std::vector<Question> questions;
    for (const Word& seed : seeds_) {
      questions.push_back({0, seed});
    }
    const std::vector<bool> accepted = members(questions);
    if (std::find(accepted.begin(), accepted.end(), true) == accepted.end()) {
      throw OracleError(
          "the program rejects every seed; check that it reads its input, from standard input or "
          "from the file @@, and exits with status 0 for a valid one");
    }
  }

  static void sort_shortest_first(std::vector<Word>& words) {
    std::ranges::sort(words, [](const Word& a, const Word& b) {
      return a.size() != b.size() ? a.size() < b.size() : a < b;
    });
    words.erase(std::unique(words.begin(), words.end()), words.end());
  }

  static std::vector<Word> samples_of(Generator& generator, RuleId nonterminal) {
    const auto symbol = static_cast<Symbol>(nonterminal);
    const std::size_t shortest =
        std::min(generator.min_bytes(symbol).value_or(0), max_seed_letters);
    std::vector<Word> words;
    for (std::size_t draw = 0; draw < hypothesis_samples; ++draw) {
      if (std::string bytes; generator.append(symbol, shortest + draw / 5, bytes)) {
        words.push_back(decode(bytes));
      }
    }
    sort_shortest_first(words);
    return words;
  }

  // Short counterexamples are far cheaper to learn from, and the first one ends the questions.
  std::optional<Question> shortest_error(Parser& parser, RuleId nonterminal,
                                         std::vector<Word> words) {
    sort_shortest_first(words);
    for (std::size_t begin = 0; begin < words.size(); begin += questions_per_batch) {
      std::vector<Question> batch;
      for (std::size_t i = begin; i < std::min(begin + questions_per_batch, words.size()); ++i) {
        batch.push_back({nonterminal, words[i]});
      }
      const std::vector<bool> answers = members(batch);
      for (std::size_t i = 0; i < batch.size(); ++i) {
        if (answers[i] != parser.accepts(batch[i].word, static_cast<Symbol>(nonterminal))) {
          return batch[i];
        }
      }
    }
    return std::nullopt;
  }

  Oracle& oracle_;
  ProgramTeacherOptions options_;  // its first nonterminal is the start
  std::vector<Word> seeds_;
  Vocabulary vocabulary_;
  Draws draws_;
  std::function<bool()> watched_;
  std::vector<absl::flat_hash_map<Word, bool>> known_;  // per nonterminal
  double queries_ = 0;
};

}  // namespace

std::unique_ptr<Teacher> program_teacher(Oracle& oracle, std::span<const std::string> seeds,
                                         const ProgramTeacherOptions& options) {
  return std::make_unique<ProgramTeacher>(oracle, seeds, options);
}

}  // namespace gramlearn
