#include "learn/resume/load.hpp"

#include "export/expressions.hpp"

#include <fmt/core.h>

#include <map>
#include <optional>
#include <set>
#include <utility>

#include "gramlearn/errors.hpp"
#include "gramlearn/text.hpp"
#include "grammar/walk.hpp"

namespace gramlearn::learning {
namespace {

class GrammarLoader {
 public:
  GrammarLoader(const Grammar& grammar, const LeafLabels& leaf_labels, Network& network)
      : grammar_(grammar), leaf_labels_(leaf_labels), network_(network) {}

  Loaded run() {
    find_nullable_rules();
    const bool wrapped = is_start_called();
    for (RuleId rule = 0; rule < grammar_.rules.size(); ++rule) {
      NonterminalId id = none;
      if (!is_token_rule(grammar_, rule)) {
        id = rule == 0 && !wrapped ? Network::root : network_.add_rule(std::vector<Context>(1));
        network_.rule_notes(id).name = grammar_.rules[rule].name;
      }
      loaded_.nonterminals.push_back(id);
    }
    if (wrapped) define(Network::root, reference(0));
    for (RuleId rule = 0; rule < grammar_.rules.size(); ++rule) {
      const NonterminalId id = loaded_.nonterminals[rule];
      if (id != none) define(id, grammar_.rules[rule].body);
    }
    write_edges();
    return std::move(loaded_);
  }

 private:
  using Position = std::size_t;  // one occurrence of a label in a rule's body
  using Positions = std::set<Position>;

  // Those that a nonempty phrase of an expression can begin and end with.
  struct Ends {
    Positions firsts;
    Positions lasts;
  };

  [[nodiscard]] bool is_start_called() const {
    bool called = is_token_rule(grammar_, 0);
    for (const Rule& rule : grammar_.rules) {
      for_each_expr(rule.body, [&](const Expr& expr) {
        called = called || (expr.kind == Expr::Kind::rule && expr.rule == 0);
      });
    }
    return called;
  }

  [[nodiscard]] bool is_nullable(const Expr& expr) const {
    return exporting::is_nullable(expr, loaded_.nullable);
  }

  void find_nullable_rules() {
    loaded_.nullable.resize(grammar_.rules.size());
    for (bool found = true; std::exchange(found, false);) {
      for (RuleId rule = grammar_.rules.size(); rule-- > 0;) {
        if (loaded_.nullable[rule] || is_token_rule(grammar_, rule)) continue;
        if (is_nullable(grammar_.rules[rule].body)) found = loaded_.nullable[rule] = true;
      }
    }
  }

  void link_all(const Positions& sources, const Positions& targets) {
    for (const Position from : sources) follows_[from].insert(targets.begin(), targets.end());
  }

  Ends add_leaf(const Expr& expr) {
    const bool call = expr.kind == Expr::Kind::rule && !is_token_rule(grammar_, expr.rule);
    Ends ends;
    for (const Label& label :
         call ? std::vector{Label{loaded_.nonterminals[expr.rule]}} : leaf_labels_(expr)) {
      const Positions added{labels_.size()};
      labels_.push_back(label);
      if (ends.firsts.empty()) ends.firsts = added;
      link_all(std::exchange(ends.lasts, added), added);
    }
    return ends;
  }

  Ends add_expr(const Expr& expr) {
    if (expr.kind <= Expr::Kind::rule) return add_leaf(expr);
    Ends ends;
    bool may_be_first = true;
    for (const Expr& part : expr.parts) {
      const Ends own = add_expr(part);
      if (may_be_first) ends.firsts.insert(own.firsts.begin(), own.firsts.end());
      if (expr.kind == Expr::Kind::sequence) {
        link_all(ends.lasts, own.firsts);
        if (!is_nullable(part)) {
          ends.lasts.clear();
          may_be_first = false;
        }
      }
      ends.lasts.insert(own.lasts.begin(), own.lasts.end());
    }
    if (expr.kind == Expr::Kind::star || expr.kind == Expr::Kind::plus) {
      link_all(ends.lasts, ends.firsts);
    }
    return ends;
  }

  // The subset construction. A state is the positions that may come next.
  void define(NonterminalId id, const Expr& body) {
    constexpr Position end = none;
    constexpr std::size_t max_states = 20'000;
    Ends ends = add_expr(body);
    link_all(ends.lasts, {end});
    if (id == Network::root && is_nullable(body)) ends.firsts.insert(end);
    std::map<Positions, StateId> states{{ends.firsts, network_.rule(id).start}};
    for (std::vector<Positions> open{ends.firsts}; !open.empty();) {
      const Positions next = std::move(open.back());
      open.pop_back();
      const StateId from = states[next];
      network_.set_final(from, next.contains(end));
      std::map<std::pair<NonterminalId, Token>, std::pair<Positions, Token>>
          targets;  // with a sample
      for (const Position position : next) {
        if (position == end) continue;
        const Label& label = labels_[position];
        for (const Token token : label.is_call() ? Sentence(1, none) : label.tokens) {
          auto& [target, sample] = targets[{label.callee, token}];
          target.insert(follows_[position].begin(), follows_[position].end());
          sample = label.is_call() ? none : label.sample[0];
        }
      }
      for (const auto& [symbol, target] : targets) {
        const auto [known, added] = states.try_emplace(target.first);
        if (added) open.push_back(target.first);
        if (added) known->second = network_.add_state(id, {});
        Label label = symbol.first == none ? Label::of(symbol.second) : Label{symbol.first};
        // The first token of an edge becomes its sample.
        moves_.insert(symbol.second == target.second ? moves_.begin() : moves_.end(),
                      {from, std::move(label), known->second});
      }
      if (states.size() > max_states) {
        throw InputError(fmt::format(
            "the rule {} is too ambiguous to continue from; split it into smaller rules",
            quote(network_.rule(id).name)));
      }
    }
  }

  [[nodiscard]] bool is_plainer(const Sentence& one, const Sentence& other) const {
    return std::pair(network_.is_scoped(one), one.size()) <
           std::pair(network_.is_scoped(other), other.size());
  }

  // A call's sample is its callee's shortest phrase. A call that has none is left out.
  void write_edges() {
    std::vector<std::optional<Sentence>> exits(network_.state_count());
    const auto sample_of = [&](const Label& label) {
      return label.is_call() ? exits[network_.rule(label.callee).start]
                             : std::optional(label.sample);
    };
    for (StateId id = 0; id < exits.size(); ++id) {
      if (network_[id].final) exits[id].emplace();
    }
    for (bool improved = true; std::exchange(improved, false);) {
      for (const Move& move : moves_) {
        const std::optional<Sentence> sample = sample_of(move.label);
        if (!sample || !exits[move.to]) continue;
        Sentence text = *sample + *exits[move.to];
        if (exits[move.from] && !is_plainer(text, *exits[move.from])) continue;
        exits[move.from] = std::move(text);
        improved = true;
      }
    }
    for (const Move& move : moves_) {
      if (const std::optional<Sentence> sample = sample_of(move.label))
        network_.connect(move.from, {move.label.callee, move.label.tokens, *sample}, move.to);
    }
    network_.sweep();
  }

  const Grammar& grammar_;
  const LeafLabels& leaf_labels_;
  Network& network_;
  Loaded loaded_;
  std::vector<Label> labels_;
  std::map<Position, Positions> follows_;
  std::deque<Move> moves_;
};

}  // namespace

Loaded load_grammar(const Grammar& grammar, const LeafLabels& leaf_labels, Network& network) {
  return GrammarLoader(grammar, leaf_labels, network).run();
}

void choose_contexts(Network& network) {
  constexpr std::size_t max_contexts = 4;
  for (const NonterminalId id : network.live_rules()) {
    if (id == Network::root) continue;
    std::vector<Context> chosen;
    std::set<Token> befores;
    std::set<Token> afters;
    const auto offer = [&](const Context& context) {
      if (chosen.size() == max_contexts || network.is_scoped(context.around({}))) return;
      const bool before = befores.insert(context.left.empty() ? none : context.left.back()).second;
      const bool after = afters.insert(context.right.empty() ? none : context.right.front()).second;
      if (before || after) chosen.push_back(context);
    };
    offer(network.rule(id).home);
    const std::vector<Move> calls = network.callers(id);
    for (const Move& call : calls) offer(network.context_of(call));
    for (const Move& call : calls) {
      const Context& outer = network.rule_of(call.from).home;
      for (const Edge& next : network[call.to].edges)
        offer({outer.left + network[call.from].access, network.onward(next) + outer.right});
    }
    if (!chosen.empty()) network.rule_notes(id).contexts = std::move(chosen);
  }
}

}  // namespace gramlearn::learning
