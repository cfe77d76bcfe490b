#include "learn/structure/excerpts.hpp"

#include <algorithm>
#include <set>

namespace gramlearn::learning {

std::vector<Sentence> likely_excerpts(const std::vector<Sentence>& sentences,
                                      const TokenClasses& classes) {
  constexpr std::size_t max_length = 40;
  constexpr std::size_t max_excerpts = 2000;
  Sentence firsts;
  Sentence lasts;
  for (const Sentence& sentence : sentences) {
    firsts += sentence.substr(0, 1);
    if (!sentence.empty()) lasts += sentence.back();
  }
  std::set<std::pair<std::size_t, Sentence>> found;
  for (const Span sentence : sentences) {
    for (std::size_t begin = 0; begin < sentence.size(); ++begin) {
      if (!has(firsts, sentence[begin])) continue;
      for (const std::size_t end : classes.balanced_ends(sentence.substr(begin, max_length))) {
        if (has(lasts, sentence[begin + end - 1])) found.emplace(end, sentence.substr(begin, end));
        if (found.size() > max_excerpts) found.erase(std::prev(found.end()));
      }
    }
  }
  std::vector<Sentence> excerpts;
  for (const auto& entry : found) excerpts.push_back(entry.second);
  return excerpts;
}

}  // namespace gramlearn::learning
