#include "papers/rule_trace.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <iterator>

namespace gramlearn::exact {

void trace_rule(const Session& session, Event::Kind kind, const PlainRule& rule,
                const std::vector<std::string>& names) {
  if (session.tracing()) {
    session.trace(kind, show_rule(rule, names, session.vocabulary().alphabet));
  }
}

void trace_refuted(Session& session, const PlainRule& rule, const std::vector<std::string>& names,
                   std::u32string_view evidence) {
  if (!session.tracing()) {
    return;
  }
  const Alphabet& alphabet = session.vocabulary().alphabet;
  const std::string shown = show_rule(rule, names, alphabet);
  if (session.first_refutation(shown)) {
    session.trace(Event::Kind::rule_refuted, shown,
                  fmt::format("{} is not in {}", show_word(evidence, alphabet), names[rule.left]));
  }
}

void trace_changes(const Session& session, const PlainGrammar& before, const PlainGrammar& after) {
  if (!session.tracing()) {
    return;
  }
  for (const PlainRule& rule : rules_missing(before.rules, after.rules)) {
    trace_rule(session, Event::Kind::rule_dropped, rule, after.names);
  }
  for (const PlainRule& rule : rules_missing(after.rules, before.rules)) {
    trace_rule(session, Event::Kind::rule_added, rule, after.names);
  }
}

std::vector<PlainRule> rules_missing(const std::vector<PlainRule>& from,
                                     const std::vector<PlainRule>& others) {
  const absl::flat_hash_set<PlainRule> present(others.begin(), others.end());
  std::vector<PlainRule> missing;
  std::ranges::copy_if(from, std::back_inserter(missing),
                       [&](const PlainRule& rule) { return !present.contains(rule); });
  return missing;
}

}  // namespace gramlearn::exact
