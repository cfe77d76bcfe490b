#pragma once

#include <cstdint>
#include <vector>

namespace gramlearn {

// The strongly connected components of a graph, each after those that it leads to.
// Tarjan 1972, in linear time and without recursion.
std::vector<std::vector<std::uint32_t>> strong_components(
    const std::vector<std::vector<std::uint32_t>>& edges);

// By node: whether one of those on the stack leads to it.
std::vector<bool> reached_from(std::vector<std::uint32_t> stack,
                               const std::vector<std::vector<std::uint32_t>>& edges);

}  // namespace gramlearn
