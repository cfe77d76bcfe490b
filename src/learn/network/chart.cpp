#include "learn/network/chart.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <utility>

namespace gramlearn::learning {

Chart::Chart(const Network& network, StateId from, Span text, EdgeId without)
    : network_(network), latest_(network.state_count(), none) {
  items_.reserve(64);
  std::vector<Item> scanned{{.state = from, .origin = none, .position = 0}};
  for (std::uint32_t position = 0; !scanned.empty(); ++position) {
    reach_ = position;
    first_waiter_.push_back(static_cast<std::uint32_t>(waiters_.size()));
    auto index = static_cast<std::uint32_t>(items_.size());
    for (const Item& item : scanned) add(item);
    scanned.clear();
    for (; index < items_.size(); ++index) process(index, text, without, scanned);
  }
  first_waiter_.push_back(static_cast<std::uint32_t>(waiters_.size()));
}

void Chart::add(Item item) {
  item.twin = latest_[item.state];
  std::size_t origins = 0;
  for (auto twin = item.twin; twin != none && items_[twin].position == item.position;
       twin = items_[twin].twin) {
    if (items_[twin].origin == item.origin || (item.origin != none && ++origins == max_origins))
      return;
  }
  latest_[item.state] = static_cast<std::uint32_t>(items_.size());
  items_.push_back(item);
}

void Chart::process(std::uint32_t index, Span text, EdgeId without, std::vector<Item>& scanned) {
  const Item item = items_[index];
  const State& state = network_.state(item.state);
  const std::uint32_t position = item.position;
  if (state.final && item.origin == none && position == text.size() && !accepted()) {
    accepting_ = index;
  }
  if (state.final && item.origin < position) {
    for (auto at = first_waiter_[item.origin]; at < first_waiter_[item.origin + 1]; ++at) {
      const Waiter waiter = waiters_[at];
      if (waiter.callee != state.owner) continue;
      add({network_.edge(waiter.edge).to, items_[waiter.item].origin, position, waiter.item,
           waiter.edge, index});
    }
  }
  if (position == text.size()) return;
  for (const EdgeId id : state.out) {
    if (id == without) continue;
    const Edge& edge = network_.edge(id);
    if (edge.label.is_call()) {
      waiters_.push_back({edge.label.callee, index, id});
      add({network_.start(edge.label.callee), position, position});
    } else if (edge.reads(text[position])) {
      scanned.push_back({edge.to, item.origin, position + 1, index, id});
    }
  }
}

std::vector<Chart::Stop> Chart::stops() const {
  std::vector<Stop> found;
  for (const Item& item : items_) {
    if (item.origin == none) found.push_back({item.state, item.position});
  }
  return found;
}

std::vector<std::uint32_t> Chart::ends() const {
  std::vector<std::uint32_t> found;
  for (const Stop& stop : stops()) {
    if (network_.state(stop.state).final && (found.empty() || found.back() != stop.position)) {
      found.push_back(stop.position);
    }
  }
  return found;
}

std::vector<Chart::Call> Chart::calls() const {
  using Frame = std::pair<NonterminalId, std::uint32_t>;
  absl::flat_hash_map<Frame, std::uint32_t> reached;
  const auto frame_of = [&](const Item& item) {
    return Frame(network_.state(item.state).owner, item.origin);
  };
  for (const Item& item : items_) reached[frame_of(item)] = item.position;
  // A callee waits later than its caller, so one backward pass carries reaches outward.
  std::vector<Call> found;
  for (auto waiter = waiters_.rbegin(); waiter != waiters_.rend(); ++waiter) {
    const Item& caller = items_[waiter->item];
    const std::uint32_t inner = reached[Frame(waiter->callee, caller.position)];
    std::uint32_t& outer = reached[frame_of(caller)];
    outer = std::max(outer, inner);
    if (caller.origin == none) {
      found.push_back({{caller.state, caller.position}, waiter->edge, inner});
    }
  }
  return found;
}

Derivation Chart::derivation() const {
  struct Pending {
    std::uint32_t last_item;
    std::uint32_t caller;
  };
  Derivation steps;
  std::vector<Pending> pending{{accepting_, none}};
  std::vector<std::uint32_t> path;
  while (!pending.empty()) {
    const auto [last, caller] = pending.back();
    pending.pop_back();
    path.clear();
    for (auto at = last; items_[at].edge != none; at = items_[at].previous) path.push_back(at);
    if (caller != none) steps[caller].inner = static_cast<std::uint32_t>(steps.size());
    for (; !path.empty(); path.pop_back()) {
      const Item& item = items_[path.back()];
      const auto index = static_cast<std::uint32_t>(steps.size());
      steps.push_back({item.edge, items_[item.previous].position, item.position,
                       items_[last].position, none, path.size() > 1 ? index + 1 : none});
      if (item.inner != none) pending.push_back({item.inner, index});
    }
  }
  return steps;
}

}  // namespace gramlearn::learning
