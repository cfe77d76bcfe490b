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

std::vector<bool> TokenClasses::enclosed_positions(Span before, Span text) const {
  std::vector<bool> enclosed(text.size() + 1);
  for (std::size_t begin = 0; begin < text.size(); ++begin) {
    if (!opens(begin == 0 ? before : text.substr(0, begin))) continue;
    const std::vector<std::size_t> ends = balanced_ends(text.substr(begin));
    if (ends.empty() || begin + ends.back() == text.size()) continue;
    std::fill_n(enclosed.begin() + static_cast<std::ptrdiff_t>(begin) + 1, ends.back() - 1, true);
    begin += ends.back();
  }
  return enclosed;
}

std::vector<std::size_t> TokenClasses::balanced_ends(Span text) const {
  std::vector<std::size_t> ends;
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const int kind = brackets_[text[at]];
    if (kind < 0 && depth == 0) break;
    if (kind > 0) ++depth;
    if (kind < 0) --depth;
    const bool in_word =
        at + 1 < text.size() && has(cohesive_, text[at]) && has(cohesive_, text[at + 1]);
    if (depth == 0 && !in_word) ends.push_back(at + 1);
  }
  return ends;
}

}  // namespace gramlearn::learning
