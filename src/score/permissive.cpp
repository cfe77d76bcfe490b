// A small edit often leaves an input valid, so it tells nothing about the oracle. A wreck keeps
// only the beginning, which gets it past a check of the header, and goes on with the rest shuffled
// among punctuation, which no comment or string contains by chance.

#include <fmt/core.h>

#include <algorithm>

#include "generate/random.hpp"
#include "gramlearn/score.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn {
namespace {

std::string wreck_of(std::string_view input, Random& random) {
  constexpr std::string_view noise = "\n\n\n\"\"''<>(){}[]&;,=\\@%`";
  constexpr std::size_t max_shuffled = 60;
  const std::u32string text = decode(input);
  const std::size_t kept = text.size() / 2 + random.below(text.size() / 4 + 1);
  std::u32string rest = text.substr(kept, max_shuffled) + decode(noise);
  random.shuffle(rest);
  return encode(text.substr(0, kept) + rest);
}

}  // namespace

std::optional<std::string> warn_if_permissive(std::span<const std::string> valid, Oracle& oracle) {
  constexpr std::size_t batch_size = 8;
  constexpr std::size_t wrecks = 3 * batch_size;
  constexpr std::size_t max_refused = wrecks / 4;
  if (valid.empty()) {
    return std::nullopt;
  }
  std::vector<std::string_view> sources(valid.begin(), valid.end());
  std::ranges::sort(sources, {},
                    [](std::string_view text) { return std::pair(text.size(), text); });
  Random random(0);
  std::size_t refused = 0;
  std::string example;
  for (std::size_t asked = 0; asked < wrecks; asked += batch_size) {
    std::vector<std::string> batch;
    for (std::size_t n = 0; n < batch_size; ++n) {
      batch.push_back(wreck_of(sources[n * sources.size() / batch_size], random));
    }
    const std::vector<Verdict> verdicts = oracle.ask(batch);
    for (std::size_t n = 0; n < batch_size; ++n) {
      if (verdicts.at(n) != Verdict::accept) {
        ++refused;
      } else if (example.empty()) {
        example = batch[n];
      }
    }
    if (refused > max_refused) {
      return std::nullopt;
    }
  }
  constexpr std::size_t max_shown = 60;
  const std::size_t hidden = example.size() - std::min(example.size(), max_shown);
  return fmt::format(
      "the oracle accepts nearly anything, so a high precision means little: it passed {} of {} "
      "wrecked inputs, such as {}{}. Unless the format is that free, turn off its error recovery, "
      "and have it fail on every syntax error",
      wrecks - refused, wrecks, hidden > 0 ? "..." : "", quote(example.substr(hidden)));
}

}  // namespace gramlearn
