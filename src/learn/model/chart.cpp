#include "learn/model/chart.hpp"

#include <algorithm>
#include <utility>

namespace gramlearn::learning {

Chart::Chart(const Network& network, StateId from, Span text, const Edge* without)
    : network_(network), text_(text), without_(without), scanned_{{from, outside}} {
  run();
}

Chart Chart::backward(const Network& network, NonterminalId rule, Span text) {
  Chart chart(network, text);
  chart.backward_ = true;
  for (const StateId state : network.rule(rule).states) {
    if (network[state].final) chart.scanned_.push_back({state, outside});
  }
  chart.run();
  return chart;
}

void Chart::run() {
  latest_.fill(none);
  items_.reserve(4 * text_.size() + 16);
  sets_.reserve(text_.size() + 2);
  waiting_sets_.reserve(text_.size() + 2);
  for (std::size_t read = 0; read == 0 || !scanned_.empty(); ++read) close_set(read);
}

void Chart::add(Item item, std::size_t set_begin) {
  std::uint32_t& latest = latest_.at(item.state % buckets);
  for (std::uint32_t at = latest; at != none && at >= set_begin; at = items_[at].same) {
    if (items_[at].state == item.state && items_[at].origin == item.origin) return;
  }
  item.same = std::exchange(latest, static_cast<std::uint32_t>(items_.size()));
  items_.push_back(item);
}

bool Chart::ends(StateId state) const {
  return backward_ ? network_.is_start(state) : network_[state].final;
}

void Chart::follow(const Label& label, Item next, std::size_t read, std::size_t set_begin) {
  const bool more = read < text_.size();
  const Token token = more ? text_[backward_ ? text_.size() - 1 - read : read] : 0;
  if (!label.is_call()) {
    if (more && network_.reads(label, token)) scanned_.push_back(next);
    return;
  }
  if (more && !backward_ && !network_.may_start(label.callee, token)) return;
  const bool predicted = std::ranges::count(std::span(waiting_).subspan(waiting_sets_[read]),
                                            label.callee, &Call::callee) > 0;
  waiting_.push_back({label.callee, next});
  if (predicted) return;
  const Nonterminal& callee = network_.rule(label.callee);
  for (const StateId state : backward_ ? std::span(callee.states) : std::span(&callee.start, 1)) {
    if (!backward_ || network_[state].final)
      add({state, static_cast<std::uint32_t>(read)}, set_begin);
  }
}

void Chart::close_set(std::size_t read) {
  const std::size_t begin = items_.size();
  for (const Item& item : scanned_) add(item, begin);
  scanned_.clear();
  for (auto at = static_cast<std::uint32_t>(begin); at < items_.size(); ++at) {
    const Item item = items_[at];
    const State& state = network_[item.state];
    if (item.origin != outside && item.origin != read && ends(item.state)) {
      for (auto wait = waiting_sets_[item.origin]; wait < waiting_sets_[item.origin + 1]; ++wait) {
        if (waiting_[wait].callee != state.owner) continue;
        Item call = waiting_[wait].item;
        call.length = read - item.origin;
        add(call, begin);
      }
    }
    if (backward_) {
      for (const auto& [from, edge] : state.arrivals)
        follow(network_[from].edges[edge].label, {from, item.origin, at, edge, 1}, read, begin);
      continue;
    }
    for (std::uint32_t index = 0; index < state.edges.size(); ++index) {
      const Edge& edge = state.edges[index];
      if (&edge != without_) follow(edge.label, {edge.to, item.origin, at, index, 1}, read, begin);
    }
  }
  sets_.push_back(static_cast<std::uint32_t>(items_.size()));
  waiting_sets_.push_back(static_cast<std::uint32_t>(waiting_.size()));
}

std::span<const Chart::Item> Chart::items(std::size_t read) const {
  if (read > reached()) return {};
  return std::span(items_).subspan(sets_[read], sets_[read + 1] - sets_[read]);
}

std::vector<StateId> Chart::states_at(std::size_t read) const {
  std::vector<StateId> found;
  for (const Item& item : items(read)) {
    if (item.origin == outside) found.push_back(item.state);
  }
  return found;
}

const Chart::Item* Chart::end_item(std::size_t read) const {
  for (const Item& item : items(read)) {
    if (item.origin == outside && ends(item.state)) return &item;
  }
  return nullptr;
}

Move Chart::move_to(const Item& item) const {
  const StateId from = items_[item.back].state;
  return {from, network_[from].edges[item.edge].label, item.state};
}

Path Chart::path_to(const Item& last) const {
  Path path;
  std::size_t end = text_.size();
  for (const Item* item = &last; item->back != none; item = &items_[item->back]) {
    end -= item->length;
    path.push_back({move_to(*item), Sentence(text_.substr(end, item->length))});
  }
  std::ranges::reverse(path);
  return path;
}

const Chart::Item* Chart::caller(const Item& item) const {
  if (item.origin == outside) return nullptr;
  for (auto wait = waiting_sets_[item.origin]; wait < waiting_sets_[item.origin + 1]; ++wait) {
    if (waiting_[wait].callee == network_[item.state].owner) return &waiting_[wait].item;
  }
  return nullptr;
}

std::vector<bool> Chart::readable() const {
  const Alphabet& alphabet = network_.alphabet();
  std::vector<bool> found(alphabet.size());
  for (const Item& item : items(text_.size())) {
    for (const Edge& edge : network_[item.state].edges) {
      for (const Token token : edge.label.tokens) found[token] = true;
    }
  }
  for (Token token = 0; token < alphabet.size(); ++token) {
    if (alphabet[token].also != none && found[alphabet[token].also]) found[token] = true;
  }
  return found;
}

}  // namespace gramlearn::learning
