// The chart is filled from the last begin position to the first. So when a right side that began at
// i has been matched up to j > i, every item that begins at j is known already. Empty spans are the
// same everywhere and are solved once. An item only ever refers to older items, which keeps
// derivations acyclic despite unit and empty cycles.

#include "teacher/span_chart.hpp"

#include <algorithm>

#include "gramlearn/budget.hpp"

namespace gramlearn::exact {

SpanChart::SpanChart(std::size_t nonterminals) : nonterminals_(nonterminals) {}

SpanChart::SpanChart(const PlainGrammar& grammar) : SpanChart(grammar.names.size()) {
  for (const PlainRule& rule : grammar.rules) {
    add(rule);
  }
}

std::size_t SpanChart::add(PlainRule rule) {
  Index node = 0;
  for (const char32_t symbol : rule.right) {
    auto& edges = is_nonterminal(symbol) ? trie_[node].nonterminals : trie_[node].letters;
    const auto edge = std::ranges::find(edges, symbol, &Edge::symbol);
    if (edge != edges.end()) {
      node = edge->node;
    } else {
      node = static_cast<Index>(trie_.size());
      edges.push_back({symbol, node});
      trie_.emplace_back();
    }
  }
  const auto number = static_cast<Index>(rules_.size());
  trie_[node].rules.push_back(number);
  if (std::ranges::all_of(rule.right, is_nonterminal)) {
    letterless_rules_.push_back(number);
  }
  rules_.push_back(std::move(rule));
  enabled_.push_back(true);
  prepared_ = false;
  return number;
}

void SpanChart::enable(std::size_t rule, bool enabled) {
  enabled_[rule] = enabled;
  prepared_ = prepared_ && !std::ranges::all_of(rules_[rule].right, is_nonterminal);
}

void SpanChart::find_empty_rules() {
  empty_rule_.assign(nonterminals_, none);
  const auto nullable = [&](char32_t symbol) {
    return empty_rule_[nonterminal_of(symbol)] != none;
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (const Index rule : letterless_rules_) {
      const auto& [left, right] = rules_[rule];
      if (enabled_[rule] && empty_rule_[left] == none && std::ranges::all_of(right, nullable)) {
        empty_rule_[left] = rule;
        changed = true;
      }
    }
  }
}

void SpanChart::find_first_steps() {
  after_nonterminal_.resize(nonterminals_);
  for (auto& nodes : after_nonterminal_) {
    nodes.clear();
  }
  for (auto& [letter, nodes] : after_letter_) {
    nodes.clear();
  }
  for (std::vector<Index> open{0}; !open.empty();) {
    const TrieNode& node = trie_[open.back()];
    open.pop_back();
    for (const Edge& edge : node.letters) {
      after_letter_[edge.symbol].push_back(edge.node);
    }
    for (const Edge& edge : node.nonterminals) {
      after_nonterminal_[nonterminal_of(edge.symbol)].push_back(edge.node);
      if (empty_rule_[nonterminal_of(edge.symbol)] != none) {
        open.push_back(edge.node);
      }
    }
  }
}

std::size_t SpanChart::parse(std::u32string_view form, const std::function<bool()>& interrupted) {
  constexpr std::size_t steps_per_poll = 1U << 16U;
  if (!prepared_) {
    find_empty_rules();
    find_first_steps();
    visited_.resize(trie_.size());
    prepared_ = true;
  }
  length_ = form.size();
  longest_.assign((length_ + 1) * nonterminals_, none);
  items_.clear();
  steps_.clear();
  agenda_.resize(std::max(agenda_.size(), length_ + 1));
  work_ = length_ + 1;
  std::size_t polled = 0;
  for (auto begin = static_cast<Index>(length_); begin-- > 0;) {
    parse_from(form, begin);
    if (work_ - polled >= steps_per_poll) {
      polled = work_;
      stop_if(interrupted);
    }
  }
  return work_;
}

void SpanChart::parse_from(std::u32string_view form, Index begin) {
  furthest_ = begin;
  if (is_nonterminal(form[begin])) {
    complete(nonterminal_of(form[begin]), {begin, begin + 1, none, none, none});
  } else if (const auto first = after_letter_.find(form[begin]); first != after_letter_.end()) {
    for (const Index node : first->second) {
      schedule(begin + 1, {node, none, none});
    }
  }
  for (Index position = begin + 1; position <= furthest_; ++position) {
    ++span_;
    std::vector<Step>& agenda = agenda_[position];
    for (std::size_t next = 0; next < agenda.size(); ++next) {
      const Step step = agenda[next];
      if (std::exchange(visited_[step.node], span_) != span_) {
        advance(step, form, begin, position);
      }
    }
    work_ += agenda.size();
    agenda.clear();
  }
}

void SpanChart::advance(const Step& step, std::u32string_view form, Index begin, Index position) {
  const auto number = static_cast<Index>(steps_.size());
  steps_.push_back(step);
  const TrieNode& node = trie_[step.node];
  for (const Index rule : node.rules) {
    if (enabled_[rule]) {
      complete(rules_[rule].left, {begin, position, none, rule, number});
    }
  }
  if (position < form.size()) {
    for (const Edge& edge : node.letters) {
      if (edge.symbol == form[position]) {
        schedule(position + 1, {edge.node, number, none});
      }
    }
  }
  for (const Edge& edge : node.nonterminals) {
    const RuleId nonterminal = nonterminal_of(edge.symbol);
    if (empty_rule_[nonterminal] != none) {
      schedule(position, {edge.node, number, none});
    }
    for (Index item = longest_[position * nonterminals_ + nonterminal]; item != none;
         item = items_[item].shorter) {
      schedule(items_[item].end, {edge.node, number, item});
    }
  }
}

void SpanChart::complete(RuleId nonterminal, Item item) {
  Index& longest = longest_[item.begin * nonterminals_ + nonterminal];
  if (longest != none && items_[longest].end == item.end) {
    return;
  }
  item.shorter = std::exchange(longest, static_cast<Index>(items_.size()));
  items_.push_back(item);
  for (const Index node : after_nonterminal_[nonterminal]) {
    schedule(item.end, {node, none, longest});
  }
}

void SpanChart::schedule(Index position, Step step) {
  agenda_[position].push_back(step);
  furthest_ = std::max(furthest_, position);
}

bool SpanChart::derives(RuleId nonterminal, std::size_t begin, std::size_t end) const {
  if (begin == end) {
    return empty_rule_[nonterminal] != none;
  }
  Index item = longest_[begin * nonterminals_ + nonterminal];
  while (item != none && items_[item].end > end) {
    item = items_[item].shorter;
  }
  return item != none && items_[item].end == end;
}

ParseDag SpanChart::derivation(RuleId nonterminal) const {
  ParseDag dag;
  std::vector<Index> last_steps;  // per node
  absl::flat_hash_map<RuleId, std::size_t> empty_nodes;
  const auto add_node = [&](RuleId label, Index item, std::vector<std::size_t>& siblings) {
    if (item == none) {
      const auto [known, added] = empty_nodes.try_emplace(label, dag.nodes.size());
      siblings.push_back(known->second);
      if (added) {
        dag.nodes.push_back({empty_rule_[label], 0, 0});
        last_steps.push_back(none);
      }
    } else if (items_[item].rule != none) {
      siblings.push_back(dag.nodes.size());
      dag.nodes.push_back({items_[item].rule, items_[item].begin, items_[item].end});
      last_steps.push_back(items_[item].step);
    }
  };

  std::vector<std::size_t> root;
  add_node(nonterminal, longest_[nonterminal], root);
  for (std::size_t node = 0; node < dag.nodes.size(); ++node) {
    std::vector<std::size_t> children;
    Index step = last_steps[node];
    // Symbols before the first step are empty.
    const Form& right = rules_[dag.nodes[node].rule].right;
    for (auto symbol = right.rbegin(); symbol != right.rend(); ++symbol) {
      if (is_nonterminal(*symbol)) {
        add_node(nonterminal_of(*symbol), step == none ? none : steps_[step].item, children);
      }
      step = step == none ? none : steps_[step].previous;
    }
    std::ranges::reverse(children);
    dag.children.push_back(std::move(children));
  }
  return dag;
}

}  // namespace gramlearn::exact
