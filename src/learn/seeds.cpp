#include "learn/seeds.hpp"

#include <fmt/format.h>

#include "gramlearn/errors.hpp"
#include "gramlearn/limits.hpp"
#include "gramlearn/text.hpp"
#include "learn/lex/characters.hpp"

namespace gramlearn::learning {
namespace {

void check_limits(std::string_view seed, std::size_t index) {
  if (seed.size() > limits::seed_bytes) {
    throw InputError(
        fmt::format("seed {} has {} bytes, and the limit is {}; split it into smaller examples",
                    index + 1, seed.size(), limits::seed_bytes));
  }
  std::size_t depth = 0;
  for (const char byte : seed) {
    const int kind = has(openers, byte) ? 1 : (has(closers, byte) ? -1 : 0);
    if (kind < 0 && depth > 0) --depth;
    if (kind > 0 && ++depth > limits::seed_nesting) {
      throw InputError(
          fmt::format("seed {} nests brackets more than {} deep, which is the limit; "
                      "a few levels show the learner as much",
                      index + 1, limits::seed_nesting));
    }
  }
}

// Damaged seeds and noise, of which any real parser refuses some.
std::vector<Text> probes_from(const std::vector<Text>& seeds) {
  const Text noise = Text(U")]}\"'<\\") + Text{0, 1, raw_byte_base + 0xFF} + U"\n([{ ,;=>@";
  std::vector<Text> probes{noise, {}};
  constexpr std::size_t damaged_seeds = 4;
  for (std::size_t at = 0; at < std::min(seeds.size(), damaged_seeds); ++at) {
    const Text& seed = seeds[seeds.size() - 1 - at];
    const std::size_t middle = seed.size() / 2;
    probes.insert(probes.end(), {spliced(seed, middle, middle, noise), seed.substr(0, middle),
                                 seed.substr(middle), noise + seed, seed + noise,
                                 Text(seed.rbegin(), seed.rend())});
  }
  return probes;
}

bool is_refused(const std::string& seed, Questioner& questioner) {
  return questioner.oracle().known(seed).value_or(Verdict::accept) != Verdict::accept;
}

}  // namespace

void check_seeds(std::span<const std::string> seeds, Questioner& questioner) {
  if (seeds.empty())
    throw InputError("there are no seeds; give at least one input that the oracle accepts");
  for (std::size_t at = 0; at < seeds.size(); ++at) check_limits(seeds[at], at);
  questioner.enter_phase("seed check");
  questioner.oracle().ask(seeds);
  const std::vector<Text> usable = usable_seeds(seeds, questioner);
  if (usable.empty()) {
    throw OracleError(
        fmt::format("the oracle rejects every seed ({} in all); check that it exits with status 0 "
                    "for a valid input, and that it reads the input where it is given: "
                    "the file named by @@, or else standard input",
                    seeds.size()));
  }
  if (std::ranges::all_of(probes_from(usable),
                          [&](const Text& probe) { return questioner.accepts(probe); })) {
    throw OracleError(
        "the oracle accepts every probe, even noise; check that it exits with a status other than "
        "0 "
        "for an invalid input, and that it reads the input where it is given: "
        "the file named by @@, or else standard input");
  }
}

std::vector<std::size_t> refused_seeds(std::span<const std::string> seeds, Questioner& questioner) {
  std::vector<std::size_t> refused;
  for (std::size_t at = 0; at < seeds.size(); ++at) {
    if (is_refused(seeds[at], questioner)) refused.push_back(at);
  }
  return refused;
}

std::vector<Text> usable_seeds(std::span<const std::string> seeds, Questioner& questioner) {
  std::vector<Text> usable;
  for (const std::string& seed : seeds) {
    if (!is_refused(seed, questioner)) usable.push_back(decode(seed));
  }
  std::ranges::sort(usable, {},
                    [](const Text& seed) { return std::pair(seed.size(), TextView(seed)); });
  usable.erase(std::unique(usable.begin(), usable.end()), usable.end());
  return usable;
}

}  // namespace gramlearn::learning
