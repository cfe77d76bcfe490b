#include "papers/contexts.hpp"

#include <fmt/core.h>

namespace gramlearn::exact {

Contexts::Contexts(Session& session, bool letter_helpers)
    : session_(session),
      empty_word_(session.member(0, {})),
      helpers_(letter_helpers ? session.vocabulary().alphabet.letters() : U""),
      names_{"S"},
      sides_(1 + helpers_.size()) {
  for (const char32_t letter : helpers_) {
    names_.push_back(fmt::format("L{}", names_.size()));
    session.trace(Event::Kind::context, names_.back(),
                  "the letter " + show_word({&letter, 1}, session.vocabulary().alphabet));
  }
}

std::optional<char32_t> Contexts::helper_letter(std::size_t nonterminal) const {
  if (nonterminal == 0 || nonterminal > helpers_.size()) {
    return std::nullopt;
  }
  return helpers_[nonterminal - 1];
}

void Contexts::add_from(std::u32string_view word) {
  ++session_.stats().positive_steps;
  const Alphabet& alphabet = session_.vocabulary().alphabet;
  const std::size_t limit = session_.options().max_contexts;
  // Short contexts first: the earliest of several alike stands for them in all later queries.
  for (std::size_t length = word.size(); length-- > 1;) {
    for (std::size_t begin = 1; begin + length <= word.size(); ++begin) {
      const auto [sides, added] =
          known_.emplace(word.substr(0, begin), word.substr(begin + length));
      if (!added) {
        continue;
      }
      if (known_.size() > limit) {
        throw LimitReached{fmt::format("{} contexts", limit)};
      }
      session_.stats().contexts = known_.size();
      sides_.push_back(*sides);
      names_.push_back(fmt::format("C{}", known_.size()));
      if (session_.tracing()) {
        session_.trace(Event::Kind::context, names_.back(),
                       fmt::format("between {} and {}", show_word(sides->first, alphabet),
                                   show_word(sides->second, alphabet)));
      }
    }
  }
}

Word Contexts::surround(std::size_t context, std::u32string_view word) const {
  const auto& [before, after] = sides_[context];
  Word whole;
  whole.reserve(before.size() + word.size() + after.size());
  whole.append(before).append(word).append(after);
  return whole;
}

std::optional<bool> Contexts::obviously_means(std::size_t nonterminal,
                                              std::u32string_view word) const {
  if (word.empty()) {
    return false;
  }
  if (const auto letter = helper_letter(nonterminal)) {
    return word.size() == 1 && word[0] == *letter;
  }
  return std::nullopt;
}

PlainGrammar Contexts::submission(const PlainGrammar& grammar) const {
  return empty_word_ ? with_empty_word(grammar) : grammar;
}

}  // namespace gramlearn::exact
