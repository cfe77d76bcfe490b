#include "gramlearn/diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "diff/causes.hpp"
#include "diff/pieces.hpp"
#include "diff/probes.hpp"
#include "gramlearn/files.hpp"
#include "oracle/digest.hpp"

namespace gramlearn {
namespace {

// Shrinking stops when it has spent this many queries, or the number of samples, on known causes.
constexpr std::uint64_t min_diff_patience = 1000;
// Edits go into short inputs; longer ones are used only if they are seeds.
constexpr std::size_t max_edited_bytes = 200;

// Has each batch judged by both programs, since a learner's questions lie on the very edge of its
// language, and gives the learner one side's answers.
class SideOracle final : public Oracle {
 public:
  using Compare = std::function<void(std::span<const std::string>)>;

  SideOracle(Oracle& side, Compare compare) : side_(side), compare_(std::move(compare)) {}

  std::vector<Verdict> ask(std::span<const std::string> inputs) override {
    compare_(inputs);
    return side_.ask(inputs);
  }
  std::vector<Answer> ask_with_messages(std::span<const std::string> inputs) override {
    // The side's cache gives a message only to the first who asks.
    std::vector<Answer> answers = side_.ask_with_messages(inputs);
    compare_(inputs);
    return answers;
  }
  std::vector<Verdict> ask_again(std::span<const std::string> inputs) override {
    return side_.ask_again(inputs);
  }

 private:
  Oracle& side_;
  Compare compare_;
};

class DiffSearch {
 public:
  DiffSearch(std::span<const std::string> seeds, Oracle& left, Oracle& right,
             const DiffOptions& options)
      : seeds_(seeds), options_(options), judges_(left, right, options.budget) {}

  Differences run() && {
    try {
      search();
      trace_causes();
    } catch (const Stopped& stopped) {
      result_.stop = stopped.reason();
    }
    result_.found = causes_.differences();
    result_.compared = compared_.size();
    result_.disagreements = disagreements_.size();
    result_.unexamined = disagreements_.size() - examined_;
    result_.left_queries = judges_.left.queries();
    result_.right_queries = judges_.right.queries();
    result_.seconds = judges_.left.seconds();
    return std::move(result_);
  }

 private:
  struct Disagreement {
    std::string input;
    VerdictPair verdicts;
  };

  // The search leaves part of the budget for shrinking, without which it would have no result.
  [[nodiscard]] std::optional<StopReason> end_of_search_budget() const {
    constexpr double share = 0.7;
    const Budget& budget = options_.budget;
    if (budget.max_queries &&
        static_cast<double>(compared_.size()) > share * static_cast<double>(*budget.max_queries)) {
      return StopReason::query_budget;
    }
    if (budget.max_seconds && judges_.left.seconds() > share * *budget.max_seconds) {
      return StopReason::time_budget;
    }
    return std::nullopt;
  }

  void search() {
    Grammar left = learn_side("left", judges_.left);
    Grammar right = learn_side("right", judges_.right);
    phase_ = "probing";
    const std::function<bool()>& interrupted = options_.budget.interrupted;
    probe(sample_probes(std::move(left), options_.samples / 2, options_.seed, interrupted));
    probe(sample_probes(std::move(right), options_.samples / 2, options_.seed + 1, interrupted));
    probe(edit_probes(std::move(sentences_), options_.samples, options_.seed, interrupted));
  }

  Grammar learn_side(const std::string& name, Oracle& side) {
    constexpr int budget_parts = 5;
    judges_.left.check_budget();
    phase_ = "learning " + name;
    LearnOptions options{options_.seed, options_.budget};
    options.budget.max_queries =
        std::min(options_.learn_queries, options.budget.max_queries.value_or(~0ULL) / budget_parts);
    if (options.budget.max_seconds) {
      *options.budget.max_seconds /= budget_parts;
    }
    SideOracle oracle(side, [&](std::span<const std::string> inputs) { compare(inputs); });
    try {
      return learn(seeds_, oracle, options).grammar;
    } catch (const AnswersWithdrawn&) {
      throw;
    } catch (const OracleError& error) {
      throw OracleError(fmt::format("while learning from the {} program: {}", name, error.what()));
    }
  }

  void probe(const std::vector<std::string>& inputs) {
    constexpr std::size_t batch_size = 128;
    for (std::size_t start = 0; start < inputs.size(); start += batch_size) {
      if (const std::optional<StopReason> reason = end_of_search_budget()) {
        result_.stop = *reason;
        return;
      }
      compare(std::span(inputs).subspan(start, std::min(batch_size, inputs.size() - start)));
    }
  }

  void compare(std::span<const std::string> inputs) {
    const std::vector<VerdictPair> pairs = judges_.ask(inputs);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (!compared_.insert(digest_of(inputs[i])).second) {
        continue;
      }
      if (pairs[i].differ()) {
        disagreements_.push_back({inputs[i], pairs[i]});
      } else if (pairs[i].left == Verdict::accept && (inputs[i].size() <= max_edited_bytes ||
                                                      std::ranges::count(seeds_, inputs[i]) > 0)) {
        sentences_.push_back(inputs[i]);
      }
    }
    report();
  }

  // Short inputs first; and before all, those that show three pieces in a row that are new.
  std::vector<const Disagreement*> in_order_of_promise() {
    std::ranges::sort(disagreements_, is_shorter, &Disagreement::input);
    std::set<std::pair<std::string, VerdictPair>> seen;
    std::vector<const Disagreement*> firsts;
    std::vector<const Disagreement*> others;
    for (const Disagreement& item : disagreements_) {
      judges_.left.check_budget();
      const std::size_t before = seen.size();
      const std::string shape = shape_of(item.input);
      for (std::size_t at = 0; at <= shape.size(); ++at) {
        seen.emplace(shape.substr(at, 3), item.verdicts);
      }
      (seen.size() > before ? firsts : others).push_back(&item);
    }
    firsts.insert(firsts.end(), others.begin(), others.end());
    return firsts;
  }

  // Each pair of verdicts has its own patience, so that a lax program does not hide the other's
  // slips.
  void trace_causes() {
    phase_ = "shrinking";
    const std::uint64_t patience = std::max<std::uint64_t>(min_diff_patience, options_.samples);
    std::map<VerdictPair, std::uint64_t> fruitless;
    for (const Disagreement* item : in_order_of_promise()) {
      std::uint64_t& spent = fruitless[item->verdicts];
      if (spent >= (item->verdicts.has(Verdict::timeout) ? 1 : patience)) {
        continue;
      }
      const std::uint64_t before = queries();
      const Causes::Outcome outcome = causes_.examine(item->input, item->verdicts);
      spent = outcome == Causes::Outcome::new_cause ? 0 : spent + queries() - before;
      result_.unstable += outcome == Causes::Outcome::unstable ? 1 : 0;
      ++examined_;
      report();
    }
  }

  [[nodiscard]] std::uint64_t queries() const {
    return judges_.left.queries() + judges_.right.queries();
  }

  void report() const {
    if (options_.on_progress) {
      options_.on_progress({phase_, queries(), judges_.left.seconds()});
    }
  }

  std::span<const std::string> seeds_;
  const DiffOptions& options_;
  Judges judges_;
  Causes causes_{judges_};
  std::string phase_;
  std::set<Digest> compared_;
  std::vector<std::string> sentences_;  // that both accept
  std::vector<Disagreement> disagreements_;
  std::size_t examined_ = 0;
  Differences result_;
};

}  // namespace

Differences diff(std::span<const std::string> seeds, Oracle& left, Oracle& right,
                 const DiffOptions& options) {
  DiffOptions timed = options;
  timed.budget.interrupted = watch_budget(options.budget);  // one clock for every part and attempt
  return restart_if_withdrawn([&] { return DiffSearch(seeds, left, right, timed).run(); });
}

std::vector<std::filesystem::path> save_differences(std::span<const Difference> differences,
                                                    const std::filesystem::path& folder,
                                                    const std::string& suffix) {
  make_folder(folder);
  std::vector<std::filesystem::path> paths;
  for (const Difference& difference : differences) {
    paths.push_back(folder / fmt::format("left-{}-right-{}-{}{}", name_of(difference.left),
                                         name_of(difference.right),
                                         short_hex(digest_of(difference.input)), suffix));
    write_file(paths.back(), difference.input, Durability::cached);
  }
  return paths;
}

}  // namespace gramlearn
