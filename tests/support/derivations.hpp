#pragma once

#include <string_view>

#include "gramlearn/derivation.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn {

// Whether each node spells its production, and the root spells all of `bytes` from `start`.
inline bool derives(const Derivation& nodes, const Bnf& bnf, std::string_view bytes,
                    Symbol start = start_symbol) {
  for (std::size_t at = 0; at < nodes.size(); ++at) {
    const auto& [head, body] = bnf.productions.at(nodes[at].production);
    std::size_t offset = nodes[at].begin;
    std::size_t child = at + 1;
    for (const Symbol symbol : body) {
      if (is_terminal(symbol)) {
        if (offset >= bytes.size() ||
            !bnf.terminals[terminal_index(symbol)].contains(decode_next(bytes, offset))) {
          return false;
        }
      } else if (nodes.at(child).symbol != symbol || nodes[child].begin != offset) {
        return false;
      } else {
        offset = nodes[child].end;
        child += nodes[child].size;
      }
    }
    if (head != nodes[at].symbol || offset != nodes[at].end || child != at + nodes[at].size) {
      return false;
    }
  }
  return !nodes.empty() && nodes[0].symbol == start && nodes[0].begin == 0 &&
         nodes[0].end == bytes.size() && nodes[0].size == nodes.size();
}

}  // namespace gramlearn
