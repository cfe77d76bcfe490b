#include "grammar/components.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>

namespace gramlearn {

std::vector<std::vector<std::uint32_t>> strong_components(
    const std::vector<std::vector<std::uint32_t>>& edges) {
  struct Visit {
    std::uint32_t node;
    std::size_t height;  // of `open` once the node is on it
    std::size_t next_edge = 0;
  };
  constexpr std::size_t unseen = 0;
  constexpr std::size_t done = std::numeric_limits<std::size_t>::max();
  std::vector<std::size_t> lowest(edges.size(), unseen);  // the lowest height that a node reaches
  std::vector<std::uint32_t> open;
  std::vector<Visit> path;
  const auto enter = [&](std::uint32_t node) {
    open.push_back(node);
    lowest[node] = open.size();
    path.push_back({node, open.size()});
  };

  std::vector<std::vector<std::uint32_t>> components;
  for (std::uint32_t root = 0; root < edges.size(); ++root) {
    if (lowest[root] == unseen) {
      enter(root);
    }
    while (!path.empty()) {
      auto& [node, height, next_edge] = path.back();
      if (next_edge == edges[node].size()) {
        if (lowest[node] == height) {
          components.emplace_back(open.begin() + static_cast<std::ptrdiff_t>(height - 1),
                                  open.end());
          open.resize(height - 1);
          for (const std::uint32_t member : components.back()) {
            lowest[member] = done;
          }
        }
        path.pop_back();
      } else if (const std::uint32_t next = edges[node][next_edge]; lowest[next] == unseen) {
        enter(next);
      } else {
        lowest[node] = std::min(lowest[node], lowest[next]);
        ++next_edge;
      }
    }
  }
  return components;
}

std::vector<bool> reached_from(std::vector<std::uint32_t> stack,
                               const std::vector<std::vector<std::uint32_t>>& edges) {
  std::vector<bool> reached(edges.size());
  while (!stack.empty()) {
    const std::uint32_t node = stack.back();
    stack.pop_back();
    if (reached[node]) continue;
    reached[node] = true;
    stack.append_range(edges[node]);
  }
  return reached;
}

}  // namespace gramlearn
