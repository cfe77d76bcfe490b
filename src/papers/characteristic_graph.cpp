// Nodes are strings of nonterminals, explored breadth-first from the start; the empty string is
// final. The first node that a nonterminal heads uses all its rules. Later ones use only a rule
// that begins a shortest word, which makes the graph finite.

#include <fmt/core.h>

#include <array>
#include <map>

#include "gramlearn/errors.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/passes.hpp"
#include "gramlearn/standard_form.hpp"
#include "papers/standard_form.hpp"

namespace gramlearn {
namespace exact {
namespace {

// In a DOT label a backslash starts an escape, and an ampersand an HTML entity.
std::string dot_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') {
      quoted += '\\';
    }
    quoted += byte == '&' ? std::string("&amp;") : std::string(1, byte);
  }
  return quoted + '"';
}

class GraphWriter {
 public:
  GraphWriter(const PlainGrammar& grammar, const Alphabet& alphabet, std::size_t max_nodes)
      : grammar_(grammar), alphabet_(alphabet), max_nodes_(max_nodes) {}

  std::string write() {
    const Bnf bnf = to_bnf(grammar_);
    const std::vector<ProductionId> shortest = shortest_derivations(bnf).production;
    std::vector<std::vector<ProductionId>> rules = productions_by_head(bnf);
    number({symbol_of(0)});
    for (std::size_t from = 0; from < nodes_.size(); ++from) {
      const Form& node = *nodes_[from];
      if (node.empty()) {
        continue;
      }
      const RuleId head = nonterminal_of(node[0]);
      for (const ProductionId rule : std::exchange(rules[head], {shortest[head]})) {
        const Form& right = grammar_.rules[rule].right;
        edges_ += fmt::format("  n{} -> n{} [label={}];\n", from,
                              number(right.substr(1) + node.substr(1)), letter_label(right[0]));
      }
    }
    return "digraph characteristic {\n  rankdir=LR;\n" + declarations_ + edges_ + "}\n";
  }

 private:
  std::size_t number(const Form& node) {
    const auto [known, added] = numbers_.try_emplace(node, nodes_.size());
    if (!added) {
      return known->second;
    }
    if (nodes_.size() >= max_nodes_) {
      throw InputError(fmt::format(
          "the characteristic graph has more than {} nodes; use a smaller grammar", max_nodes_));
    }
    std::string label;
    for (const char32_t symbol : node) {
      label += (label.empty() ? "" : " ") + grammar_.names[nonterminal_of(symbol)];
    }
    declarations_ += fmt::format("  n{} [label={}{}];\n", nodes_.size(), dot_string(label),
                                 node.empty() ? ", shape=doublecircle" : "");
    nodes_.push_back(&known->first);
    return known->second;
  }

  [[nodiscard]] std::string letter_label(char32_t letter) const {
    const Grammar spelled = alphabet_.from_letters({{{"letter", literal({letter})}}});
    return dot_string(write_expr(spelled.rules[0].body, spelled));
  }

  const PlainGrammar& grammar_;
  const Alphabet& alphabet_;
  std::size_t max_nodes_;
  std::map<Form, std::size_t> numbers_;
  std::vector<const Form*> nodes_;
  std::string declarations_;
  std::string edges_;
};

}  // namespace
}  // namespace exact

std::string characteristic_graph(const Grammar& grammar, LetterUnit unit, std::size_t max_nodes) {
  const Alphabet alphabet = Alphabet::of_grammars(std::array{&grammar}, unit);
  const exact::PlainGrammar standard =
      exact::two_standard_form(exact::to_plain(alphabet.to_letters(grammar)), max_standard_rules);
  return exact::GraphWriter(standard, alphabet, max_nodes).write();
}

}  // namespace gramlearn
