#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "papers/session.hpp"
#include "teacher/plain_grammar.hpp"

namespace gramlearn::exact {

// The nonterminals of Yokomori's learner. A context (x, z) means the non-empty words u with xuz in
// the language; the start is the empty context. A letter helper means its letter alone.
class Contexts {
 public:
  // Asks whether the language holds the empty word, which no context can express.
  Contexts(Session& session, bool letter_helpers);

  [[nodiscard]] std::size_t size() const { return names_.size(); }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  // The letter of a helper; none for a context.
  [[nodiscard]] std::optional<char32_t> helper_letter(std::size_t nonterminal) const;

  // The context of every non-empty part of a positive counterexample, except at its beginning.
  void add_from(std::u32string_view word);

  [[nodiscard]] Word surround(std::size_t context, std::u32string_view word) const;
  // Whether the meaning holds the word, if that takes no query.
  [[nodiscard]] std::optional<bool> obviously_means(std::size_t nonterminal,
                                                    std::u32string_view word) const;

  // What the teacher is shown of a grammar over these nonterminals.
  [[nodiscard]] PlainGrammar submission(const PlainGrammar& grammar) const;

 private:
  Session& session_;
  bool empty_word_;
  std::u32string helpers_;  // nonterminals 1 to helpers_.size()
  std::vector<std::string> names_;
  std::vector<std::pair<Word, Word>> sides_;
  std::set<std::pair<Word, Word>> known_;
};

}  // namespace gramlearn::exact
