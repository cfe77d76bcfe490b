// Contradiction backtracing. The suspect is always a node whose yield is known to be outside its
// meaning. A "no" moves the suspect down; a "yes" clears a node with everything below it. When
// every child of the suspect is cleared, the suspect's own rule is wrong. The two orders differ
// only in which descendant they ask about next.

#include "diagnosis/diagnose.hpp"

#include <algorithm>
#include <utility>

namespace gramlearn {
namespace {

using Holds = std::function<bool(std::size_t)>;

std::size_t diagnose_top_down(const DerivationShape& children, std::size_t suspect,
                              const Holds& holds) {
  std::vector<bool> cleared(children.size());
  for (std::size_t next = 0; next < children[suspect].size();) {
    const std::size_t child = children[suspect][next++];
    if (cleared[child] || holds(child)) {
      cleared[child] = true;
    } else {
      suspect = child;
      next = 0;
    }
  }
  return suspect;
}

class DivideAndQuery {
 public:
  DivideAndQuery(const DerivationShape& children, std::size_t root, const Holds& holds)
      : children_(children),
        holds_(holds),
        suspect_(root),
        cleared_(children.size()),
        weights_(children.size()),
        weighed_in_(children.size()) {}

  std::size_t run() {
    for (weigh(); weights_[suspect_] > 1; weigh()) {
      ask_near_half();
    }
    return suspect_;
  }

 private:
  // Shared nodes make unfolded sizes exponential, so weights saturate.
  static constexpr double max_weight = 1e300;

  // The unfolded size of every node below the suspect, not counting what is cleared.
  void weigh() {
    ++round_;
    std::vector<std::pair<std::size_t, std::size_t>> stack{{suspect_, 0}};
    while (!stack.empty()) {
      auto& [node, next] = stack.back();
      if (next < children_[node].size()) {
        const std::size_t child = children_[node][next++];
        if (!cleared_[child] && std::exchange(weighed_in_[child], round_) != round_) {
          stack.emplace_back(child, 0);
        }
        continue;
      }
      double weight = 1;
      for (const std::size_t child : children_[node]) {
        weight += weights_[child];
      }
      weights_[node] = std::min(weight, max_weight);
      stack.pop_back();
    }
  }

  [[nodiscard]] std::size_t heaviest_child(std::size_t node) const {
    return *std::ranges::max_element(children_[node], {},
                                     [&](std::size_t child) { return weights_[child]; });
  }

  // The descendant nearest to half the weight is the lowest node above half or its heaviest child.
  void ask_near_half() {
    const double half = weights_[suspect_] / 2;
    std::size_t pivot = suspect_;
    std::size_t child = heaviest_child(pivot);
    while (weights_[child] > half) {
      pivot = child;
      child = heaviest_child(pivot);
    }
    if (pivot != suspect_ && weights_[pivot] - half <= half - weights_[child]) {
      ask(pivot);
    } else {
      ask_children(pivot, half / 4);
    }
  }

  // Heaviest first until `enough` weight is cleared: weighing again after each light child of a
  // wide node would take quadratic time.
  void ask_children(std::size_t node, double enough) {
    std::vector<std::size_t> order = children_[node];
    std::ranges::stable_sort(order, std::greater{},
                             [&](std::size_t child) { return weights_[child]; });
    for (const std::size_t child : order) {
      enough -= weights_[child];
      if ((!cleared_[child] && !ask(child)) || enough <= 0) {
        return;
      }
    }
  }

  bool ask(std::size_t node) {
    if (!holds_(node)) {
      suspect_ = node;
      return false;
    }
    cleared_[node] = true;
    weights_[node] = 0;
    return true;
  }

  const DerivationShape& children_;
  const Holds& holds_;
  std::size_t suspect_;
  std::vector<bool> cleared_;
  std::vector<double> weights_;
  std::vector<std::size_t> weighed_in_;
  std::size_t round_ = 0;
};

}  // namespace

std::size_t diagnose(const DerivationShape& children, std::size_t root, const Holds& holds,
                     DiagnosisOrder order) {
  return order == DiagnosisOrder::top_down ? diagnose_top_down(children, root, holds)
                                           : DivideAndQuery(children, root, holds).run();
}

}  // namespace gramlearn
