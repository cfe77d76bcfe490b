#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "diagnosis/diagnose.hpp"
#include "teacher/span_chart.hpp"

namespace gramlearn::exact {

// A wrong rule with its evidence: the fillers lie inside the meanings of the rule's nonterminals,
// yet together they give a word outside the meaning of its left side.
struct Blame {
  std::size_t rule = 0;
  std::vector<Word> fillers;
  Word word;
};

using Meaning = std::function<bool(RuleId, std::u32string_view)>;

// Requires that `dag` derives `word` by the rules of `chart`, from a root whose meaning lacks it.
Blame blame(const SpanChart& chart, const ParseDag& dag, std::u32string_view word,
            const Meaning& meaning, DiagnosisOrder order);

}  // namespace gramlearn::exact
