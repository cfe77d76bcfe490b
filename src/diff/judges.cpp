#include "diff/judges.hpp"

#include <algorithm>

namespace gramlearn {

std::vector<VerdictPair> Judges::ask(std::span<const std::string> inputs) {
  const std::vector<Verdict> lefts = left.ask(inputs);
  const std::vector<Verdict> rights = right.ask(inputs);
  std::vector<VerdictPair> pairs;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    pairs.push_back({lefts[i], rights[i]});
  }
  return pairs;
}

VerdictPair Judges::ask_again(const std::string& input) {
  return {left.ask_again({&input, 1})[0], right.ask_again({&input, 1})[0]};
}

std::optional<std::size_t> Judges::first_with(VerdictPair wanted,
                                              std::span<const std::string> inputs) {
  constexpr std::size_t batch_size = 8;
  // Nearly every edit is rejected, so any other verdict is the harder test.
  const bool left_first = wanted.left != Verdict::reject;
  for (std::size_t start = 0; start < inputs.size(); start += batch_size) {
    const auto batch = inputs.subspan(start, std::min(batch_size, inputs.size() - start));
    const std::vector<Verdict> verdicts = (left_first ? left : right).ask(batch);
    for (std::size_t n = 0; n < batch.size(); ++n) {
      if (verdicts[n] == (left_first ? wanted.left : wanted.right) && ask_one(batch[n]) == wanted) {
        return start + n;
      }
    }
  }
  return std::nullopt;
}

}  // namespace gramlearn
