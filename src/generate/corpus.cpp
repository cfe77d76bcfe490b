#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "generate/near_miss.hpp"
#include "generate/random.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/generate.hpp"
#include "gramlearn/limits.hpp"
#include "gramlearn/parse.hpp"
#include "gramlearn/passes.hpp"

namespace gramlearn {
namespace {

class CorpusWriter {
 public:
  CorpusWriter(const Bnf& bnf, const GenerateOptions& options,
               const std::function<void(std::string_view)>& emit)
      : options_(options),
        emit_(emit),
        generator_(bnf, options.seed),
        random_(~options.seed),
        covered_(bnf.productions.size()) {
    stats_.alternatives = covered_.size();
    if (options.invalid) {
      parser_.emplace(bnf, options.interrupted);
    }
  }

  GenerateStats run() && {
    check_bound();
    try {
      write_corpus();
    } catch (const Stopped& stopped) {
      if (stopped.reason() != StopReason::time_budget) {
        throw;
      }
      stats_.out_of_time = true;
    }
    return stats_;
  }

 private:
  void write_corpus() {
    std::vector<ProductionId> targets(covered_.size());
    std::iota(targets.begin(), targets.end(), 0);
    random_.shuffle(targets);
    for (const ProductionId target : targets) {
      if (!covered_[target] && (options_.cover || wants_more())) {
        steer_through(target);
      }
    }
    for (repeats_ = 0; wants_more();) {
      sentence_.clear();
      generator_.append(start_symbol, options_.max_bytes, sentence_);
      repeats_ = offer() ? 0 : repeats_ + 1;
    }
  }

  // A small language runs out, which shows as a long run of repeats. In a huge grammar each of them
  // may be slow, so fewer are awaited.
  [[nodiscard]] bool wants_more() const {
    const auto patience = std::clamp<std::size_t>(20'000'000 / covered_.size(), 100, 10'000);
    return stats_.inputs < options_.count && repeats_ < patience;
  }

  void check_bound() const {
    const std::optional<std::size_t> least = generator_.min_bytes(start_symbol);
    if (!least) {
      throw InputError(
          "the grammar has no sentences; give each recursive rule an alternative that ends it");
    }
    if (const std::size_t bound = std::min(options_.max_bytes, limits::input_bytes);
        *least > bound) {
      throw InputError(fmt::format(
          "every sentence has at least {} bytes, more than the size bound of {}; raise the bound",
          *least, bound));
    }
  }

  void steer_through(ProductionId target) {
    sentence_.clear();
    derivation_.clear();
    if (!generator_.append_through(target, options_.max_bytes, sentence_, &derivation_)) {
      return;
    }
    // A repeated sentence is in the corpus already, so its new derivation counts too.
    repeats_ = offer() ? 0 : repeats_ + 1;
    if (repeats_ > 0 && options_.invalid) {
      return;
    }
    for (const DerivationNode& node : derivation_) {
      stats_.covered += covered_[node.production] ? 0 : 1;
      covered_[node.production] = true;
    }
  }

  bool offer() {
    stop_if(options_.interrupted);
    if (!options_.invalid) {
      return emit_if_new(sentence_);
    }
    constexpr int edits_per_sentence = 8;
    std::vector<std::string_view> tokens = rough_tokens(sentence_);
    if (tokens.empty()) {
      tokens.emplace_back();
    }
    strangers_[random_.below(strangers_.size())] = random_.pick(tokens);
    for (int attempt = 0; attempt < edits_per_sentence; ++attempt) {
      const std::string noise(1, static_cast<char>(random_.below(128)));
      const std::string edited =
          with_one_edit(tokens, random_.below(4) == 0 ? noise : random_.pick(strangers_), random_);
      if (edited.size() <= options_.max_bytes && !parser_->accepts(edited) && emit_if_new(edited)) {
        return true;
      }
    }
    return false;
  }

  // Only hashes are kept: a collision merely skips a sentence.
  bool emit_if_new(std::string_view input) {
    if (!emitted_.insert(std::hash<std::string_view>{}(input)).second) {
      return false;
    }
    emit_(input);
    ++stats_.inputs;
    return true;
  }

  const GenerateOptions& options_;
  const std::function<void(std::string_view)>& emit_;
  Generator generator_;
  Random random_;
  std::optional<Parser> parser_;
  std::vector<bool> covered_;
  absl::flat_hash_set<std::size_t> emitted_;
  std::array<std::string, 64> strangers_;  // tokens of earlier sentences
  std::string sentence_;
  Derivation derivation_;
  GenerateStats stats_;
  std::size_t repeats_ = 0;  // attempts since the last new input
};

}  // namespace

GenerateStats generate(const Grammar& grammar, const GenerateOptions& options,
                       const std::function<void(std::string_view)>& emit) {
  // Right recursion needs no stack, and shares the slack evenly among the items of a list.
  return CorpusWriter(trim(to_bnf(grammar, Recursion::right)), options, emit).run();
}

std::vector<std::string> generate(const Grammar& grammar, const GenerateOptions& options) {
  std::vector<std::string> inputs;
  generate(grammar, options, [&](std::string_view input) { inputs.emplace_back(input); });
  return inputs;
}

}  // namespace gramlearn
