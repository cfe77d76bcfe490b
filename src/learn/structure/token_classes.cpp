#include "learn/structure/token_classes.hpp"

namespace gramlearn::learning {

void TokenClasses::grow(std::size_t tokens) {
  while (leaders_.size() < tokens) leaders_ += static_cast<Token>(leaders_.size());
  brackets_.resize(tokens);
}

Sentence TokenClasses::members(Token token) const {
  Sentence found;
  for (std::size_t other = 0; other < size(); ++other) {
    if (leaders_[other] == leaders_[token]) found += static_cast<Token>(other);
  }
  return found;
}

Sentence TokenClasses::canonical(Span text) const {
  Sentence result(text);
  for (Token& token : result) token = leaders_[token];
  return result;
}

bool TokenClasses::balanced(Span text) const {
  const std::vector<std::size_t> ends = balanced_ends(text);
  return text.empty() || (!ends.empty() && ends.back() == text.size());
}

Sentence TokenClasses::open_brackets(Span text) const {
  Sentence open;
  if (!nesting_) return open;
  for (const Token token : text) {
    if (brackets_[token] > 0) open += static_cast<Token>(brackets_[token]);
    if (brackets_[token] < 0 && !open.empty()) open.pop_back();
  }
  return open;
}

std::vector<std::size_t> TokenClasses::balanced_ends(Span text) const {
  std::vector<std::size_t> ends;
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const int kind = brackets_[text[at]];
    if (kind < 0 && depth == 0) break;
    if (kind > 0) ++depth;
    if (kind < 0) --depth;
    if (depth == 0) ends.push_back(at + 1);
  }
  return ends;
}

}  // namespace gramlearn::learning
