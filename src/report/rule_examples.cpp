#include "report/rule_examples.hpp"

#include <algorithm>
#include <utility>

namespace gramlearn::report {
namespace {

// Escapes and foreign scripts are valid, but hide the structure that an example should show.
std::size_t oddness(const std::string& example) {
  if (example.empty()) return 1;
  return static_cast<std::size_t>(
      std::ranges::count_if(example, [](char byte) { return byte < ' ' || byte > '~'; }));
}

}  // namespace

std::vector<std::string> rule_examples(Generator& generator, RuleId rule) {
  constexpr std::size_t wanted = 3;
  constexpr std::size_t draws = 24;
  constexpr std::size_t growth = 2;  // of the size bound, from one draw to the next
  constexpr std::size_t one_line = 100;

  const auto symbol = static_cast<Symbol>(rule);
  const std::size_t least = generator.min_bytes(symbol).value_or(longest_example + 1);
  if (least > longest_example) return {};

  // The larger a draw may be, the more of the rule it shows, so those win among the equally odd.
  std::vector<std::string> examples;
  for (std::size_t draw = least > one_line ? 1 : draws; draw-- > 0;) {
    std::string text;
    generator.append(symbol, least + draw * growth, text);
    if (std::ranges::find(examples, text) == examples.end()) examples.push_back(std::move(text));
  }
  std::ranges::stable_sort(examples, {}, oddness);
  examples.resize(std::min(examples.size(), wanted));
  std::ranges::stable_sort(examples, {}, &std::string::size);
  return examples;
}

}  // namespace gramlearn::report
