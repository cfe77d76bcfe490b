#include "papers/blame.hpp"

namespace gramlearn::exact {

Blame blame(const SpanChart& chart, const ParseDag& dag, std::u32string_view word,
            const Meaning& meaning, DiagnosisOrder order) {
  const auto yield = [&](std::size_t node) {
    return word.substr(dag.nodes[node].begin, dag.nodes[node].end - dag.nodes[node].begin);
  };
  const auto holds = [&](std::size_t node) {
    return meaning(chart.rules()[dag.nodes[node].rule].left, yield(node));
  };
  const std::size_t culprit = diagnose(dag.children, 0, holds, order);
  Blame result{dag.nodes[culprit].rule, {}, Word(yield(culprit))};
  for (const std::size_t child : dag.children[culprit]) {
    result.fillers.emplace_back(yield(child));
  }
  return result;
}

}  // namespace gramlearn::exact
