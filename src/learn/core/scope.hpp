#pragma once

#include <vector>

#include "learn/core/study.hpp"

// Tokens that are valid only inside certain calls, as `break` is in a loop. Copies could say so,
// but everything between the call and the token would have to be learned twice.
namespace gramlearn::learning {

// The keywords of the phrase that have one use in the hypothesis, and the signs that have two at
// most.
Sentence lone_tokens(const Network& network, Span phrase);

// The scope's phrase is valid inside, and not outside. If that still holds when the phrase is
// nested in a larger one, notes the token as scoped. Returns whether it did.
bool note_scope(Study& study, Token token, const ScopedToken& scope);

// The calls inside which a scoped token becomes valid, and those inside which it no longer is.
struct TokenScope {
  Token token;
  bool on_at_top = false;
  std::vector<Move> on;
  std::vector<Move> off;
};

// Asks about each call, after giving constructs that share one but differ in scope a copy each.
// The network must not change afterwards.
std::vector<TokenScope> find_scopes(Study& study);

}  // namespace gramlearn::learning
