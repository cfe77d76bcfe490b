#include "fuzz/specimen.hpp"

#include <map>
#include <utility>

namespace gramlearn {

Specimen::Specimen(std::string bytes, Derivation derivation)
    : text(std::move(bytes)), nodes(std::move(derivation)) {
  struct Group {
    std::vector<NodeId> nodes;
    std::vector<Nesting> nestings;
    std::vector<NodeId> ancestors;
  };
  std::map<Symbol, Group> groups;
  for (NodeId id = 0; id < nodes.size(); ++id) {
    Group& group = groups[nodes[id].symbol];
    std::vector<NodeId>& ancestors = group.ancestors;
    while (!ancestors.empty() && ancestors.back() + nodes[ancestors.back()].size <= id) {
      ancestors.pop_back();
    }
    if (!ancestors.empty()) {
      const DerivationNode& outer = nodes[ancestors.back()];
      if (outer.end - outer.begin > nodes[id].end - nodes[id].begin) {
        group.nestings.push_back({ancestors.back(), id});
      }
    }
    ancestors.push_back(id);
    group.nodes.push_back(id);
  }
  for (auto& [symbol, group] : groups) {
    node_groups.push_back(std::move(group.nodes));
    if (!group.nestings.empty()) {
      nesting_groups.push_back(std::move(group.nestings));
    }
  }
}

}  // namespace gramlearn
