#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace gramlearn {

// The children of each node of a derivation. Nodes may be shared; there are no cycles.
using DerivationShape = std::vector<std::vector<std::size_t>>;

enum class DiagnosisOrder {
  top_down,          // Angluin 1987: move to the first wrong child
  divide_and_query,  // Shapiro 1982: O(k log size) questions
};

// Finds the node that uses a wrong rule: one whose yield lies outside its meaning although the
// yields of its children lie inside theirs. `holds(node)` says whether a yield is inside; it is
// asked at most once per node, and never for the root, which is known to be outside.
std::size_t diagnose(const DerivationShape& children, std::size_t root,
                     const std::function<bool(std::size_t)>& holds,
                     DiagnosisOrder order = DiagnosisOrder::divide_and_query);

}  // namespace gramlearn
