#include "learn/closing.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "gramlearn/formats.hpp"
#include "gramlearn/limits.hpp"
#include "gramlearn/parse.hpp"
#include "gramlearn/score.hpp"
#include "gramlearn/text.hpp"
#include "grammar/unique_names.hpp"
#include "grammar/walk.hpp"

namespace gramlearn::learning {
namespace {

// Distinct, and shortest first. A seed that the budget left unasked counts as accepted.
std::vector<std::string> seeds_to_cover(std::span<const std::string> seeds,
                                        const CachingOracle& oracle) {
  std::vector<std::string> kept;
  std::ranges::copy_if(seeds, std::back_inserter(kept), [&](const std::string& seed) {
    return oracle.known(seed).value_or(Verdict::accept) == Verdict::accept;
  });
  std::ranges::sort(kept, {}, [](std::string_view seed) { return std::pair(seed.size(), seed); });
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  return kept;
}

bool looks_binary(std::string_view seed) {
  constexpr std::size_t head_bytes = 4096;
  const std::u32string head = decode(seed.substr(0, head_bytes));
  const auto odd = std::ranges::count_if(head, [](char32_t code) {
    return is_raw_byte(code) || code < '\t' || (code > '\r' && code < ' ');
  });
  return 10 * odd > std::ssize(head);
}

// Only whole inputs become seeds, so a start that rules refer to moves to a rule of its own.
void add_sentences(Grammar& grammar, std::vector<Expr> sentences) {
  const auto moved = static_cast<RuleId>(grammar.rules.size());
  bool recursive = false;
  UniqueNames names;
  for (Rule& rule : grammar.rules) {
    names.take(rule.name);
    for_each_expr(rule.body, [&](Expr& expr) {
      if (expr.kind == Expr::Kind::rule && expr.rule == 0) {
        expr.rule = moved;
        recursive = true;
      }
    });
  }
  if (recursive) {
    Rule old = std::exchange(grammar.rules.front(), {names.take("start"), reference(moved)});
    grammar.rules.push_back(std::move(old));
  }
  sentences.insert(sentences.begin(), std::move(grammar.rules.front().body));
  grammar.rules.front().body = choice(std::move(sentences));
}

class Closing {
 public:
  Closing(Learned& learned, std::span<const std::string> seeds, CachingOracle& oracle)
      : grammar_(learned.grammar),
        stats_(learned.stats),
        oracle_(oracle),
        seeds_(seeds_to_cover(seeds, oracle)) {}

  void run(std::uint64_t random_seed) {
    const std::size_t room = make_room();
    const std::vector<std::string_view> missed = missed_seeds();
    try {
      judge_sample(random_seed);
    } catch (const Stopped& stopped) {
      note_stop(stopped.reason());
    }
    cover(missed, room);
  }

 private:
  using Clock = std::chrono::steady_clock;

  void note_stop(StopReason reason) {
    if (stats_.stop != StopReason::interrupted) stats_.stop = reason;
  }

  // An `interrupted` option that allows a little overtime, enough for any ordinary grammar.
  std::function<bool()> overtime() {
    return [this] {
      constexpr std::chrono::milliseconds allowed{500};
      try {
        oracle_.check_budget();
      } catch (const Stopped& stopped) {
        note_stop(stopped.reason());
      }
      if (stats_.stop == StopReason::time_budget || stats_.stop == StopReason::interrupted) {
        if (!deadline_) deadline_ = Clock::now() + allowed;
        if (Clock::now() > *deadline_) throw Stopped(stats_.stop);
      }
      return false;
    };
  }

  // The bytes that a grammar file has left for seeds.
  std::size_t make_room() {
    constexpr std::size_t usable = limits::grammar_bytes - limits::grammar_bytes / 16;
    const std::size_t size = write_ebnf(grammar_).size();
    if (size <= limits::grammar_bytes) return usable - std::min(size, usable);
    grammar_ = {{{"start", choice({})}}};
    stats_.warnings.push_back(
        fmt::format("the learned rules were dropped, since no grammar file may pass {} MiB; use "
                    "fewer or smaller seeds",
                    limits::grammar_bytes / limits::mebibyte));
    return usable;
  }

  // With those for which the time did not suffice: adding a seed needlessly does no harm.
  std::vector<std::string_view> missed_seeds() {
    std::vector<std::string_view> missed;
    auto seed = seeds_.begin();
    try {
      for (Parser parser(grammar_, overtime()); seed != seeds_.end(); ++seed) {
        if (!parser.accepts(*seed)) missed.emplace_back(*seed);
      }
    } catch (const Stopped&) {
      missed.insert(missed.end(), seed, seeds_.end());
    }
    return missed;
  }

  void judge_sample(std::uint64_t random_seed) {
    constexpr std::size_t samples = 100;
    Sample sample = draw_sample(
        grammar_, {.samples = samples, .seed = random_seed + 1, .interrupted = overtime()});
    const bool listed_all = sample.random.size() < samples / 2;
    const absl::flat_hash_set<std::string_view> seeds(seeds_.begin(), seeds_.end());
    for (std::vector<std::string>* half : {&sample.random, &sample.steered}) {
      std::erase_if(*half, [&](const std::string& text) { return seeds.contains(text); });
    }
    if (sample.random.empty() && sample.steered.empty()) {
      warn("nothing was generalised: the grammar holds only the seeds");
      return;
    }
    if (stats_.stop == StopReason::finished) {
      const Precision precision = measure_precision(sample, oracle_);
      stats_.precision = precision.value;
      stats_.precision_samples = precision.samples;
    }
    if (stats_.precision == 0) {
      warn("nothing was generalised: the oracle rejected every sample but the seeds");
    } else if (listed_all && sample.random.size() <= 2 * seeds_.size()) {
      warn(fmt::format("almost nothing was generalised: sampling found only {} more than the seeds",
                       std::max<std::size_t>(sample.random.size(), 1)));
    } else if (are_binary()) {
      warn("little may have been generalised");
    }
  }

  void warn(std::string_view finding) {
    stats_.warnings.push_back(fmt::format("{}. {}", finding, likely_cause()));
  }

  [[nodiscard]] bool are_binary() const {
    return 2 * std::ranges::count_if(seeds_, looks_binary) > std::ssize(seeds_);
  }

  [[nodiscard]] std::string_view likely_cause() const {
    if (2 * (oracle_.timeouts().size() + oracle_.crashes().size()) > oracle_.queries()) {
      return "The oracle timed out or crashed on most inputs; raise its timeout, or have it reject "
             "by its exit status";
    }
    if (are_binary()) {
      return "The seeds are binary, and likely hold lengths or checksums, which no context-free "
             "grammar expresses; learn the text inside them, behind a wrapper that packs it";
    }
    if (stats_.stop != StopReason::finished) {
      return "The run stopped too early; let it run longer, or use smaller seeds";
    }
    return "The oracle refused the changes that were tried. It likely checks more than syntax, "
           "such as lengths, checksums or known names; use one that only parses, or more varied "
           "seeds";
  }

  void cover(std::span<const std::string_view> missed, std::size_t room) {
    constexpr std::size_t separator_bytes = 12;
    std::vector<Expr> sentences;
    for (const std::string_view seed : missed) {
      Expr sentence = seed.empty() ? sequence({}) : literal(decode(seed));
      const std::size_t size = write_expr(sentence, grammar_).size() + separator_bytes;
      if (size > room) break;
      room -= size;
      sentences.push_back(std::move(sentence));
    }
    if (sentences.size() < missed.size()) {
      stats_.warnings.push_back(fmt::format(
          "the grammar lacks {} of the seeds, of {} bytes and more, since no grammar file may pass "
          "{} MiB; let the run go on longer, or use smaller seeds",
          missed.size() - sentences.size(), missed[sentences.size()].size(),
          limits::grammar_bytes / limits::mebibyte));
    }
    if (grammar_.lexis) {
      // As a token, a seed would change where the other tokens end.
      for (Expr& sentence : sentences) grammar_.lexis->accepted.push_back(std::move(sentence.text));
    } else if (!sentences.empty()) {
      add_sentences(grammar_, std::move(sentences));
    }
  }

  Grammar& grammar_;
  LearnStats& stats_;
  CachingOracle& oracle_;
  std::vector<std::string> seeds_;
  std::optional<Clock::time_point> deadline_;
};

}  // namespace

void judge_oracle(LearnStats& stats, std::span<const std::string> seeds, CachingOracle& oracle) {
  if (auto warning = warn_if_permissive(seeds_to_cover(seeds, oracle), oracle)) {
    stats.warnings.push_back(std::move(*warning));
  }
}

void close_run(Learned& learned, std::span<const std::string> seeds, CachingOracle& oracle,
               std::uint64_t random_seed) {
  Closing(learned, seeds, oracle).run(random_seed);
}

}  // namespace gramlearn::learning
