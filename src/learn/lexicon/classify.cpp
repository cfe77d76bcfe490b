#include "learn/lexicon/classify.hpp"

#include <set>

namespace gramlearn::learning {
namespace {

constexpr std::size_t max_sentences_per_token = 4;
constexpr std::size_t max_leaders_tried = 24;

int bracket_of(const TokenType& type) {
  if (type.kind == TokenKind::string || type.bracket != 0) return type.bracket;
  if (type.text().front() == '\\') return 0;
  const int last = bracket_kind(type.text().back());
  const int first = bracket_kind(type.text().front());
  if (last > 0) return first < 0 ? 0 : last;
  return std::min(first, 0);
}

// A pair of brackets counts only if most sentences that use it close all that they open.
void mark_brackets(std::span<const Sentence> sentences, const Lexicon& lexicon,
                   TokenClasses& classes) {
  for (int kind = 1; kind <= angle_kind; ++kind) {
    TokenClasses trial(lexicon.size());
    Sentence members;
    for (Token token = 0; token < lexicon.size(); ++token) {
      if (std::abs(bracket_of(lexicon[token])) != kind) continue;
      trial.set_bracket(token, bracket_of(lexicon[token]));
      members += token;
    }
    const auto users = std::ranges::count_if(
        sentences, [&](Span text) { return text.find_first_of(members) != Span::npos; });
    const auto broken =
        std::ranges::count_if(sentences, [&](Span text) { return !trial.balanced(text); });
    if (users == 0 || 3 * broken > users) continue;
    for (const Token token : members) classes.set_bracket(token, trial.bracket(token));
  }
  classes.set_nesting(lexicon.layout.free && std::ranges::all_of(sentences, [&](Span text) {
                        return classes.balanced(text);
                      }));
}

struct Usage {
  Token token = 0;
  std::size_t count = 0;
  std::set<std::uint32_t> neighbours;
  std::vector<const Sentence*> sentences;  // each shows the token with a new neighbour
};

std::vector<Usage> usages(std::span<const Sentence> sentences, std::size_t tokens) {
  std::vector<Usage> found(tokens);
  for (const Sentence& sentence : sentences) {
    for (std::size_t at = 0; at < sentence.size(); ++at) {
      Usage& usage = found[sentence[at]];
      usage.token = sentence[at];
      ++usage.count;
      const bool new_left = usage.neighbours.insert(at == 0 ? 0 : 2 * sentence[at - 1] + 2).second;
      const bool new_right =
          usage.neighbours.insert(at + 1 == sentence.size() ? 1 : 2 * sentence[at + 1] + 3).second;
      if ((new_left || new_right) &&
          (usage.sentences.empty() || usage.sentences.back() != &sentence)) {
        usage.sentences.push_back(&sentence);
      }
    }
  }
  std::erase_if(found, [](const Usage& usage) { return usage.count == 0; });
  for (Usage& usage : found) {
    // The shortest is asked first, and the longest show the most places.
    if (usage.sentences.size() > max_sentences_per_token) {
      usage.sentences.erase(usage.sentences.begin() + 1,
                            usage.sentences.end() - (max_sentences_per_token - 1));
    }
  }
  std::ranges::stable_sort(found, std::greater{}, &Usage::count);
  return found;
}

bool interchangeable(const Usage& leader, const Usage& other, const Lexicon& lexicon,
                     Questioner& questioner) {
  const auto replaces = [&](const Usage& old, Token token, std::size_t at) {
    if (at >= old.sentences.size()) return true;
    Sentence changed = *old.sentences[at];
    std::ranges::replace(changed, old.token, token);
    return questioner.accepts(lexicon.write(changed));
  };
  for (std::size_t at = 0; at < max_sentences_per_token; ++at) {
    if (!replaces(leader, other.token, at) || !replaces(other, leader.token, at)) return false;
  }
  return true;
}

}  // namespace

TokenClasses classify_tokens(std::span<const Sentence> sentences, const Lexicon& lexicon,
                             Questioner& questioner) {
  TokenClasses classes = lexicon.character_classes();
  mark_brackets(sentences, lexicon, classes);
  std::vector<Usage> pending = usages(sentences, lexicon.size());
  std::erase_if(pending, [&](const Usage& usage) {
    const TokenKind kind = lexicon[usage.token].kind;
    return classes.bracket(usage.token) != 0 || kind == TokenKind::character ||
           kind == TokenKind::word;
  });
  std::vector<std::size_t> tried(lexicon.size());
  // The most frequent token that is left leads a class, and every other tries to join it.
  for (; !pending.empty(); pending.erase(pending.begin())) {
    const Usage& leader = pending.front();
    questioner.concurrently(pending.size() - 1, [&](std::size_t at) {
      const Usage& other = pending[at + 1];
      const auto shared = std::ranges::count_if(
          other.neighbours, [&](auto at) { return leader.neighbours.contains(at); });
      if (shared > 0 && (shared > 1 || tried[other.token]++ < max_leaders_tried) &&
          interchangeable(leader, other, lexicon, questioner)) {
        classes.join_class(other.token, leader.token);
      }
    });
    std::erase_if(pending,
                  [&](const Usage& usage) { return classes.leader(usage.token) != usage.token; });
  }
  return classes;
}

}  // namespace gramlearn::learning
