#include "learn/resume/splice.hpp"

#include <map>

#include "gramlearn/readable.hpp"
#include "grammar/walk.hpp"
#include "learn/model/chart.hpp"
#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

template <class Renumber>
Expr renumbered(Expr body, const Renumber& renumber) {
  for_each_expr(body, [&](Expr& expr) {
    if (expr.kind == Expr::Kind::rule) expr.rule = renumber(expr.rule);
  });
  return body;
}

// Whether the nonterminal has a path of labels that it lacked before.
bool has_grown(const Network& before, const Network& after, NonterminalId id) {
  if (!after.rule(id).alive || after.rule(id).changed == before.rule(id).changed) return false;
  std::vector<std::pair<StateId, StateId>> pairs{{after.rule(id).start, before.rule(id).start}};
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    const auto [now, old] = pairs[at];
    if (after[now].final && !before[old].final) return true;
    for (const Edge& edge : after[now].edges) {
      for (const Token token : edge.label.is_call() ? Sentence(1, none) : edge.label.tokens) {
        const Edge* known =
            token == none ? before.call(old, edge.label.callee) : before.reader(old, token);
        if (known == nullptr) return true;
        add_once(pairs, std::pair(edge.to, known->to));
      }
    }
  }
  return false;
}

bool has_lost_phrases(const Network& before, const Network& after, NonterminalId id) {
  return std::ranges::any_of(covering_phrases(before, id),
                             [&](const Sentence& phrase) { return !derives(after, id, phrase); });
}

std::string unused_name(const Grammar& grammar, std::string name) {
  while (std::ranges::count(grammar.rules, name, &Rule::name) > 0) name += '_';
  return name;
}

}  // namespace

Grammar with_new_start(Grammar grammar) {
  for (Rule& rule : grammar.rules) {
    rule.body = renumbered(std::move(rule.body), [](RuleId id) { return id + 1; });
  }
  if (grammar.lexis) for_each_declared_rule(*grammar.lexis, [](RuleId& id) { ++id; });
  grammar.rules.insert(grammar.rules.begin(), {unused_name(grammar, "start"), choice({})});
  return grammar;
}

RuleId append_rules(Grammar& grammar, const Grammar& other) {
  const auto first = static_cast<RuleId>(grammar.rules.size());
  for (const Rule& rule : other.rules) {
    const std::string name = rule.name.starts_with('_') ? rule.name.substr(0, 2) : rule.name;
    const RuleId id = add_rule(grammar, name, rule.token);
    grammar.rules[id].body = renumbered(rule.body, [&](RuleId old) { return first + old; });
  }
  return first;
}

void write_grown_rules(Grammar& draft, const Loaded& loaded, const Network& before,
                       const Network& after, const AutomataWriter::TokensExpr& tokens_expr) {
  const RuleId root = add_rule(draft, "_s");
  AutomataWriter writer(after, draft, root, tokens_expr);
  std::map<RuleId, RuleId> copies;
  for (RuleId rule = 0; rule < loaded.nonterminals.size(); ++rule) {
    const NonterminalId id = loaded.nonterminals[rule];
    if (id != none && after.rule(id).alive) copies[rule] = writer.rule_for(id);
  }
  writer.write();
  for (const auto& [rule, copy] : copies) {
    // The writer's own calls lead through the copy to the author's rule.
    Expr body = std::exchange(draft.rules[copy].body, reference(rule));
    draft.rules[copy].name = "_s" + std::to_string(copy);
    const NonterminalId id = loaded.nonterminals[rule];
    if (!has_grown(before, after, id)) continue;
    if (has_lost_phrases(before, after, id)) body = choice({draft.rules[rule].body, body});
    if (loaded.nullable[rule] && id != Network::root) body = zero_or_one(body);
    draft.rules[rule].body = std::move(body);
  }
  if (loaded.nonterminals[0] != Network::root && has_grown(before, after, Network::root)) {
    // What stands only at the top must not enter a start that is also called from inside.
    draft = with_new_start(std::move(draft));
    draft.rules[0].body = choice({reference(1), reference(root + 1)});
  }
}

Grammar polish_changes(const Grammar& original, Grammar draft) {
  Grammar result = original;
  if (draft.rules[0].name != original.rules[0].name) {
    result = with_new_start(original);
    result.rules[0].name = draft.rules[0].name;
  }
  // make_readable renumbers, but keeps every name that is reachable and has no leading underscore.
  std::map<std::string, RuleId> numbers;
  std::vector<std::string> unwritten;
  std::vector<Expr> all;
  for (RuleId rule = 0; rule < result.rules.size(); ++rule) {
    std::string& name = draft.rules[rule].name;
    if (name.starts_with('_')) name = unused_name(draft, "kept" + name);
    numbers[name] = rule;
    if (draft.rules[rule].body != result.rules[rule].body) unwritten.push_back(name);
    all.push_back(reference(rule + 1));
  }
  const bool redeclared = draft.lexis != result.lexis;
  if (unwritten.empty() && !redeclared) return result;
  draft = with_new_start(std::move(draft));
  draft.rules[0].name = unused_name(draft, "all_rules");
  draft.rules[0].body = choice(std::move(all));
  const Grammar readable = make_readable(draft);
  const auto number_of = [&](RuleId id) {
    const Rule& rule = readable.rules[id];
    const auto [known, added] = numbers.try_emplace(rule.name, result.rules.size());
    if (added) {
      add_rule(result, rule.name, rule.token);
      unwritten.push_back(rule.name);
    }
    return known->second;
  };
  if (redeclared) {
    result.lexis = readable.lexis;
    for_each_declared_rule(*result.lexis, [&](RuleId& id) { id = number_of(id); });
  }
  for (std::size_t at = 0; at < unwritten.size(); ++at) {
    const auto rule = std::ranges::find(readable.rules, unwritten[at], &Rule::name);
    if (rule == readable.rules.end()) continue;
    Expr body = renumbered(rule->body, number_of);
    result.rules[numbers.at(rule->name)].body = std::move(body);
  }
  return result;
}

}  // namespace gramlearn::learning
