#pragma once

#include <fmt/core.h>

#include <random>
#include <string>
#include <vector>

#include "gramlearn/formats.hpp"

namespace gramlearn {

// Automata that call each other. Labels repeat, and some are long enough to be worth a rule.
inline Grammar random_network(std::mt19937& random, std::size_t states) {
  const std::vector<std::string> labels{R"x("(")x", R"x(")")x",     R"("while" ws)",  R"("," ws)",
                                        "[a-f]",    "[d-kx-z0-9_]", R"("otherwise")", "ws"};
  std::string text;
  for (std::size_t state = 0; state < states; ++state) {
    text += fmt::format(R"(_{} ::= "x" _{})", state, (state + 1) % states);
    text += state + 1 == states || random() % 4 == 0 ? R"( | "")" : "";
    for (std::size_t edges = random() % 4; edges > 0; --edges) {
      const std::string label = random() % 6 == 0 ? fmt::format("_{}", random() % 3 * states / 3)
                                                  : labels[random() % labels.size()];
      text += fmt::format(" | {} _{}", label, (state + states + random() % 7 - 3) % states);
    }
    text += '\n';
  }
  return read_ebnf(text + R"(ws ::= " "*)");
}

}  // namespace gramlearn
