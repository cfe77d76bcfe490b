#pragma once

#include <string>
#include <vector>

#include "gramlearn/parse.hpp"

namespace gramlearn::testing {

// The sentences of up to four of the letters a, b and c.
inline std::vector<std::string> short_sentences(const Grammar& grammar) {
  Parser parser(grammar);
  std::vector<std::string> strings{""};
  for (std::size_t next = 0; strings[next].size() < 4; ++next) {
    for (const char letter : {'a', 'b', 'c'}) {
      strings.push_back(strings[next] + letter);
    }
  }
  std::erase_if(strings, [&](const std::string& text) { return !parser.accepts(text); });
  return strings;
}

}  // namespace gramlearn::testing
