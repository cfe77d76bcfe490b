#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <optional>
#include <vector>

#include "papers/session.hpp"
#include "teacher/plain_grammar.hpp"

namespace gramlearn::exact {

// Picks from a set of rules a subset that derives all the others, and in which no rule follows from
// the rest. It remembers how each rule was derived, so that choosing again after a small change
// parses only the rules that the change concerns.
class GeneralRules {
 public:
  GeneralRules(Session& session, std::size_t nonterminals)
      : session_(session), nonterminals_(nonterminals) {}

  // The result is ordered by left side.
  std::vector<PlainRule> choose(const std::vector<const PlainRule*>& pool);

 private:
  struct Entry {
    PlainRule rule;
    std::size_t letters = 0;
    std::optional<std::vector<std::size_t>> derived_by;  // entries
  };

  std::vector<std::size_t> in_visiting_order(const std::vector<const PlainRule*>& pool);

  Session& session_;
  std::size_t nonterminals_;
  std::vector<Entry> entries_;
  absl::flat_hash_map<PlainRule, std::size_t> numbers_;
};

}  // namespace gramlearn::exact
