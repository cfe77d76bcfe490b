#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "gramlearn/bnf.hpp"

namespace gramlearn {

// One use of a production. Its children are the nonterminals of the body; terminals have no node.
struct DerivationNode {
  Symbol symbol = 0;
  ProductionId production = 0;
  // The node's part of the text: bytes for a byte string, code points for a u32string.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  // The number of nodes in the subtree, this one included.
  std::uint32_t size = 1;

  bool operator==(const DerivationNode&) const = default;
};

// A tree in preorder. The subtree of node n is [n, n + size): its first child is n + 1, and each
// further child follows the subtree of the one before.
using Derivation = std::vector<DerivationNode>;

enum class DerivationFormat : std::uint8_t { tree, json };

// Shows a derivation of `bytes` without its helper nonterminals, passing the output on in pieces.
void write_derivation(const Derivation& derivation, const Bnf& bnf, std::string_view bytes,
                      DerivationFormat format, const std::function<void(std::string_view)>& write);

}  // namespace gramlearn
