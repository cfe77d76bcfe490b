#include "learn/present/automata.hpp"

#include <span>

namespace gramlearn::learning {

RuleId add_rule(Grammar& grammar, std::string name, bool token) {
  const auto id = static_cast<RuleId>(grammar.rules.size());
  if (name.starts_with('_')) name += std::to_string(id);
  const std::string stem = name;
  for (int number = 2;
       !name.starts_with('_') && std::ranges::count(grammar.rules, name, &Rule::name) > 0;
       ++number) {
    name = stem + "_" + std::to_string(number);
  }
  grammar.rules.push_back({std::move(name), choice({}), token});
  return id;
}

AutomataWriter::AutomataWriter(const Network& network, Grammar& grammar, RuleId root,
                               TokensExpr tokens_expr)
    : network_(network),
      grammar_(grammar),
      token_(grammar.rules[root].token),
      tokens_expr_(std::move(tokens_expr)) {
  rules_[Network::root] = root;
  const RuleId start = state_rule(network.rule(Network::root).start, false);
  grammar.rules[root].body = reference(start);
}

RuleId AutomataWriter::rule_for(NonterminalId id) {
  if (const auto known = rules_.find(id); known != rules_.end()) return known->second;
  const Nonterminal& rule = network_.rule(id);
  const RuleId added = rules_[id] = add_rule(grammar_, rule.name.empty() ? "_n" : rule.name);
  const RuleId start = state_rule(rule.start, false);
  grammar_.rules[added].body = reference(start);
  return added;
}

RuleId AutomataWriter::wrap(const Move& call, const std::string& name) {
  RuleId& id = wrapped_.try_emplace({call.from, call.label.callee}, rule_for(call.label.callee))
                   .first->second;
  const Expr callee = reference(id);
  const auto known = std::ranges::find_if(grammar_.rules, [&](const Rule& rule) {
    return rule.name.starts_with(name) && rule.body == callee;
  });
  id = known != grammar_.rules.end() ? static_cast<RuleId>(known - grammar_.rules.begin())
                                     : add_rule(grammar_, name);
  grammar_.rules[id].body = callee;
  return id;
}

RuleId AutomataWriter::state_rule(StateId id, bool in_item) {
  const auto [known, added] = states_.try_emplace({id, in_item});
  if (added) {
    known->second = add_rule(grammar_, token_ ? "_t" : "_s", token_);
    unwritten_.push_back(known->first);
  }
  return known->second;
}

const AutomataWriter::List& AutomataWriter::list_of(NonterminalId rule) {
  const auto [known, added] = lists_.try_emplace(rule);
  List& list = known->second;
  if (added && !network_.alphabet().characters) list.loop = find_loop(network_, rule);
  if (!added || !list.loop) return list;
  list.item = add_rule(grammar_, "_n");
  std::vector<Expr> options;
  for (const Edge& edge : list.loop->firsts)
    options.push_back(expr_of({list.loop->hub, edge.label, edge.to}, true));
  grammar_.rules[list.item].body = choice(std::move(options));
  return list;
}

Expr AutomataWriter::expr_of(const Move& move, bool in_item) {
  const Expr rest = reference(state_rule(move.to, in_item));
  if (move.label.is_call()) {
    const auto wrapped = wrapped_.find({move.from, move.label.callee});
    return sequence(
        {reference(wrapped != wrapped_.end() ? wrapped->second : rule_for(move.label.callee)),
         rest});
  }
  const Token opener = network_.rule_of(move.from).bracket;
  if (opener == none || (!network_.is_start(move.from) && !network_[move.to].final))
    return sequence({tokens_expr_(move), rest});
  if (!network_.is_start(move.from)) return sequence({});
  const RuleId interior = add_rule(grammar_, "_n");
  grammar_.rules[interior].body = rest;
  return sequence({tokens_expr_(move), reference(interior),
                   tokens_expr_({move.from, Label::of(network_.rule_of(move.from).closer)})});
}

Expr AutomataWriter::body_of(StateId id, bool in_item) {
  const State& state = network_[id];
  const auto& [loop, item] = list_of(state.owner);
  const bool ends_item = in_item && has(loop->ends, id);
  std::vector<Expr> options((in_item ? ends_item : state.final) ? 1 : 0, sequence({}));
  std::span<const Edge> written;
  if (ends_item) {
    written = network_[loop->hub].edges;
  } else if (loop && std::ranges::all_of(loop->firsts, [&](const Edge& edge) {
               return covers(network_, id, edge);
             })) {
    written = loop->firsts;
    options.push_back(in_item
                          ? reference(item)
                          : sequence({reference(item), reference(state_rule(loop->hub, false))}));
  }
  for (const Edge& edge : state.edges) {
    Move move{id, edge.label, edge.to};
    for (const Edge& other : written) {
      std::erase_if(move.label.tokens, [&](Token token) { return other.label.reads(token); });
      if (other.label.callee == move.label.callee) move.label.callee = none;
    }
    if (move.label.is_call() || !move.label.tokens.empty())
      options.push_back(expr_of(move, in_item));
  }
  return choice(std::move(options));
}

void AutomataWriter::write() {
  while (!unwritten_.empty()) {
    const auto [id, in_item] = unwritten_.back();
    unwritten_.pop_back();
    Expr body = body_of(id, in_item);
    grammar_.rules[states_[{id, in_item}]].body = std::move(body);
  }
}

}  // namespace gramlearn::learning
