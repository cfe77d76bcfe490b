#include "learn/graft/stock.hpp"

#include <set>

#include "gramlearn/passes.hpp"
#include "learn/output/rule_book.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t max_stock_contexts = 3;

// Glushkov's construction: one state for each character and each reference of a rule.
class Planter {
 public:
  Planter(const std::vector<bool>& nullable, Lexicon& alphabet, Network& network,
          std::map<StateId, CharSet>& exact)
      : nullable_(nullable), alphabet_(alphabet), network_(network), exact_(exact) {}

  void plant(NonterminalId id, const Expr& body) {
    owner_ = id;
    for (const StateId end : follow(body, {network_.start(id)}).ends) network_.set_final(end);
  }

 private:
  using States = std::set<StateId>;
  struct Part {
    States entries;  // the states that the expression's first symbols lead to
    States ends;
  };

  void link(const States& sources, StateId target) {
    for (const StateId source : sources) network_.add_edge(source, labels_[target], target);
  }

  Part symbol(Label label, const States& before) {
    const StateId id = network_.add_state(owner_, {});
    labels_[id] = std::move(label);
    link(before, id);
    return {{id}, {id}};
  }

  Part characters(const CharSet& chars, const States& before) {
    if (chars.empty()) return {};
    alphabet_.character(chars.at(0));
    Sentence tokens;
    for (Token token = 0; token < alphabet_.size(); ++token) {
      if (chars.contains(alphabet_[token].text()[0])) tokens += token;
    }
    if (tokens.empty())
      tokens += alphabet_.add({.kind = TokenKind::character, .spellings = {{chars.at(0)}}});
    // A letter or a space makes the least surprising sample.
    const auto plain = std::ranges::find_if(
        tokens, [](Token token) { return token == 'q' || token == ' ' || token == '1'; });
    if (plain != tokens.end()) std::iter_swap(tokens.begin(), plain);
    Part part = symbol({.tokens = std::move(tokens)}, before);
    exact_[*part.ends.begin()] = chars;
    return part;
  }

  Part in_order(const std::vector<Expr>& parts, const States& before) {
    Part whole{{}, before};
    for (const Expr& part : parts) {
      const bool at_start =
          std::ranges::any_of(before, [&](StateId id) { return whole.ends.contains(id); });
      Part next = follow(part, whole.ends);
      if (at_start) whole.entries.merge(next.entries);
      whole.ends = std::move(next.ends);
    }
    return whole;
  }

  Part follow(const Expr& expr, const States& before) {
    using Kind = Expr::Kind;
    Part whole;
    if (expr.kind == Kind::chars) return characters(expr.chars, before);
    if (expr.kind == Kind::sequence) return in_order(expr.parts, before);
    if (expr.kind == Kind::text) {
      std::vector<Expr> letters;
      for (const char32_t code : expr.text)
        letters.push_back(Expr{.kind = Kind::chars, .chars = CharSet(code)});
      return in_order(letters, before);
    }
    if (expr.kind == Kind::rule) whole = symbol({.callee = expr.rule}, before);
    for (const Expr& option : expr.parts) {
      Part part = follow(option, before);
      whole.entries.merge(part.entries);
      whole.ends.merge(part.ends);
    }
    if (expr.kind == Kind::star || expr.kind == Kind::plus) {
      for (const StateId entry : whole.entries) link(whole.ends, entry);
    }
    if (expr.kind == Kind::star || expr.kind == Kind::optional ||
        (expr.kind == Kind::rule && nullable_[expr.rule])) {
      whole.ends.insert(before.begin(), before.end());
    }
    return whole;
  }

  const std::vector<bool>& nullable_;
  Lexicon& alphabet_;
  Network& network_;
  std::map<StateId, CharSet>& exact_;
  NonterminalId owner_ = 0;
  std::map<StateId, Label> labels_;
};

void find_access_strings(Network& network) {
  for (const NonterminalId owner : network.live_nonterminals()) {
    std::vector<StateId> order{network.start(owner)};
    std::set<StateId> seen{order.front()};
    for (std::size_t at = 0; at < order.size(); ++at) {
      for (const EdgeId id : network.state(order[at]).out) {
        const Edge& edge = network.edge(id);
        if (!seen.insert(edge.to).second) continue;
        network.notes(edge.to).access =
            network.state(edge.from).access + network.sample(edge.label);
        order.push_back(edge.to);
      }
    }
  }
}

// Each rule is defined by a few of its uses, all with different neighbours.
void find_contexts(Network& network) {
  for (const NonterminalId owner : network.reachable(Network::root)) {
    for (const EdgeId id : network.edges_of(owner)) {
      const Edge& edge = network.edge(id);
      if (!edge.label.is_call() || edge.label.callee == Network::root) continue;
      const Context outer = network.nonterminal(owner).contexts.front();
      Context context{outer.left + network.state(edge.from).access,
                      network.shortest(edge.to) + outer.right};
      std::vector<Context>& known = network.nonterminal_notes(edge.label.callee).contexts;
      const auto alike = [&](const Context& other) {
        return other.right.substr(0, 1) == context.right.substr(0, 1) ||
               (!other.left.empty() && !context.left.empty() &&
                other.left.back() == context.left.back());
      };
      if (known.size() < max_stock_contexts && std::ranges::none_of(known, alike))
        known.push_back(std::move(context));
    }
  }
}

}  // namespace

Stock::Stock(Grammar grammar, Lexicon& alphabet, Network& network)
    : original_(std::move(grammar)), nullable_(nullable(to_bnf(original_))) {
  while (network.nonterminal_count() < original_.rules.size()) network.add_nonterminal({});
  Planter planter(nullable_, alphabet, network, exact_);
  for (NonterminalId id = 0; id < original_.rules.size(); ++id)
    planter.plant(id, original_.rules[id].body);
  network.collect_garbage();
  find_access_strings(network);
  find_contexts(network);
  planted_ = network;
}

bool Stock::unchanged(const Network& network, NonterminalId id) const {
  if (id >= original_.rules.size()) return false;
  const auto same_edge = [&](EdgeId edge) {
    return network.edge(edge).label.tokens == planted_.edge(edge).label.tokens;
  };
  const auto same_state = [&](StateId state) {
    return network.state(state).final == planted_.state(state).final;
  };
  return !network.nonterminal(id).alive ||
         (network.edges_of(id) == planted_.edges_of(id) &&
          std::ranges::all_of(network.edges_of(id), same_edge) &&
          network.nonterminal(id).states == planted_.nonterminal(id).states &&
          std::ranges::all_of(network.nonterminal(id).states, same_state));
}

Grammar Stock::grammar(const Network& network, const Lexicon& alphabet) const {
  RuleBook book;
  std::map<StateId, Expr> states;
  std::map<NonterminalId, Expr> phrases;
  std::function<Expr(StateId, bool)> ways_from;
  // A call never matches the empty string, so a rule that does is called through its other phrases.
  const auto call = [&](NonterminalId id, bool may_be_empty) {
    if (id < original_.rules.size() && (!nullable_[id] || may_be_empty)) return reference(id);
    return book.once(phrases, id, "", [&, id] { return ways_from(network.start(id), false); });
  };
  ways_from = [&](StateId id, bool may_stop) {
    std::vector<Expr> options;
    for (const EdgeId out : network.state(id).out) {
      const Edge& edge = network.edge(out);
      const bool planted = out < planted_.edge_count();
      const CharSet chars = planted && !edge.label.is_call()
                                ? exact_.at(edge.to) | alphabet.char_set(edge.label.tokens.substr(
                                                           planted_.edge(out).label.tokens.size()))
                                : alphabet.char_set(edge.label.tokens);
      options.push_back(sequence(
          {edge.label.is_call() ? call(edge.label.callee, planted) : one_of(chars),
           book.once(states, edge.to, "", [&, to = edge.to] { return ways_from(to, true); })}));
    }
    if (may_stop && network.state(id).final) options.push_back(sequence({}));
    return choice(std::move(options));
  };
  for (NonterminalId id = 0; id < original_.rules.size(); ++id) {
    book.add(original_.rules[id].name, [&, id] {
      return unchanged(network, id)
                 ? original_.rules[id].body
                 : ways_from(network.start(id), nullable_[id] || id == Network::root);
    });
  }
  return book.finish();
}

}  // namespace gramlearn::learning
