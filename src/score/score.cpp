#include "gramlearn/score.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>

#include "generate/near_miss.hpp"
#include "gramlearn/budget.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/parse.hpp"

namespace gramlearn {
namespace {

double share_of(std::size_t part, std::size_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

void sort_shortest_first(std::vector<std::string>& texts) {
  std::ranges::stable_sort(texts, {}, &std::string::size);
}

// The inputs that the oracle does not accept.
std::vector<std::string> not_accepted(const std::vector<std::string>& inputs, Oracle& oracle,
                                      Unanswered& unanswered) {
  const std::vector<Verdict> verdicts = oracle.ask(inputs);
  std::vector<std::string> refused;
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    if (verdicts[input] != Verdict::accept) {
      refused.push_back(inputs[input]);
    }
    if (verdicts[input] == Verdict::timeout || verdicts[input] == Verdict::crash) {
      (verdicts[input] == Verdict::timeout ? unanswered.timeouts : unanswered.crashes)
          .push_back(inputs[input]);
    }
  }
  return refused;
}

std::vector<std::string> find_near_misses(std::span<const std::string> tests, Oracle& oracle,
                                          const ScoreOptions& options, Unanswered& unanswered) {
  std::vector<std::string_view> sources(tests.begin(), tests.end());
  std::erase(sources, "");
  Random random(options.seed);
  const std::size_t wanted = sources.empty() ? 0 : options.samples / 2;
  std::size_t attempts = 5 * wanted;
  std::vector<std::string> misses;
  absl::flat_hash_set<std::string> tried;
  while (attempts > 0 && misses.size() < wanted) {
    std::vector<std::string> batch;
    for (; attempts > 0 && misses.size() + batch.size() < wanted; --attempts) {
      stop_if(options.interrupted);
      const std::string_view stranger = random.pick(rough_tokens(random.pick(sources)));
      std::string edited = with_one_edit(rough_tokens(random.pick(sources)), stranger, random);
      if (tried.insert(edited).second) {
        batch.push_back(std::move(edited));
      }
    }
    std::ranges::move(not_accepted(batch, oracle, unanswered), std::back_inserter(misses));
  }
  return misses;
}

// The tests that the oracle accepts. The others go into `result`.
std::vector<std::string> valid_tests(std::span<const std::string> tests, Oracle& oracle,
                                     Score& result) {
  const std::vector<Verdict> verdicts = oracle.ask(tests);
  std::vector<std::string> valid;
  for (std::size_t test = 0; test < tests.size(); ++test) {
    if (verdicts.at(test) == Verdict::accept) {
      valid.push_back(tests[test]);
    } else {
      result.rejected_tests.push_back(test);
    }
  }
  if (valid.empty()) {
    throw NoValidTest(fmt::format(
        "the oracle accepts no test ({} in all); check that it runs, and that it reads the input "
        "where it is given: the file named by @@, or else standard input",
        tests.size()));
  }
  return valid;
}

}  // namespace

Precision measure_precision(const Sample& sample, Oracle& oracle) {
  std::vector<std::string> distinct;
  absl::flat_hash_map<std::string, bool> valid;
  for (const std::vector<std::string>* half : {&sample.random, &sample.steered}) {
    for (const std::string& text : *half) {
      if (valid.emplace(text, true).second) {
        distinct.push_back(text);
      }
    }
  }
  Precision precision{.samples = distinct.size()};
  precision.invalid = not_accepted(distinct, oracle, precision.unanswered);
  sort_shortest_first(precision.invalid);
  for (const std::string& text : precision.invalid) {
    valid[text] = false;
  }
  const auto valid_share = [&](const std::vector<std::string>& half) {
    return share_of(std::ranges::count_if(half, [&](const auto& text) { return valid[text]; }),
                    half.size());
  };
  precision.random = valid_share(sample.random);
  precision.steered = valid_share(sample.steered);
  const bool has_both = !sample.random.empty() && !sample.steered.empty();
  precision.value = (precision.random + precision.steered) / (has_both ? 2 : 1);
  return precision;
}

Score score(const Grammar& grammar, std::span<const std::string> all_tests, Oracle& oracle,
            const ScoreOptions& options) {
  if (all_tests.empty()) {
    throw InputError("there are no tests; give some valid inputs that the learner has not seen");
  }
  if (options.samples == 0) {
    throw InputError("precision needs a sample; draw at least one sentence");
  }
  Score result;
  const std::vector<std::string> tests = valid_tests(all_tests, oracle, result);
  result.tests = tests.size();
  if (std::optional<std::string> warning = warn_if_permissive(tests, oracle)) {
    result.warnings.push_back(std::move(*warning));
  }
  result.precision = measure_precision(draw_sample(grammar, options), oracle);
  result.unanswered = result.precision.unanswered;
  const std::vector<std::string> misses =
      find_near_misses(tests, oracle, options, result.unanswered);
  result.near_misses = misses.size();

  Parser parser(grammar, options.interrupted);
  const auto parses = [&](const std::string& text) { return parser.accepts(text); };
  std::ranges::remove_copy_if(tests, std::back_inserter(result.unparsed_tests), parses);
  std::ranges::copy_if(misses, std::back_inserter(result.parsed_near_misses), parses);
  for (auto* failures : {&result.unparsed_tests, &result.parsed_near_misses,
                         &result.unanswered.timeouts, &result.unanswered.crashes}) {
    sort_shortest_first(*failures);
  }

  result.recall = share_of(tests.size() - result.unparsed_tests.size(), tests.size());
  const double precision = result.precision.value;
  result.f1 = precision == 0 ? 0 : 2 * precision * result.recall / (precision + result.recall);
  if (!misses.empty()) {
    result.rejection = share_of(misses.size() - result.parsed_near_misses.size(), misses.size());
  }
  return result;
}

}  // namespace gramlearn
