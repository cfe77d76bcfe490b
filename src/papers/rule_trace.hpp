#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "papers/session.hpp"
#include "teacher/plain_grammar.hpp"

namespace gramlearn::exact {

// These do nothing unless the session is traced.
void trace_rule(const Session& session, Event::Kind kind, const PlainRule& rule,
                const std::vector<std::string>& names);
void trace_refuted(Session& session, const PlainRule& rule, const std::vector<std::string>& names,
                   std::u32string_view evidence);
// The rules that enter and leave the hypothesis. The names of `after` must cover both.
void trace_changes(const Session& session, const PlainGrammar& before, const PlainGrammar& after);

// The rules of `from` that `others` lacks, in their order.
std::vector<PlainRule> rules_missing(const std::vector<PlainRule>& from,
                                     const std::vector<PlainRule>& others);

}  // namespace gramlearn::exact
