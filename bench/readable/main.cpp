// Usage: bench_readable [GRAMMAR...]
// Times make_readable on the grammars given, or else on random networks of automata.

#include <fmt/core.h>

#include <ctime>
#include <span>

#include "gramlearn/formats.hpp"
#include "gramlearn/readable.hpp"
#include "support/networks.hpp"

namespace gramlearn {
namespace {

void time_rewriting(std::string_view label, const Grammar& raw) {
  const std::clock_t started = std::clock();
  const Grammar readable = make_readable(raw);
  const double seconds = static_cast<double>(std::clock() - started) / CLOCKS_PER_SEC;
  fmt::print("{}: {} rules and {} bytes become {} and {} in {:.3f} s\n", label, raw.rules.size(),
             write_ebnf(raw).size(), readable.rules.size(), write_ebnf(readable).size(), seconds);
}

}  // namespace
}  // namespace gramlearn

int main(int argc, char** argv) {
  for (const char* path : std::span(argv, static_cast<std::size_t>(argc)).subspan(1)) {
    gramlearn::time_rewriting(path, gramlearn::load_grammar(path));
  }
  if (argc == 1) {
    std::mt19937 random(1);
    for (const std::size_t states : {300, 3000, 30'000}) {
      gramlearn::time_rewriting("random", gramlearn::random_network(random, states));
    }
  }
}
