#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "gramlearn/derivation.hpp"

namespace gramlearn {

using NodeId = std::uint32_t;

// A phrase inside another of the same nonterminal. The text around it can be dropped or repeated.
struct Nesting {
  NodeId outer;
  NodeId inner;
};

// A sentence with its derivation, indexed for mutation.
struct Specimen {
  Specimen(std::string bytes, Derivation derivation);

  [[nodiscard]] std::string_view slice(std::uint32_t begin, std::uint32_t end) const {
    return {text.data() + begin, end - begin};
  }

  std::string text;
  Derivation nodes;
  // Grouped by nonterminal, so that a rare one is as easy to draw as white space.
  std::vector<std::vector<NodeId>> node_groups;
  // Each node with its nearest such ancestor, if that is longer; grouped in the same way.
  std::vector<std::vector<Nesting>> nesting_groups;
};

}  // namespace gramlearn
