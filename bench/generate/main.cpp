// Usage: bench_generate GRAMMAR...
// Compares Generator, the whole of generate(), and Mutator with a plain recursive expander.

#include <fmt/core.h>

#include <ctime>
#include <random>
#include <span>
#include <unordered_set>

#include "gramlearn/formats.hpp"
#include "gramlearn/generate.hpp"
#include "gramlearn/mutator.hpp"
#include "gramlearn/passes.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn {
namespace {

const std::size_t max_bytes = GenerateOptions().max_bytes;

// The textbook method: choose uniformly, and take shortest alternatives once too deep or too long.
class PlainExpander {
 public:
  explicit PlainExpander(const Bnf& bnf)
      : bnf_(bnf), by_head_(productions_by_head(bnf)), shortest_(shortest_derivations(bnf)) {}

  void expand(Symbol symbol, std::string& out, int depth = 0) {
    constexpr int max_depth = 100;
    if (is_terminal(symbol)) {
      const auto& ranges = bnf_.terminals[terminal_index(symbol)].ranges();
      const auto [low, high] = ranges[below(ranges.size())];
      append_encoded(out, low + static_cast<char32_t>(below(high - low + 1)));
      return;
    }
    const ProductionId production = depth < max_depth && out.size() < max_bytes
                                        ? by_head_[symbol][below(by_head_[symbol].size())]
                                        : shortest_.production[symbol];
    for (const Symbol part : bnf_.productions[production].body) {
      expand(part, out, depth + 1);
    }
  }

 private:
  std::size_t below(std::size_t count) {
    return count == 1 ? 0 : std::uniform_int_distribution<std::size_t>(0, count - 1)(random_);
  }

  const Bnf& bnf_;
  std::vector<std::vector<ProductionId>> by_head_;
  Cheapest shortest_;
  std::mt19937_64 random_{1};
};

struct Rate {
  double inputs = 0;  // per second of CPU time
  double bytes = 0;
};

// The best of three runs. `run` writes `count` inputs and returns their total size.
template <typename Run>
Rate measure(std::size_t count, Run run) {
  Rate best;
  for (int round = 0; round < 3; ++round) {
    const std::clock_t started = std::clock();
    const auto bytes = static_cast<double>(run(count));
    const double seconds = static_cast<double>(std::clock() - started) / CLOCKS_PER_SEC;
    if (bytes / seconds > best.bytes) {
      best = {static_cast<double>(count) / seconds, bytes / seconds};
    }
  }
  return best;
}

// Runs `write` until it has given `count` inputs; with `distinct`, repeats do not count.
template <typename Write>
std::size_t total_size(std::size_t count, bool distinct, Write write) {
  std::unordered_set<std::string> seen;
  std::size_t bytes = 0;
  for (std::string text; count > 0; text.clear()) {
    write(text);
    if (!distinct || seen.insert(text).second) {
      bytes += text.size();
      --count;
    }
  }
  return bytes;
}

// As under afl-fuzz: each entry of a queue is parsed once, and then mutated many times in a row.
Rate mutation_rate(const Grammar& grammar, std::size_t count) {
  constexpr std::size_t per_entry = 256;  // AFL++'s HAVOC_CYCLES
  const std::vector<std::string> queue = generate(grammar, {.count = count / per_entry + 1});
  return measure(count, [&](std::size_t inputs) {
    Mutator mutator(grammar);
    std::size_t bytes = 0;
    for (std::size_t done = 0; done < inputs; ++done) {
      bytes += mutator.mutate(queue[done / per_entry % queue.size()], max_bytes)->size();
    }
    return bytes;
  });
}

void print_row(std::string_view job, const Rate& plain, const Rate& ours) {
  fmt::print("  {:<16}{:>11.0f}{:>8.1f}{:>11.0f}{:>8.1f}{:>8.2f}x{:>7.2f}x\n", job, plain.inputs,
             plain.bytes / 1e6, ours.inputs, ours.bytes / 1e6, ours.inputs / plain.inputs,
             ours.bytes / plain.bytes);
}

void compare(const char* path) {
  constexpr std::size_t count = 100'000;
  const Grammar grammar = load_grammar(path);
  if (generate(grammar, {.count = count}).size() < count) {
    fmt::print("{}: skipped, since it has too few sentences\n", path);
    return;
  }
  const Bnf bnf = trim(to_bnf(grammar, Recursion::right));
  PlainExpander plain(bnf);
  Generator generator(bnf);
  const auto plain_rate = [&](bool distinct) {
    return measure(count, [&](std::size_t inputs) {
      return total_size(inputs, distinct,
                        [&](std::string& text) { plain.expand(start_symbol, text); });
    });
  };
  fmt::print("{}\n", path);
  print_row("any sentences", plain_rate(false), measure(count, [&](std::size_t inputs) {
              return total_size(inputs, false, [&](std::string& text) {
                generator.append(start_symbol, max_bytes, text);
              });
            }));
  print_row("distinct corpus", plain_rate(true), measure(count, [&](std::size_t inputs) {
              std::size_t bytes = 0;
              generate(grammar, {.count = inputs},
                       [&](std::string_view text) { bytes += text.size(); });
              return bytes;
            }));
  print_row("mutations", plain_rate(false), mutation_rate(grammar, count));
}

}  // namespace
}  // namespace gramlearn

int main(int argc, char** argv) {
  fmt::print("{:>29}{:>8}{:>11}{:>8}{:>9}{:>8}\n", "plain/s", "MB/s", "ours/s", "MB/s", "inputs",
             "bytes");
  for (const char* path : std::span(argv, static_cast<std::size_t>(argc)).subspan(1)) {
    gramlearn::compare(path);
  }
}
