#pragma once

#include <gtest/gtest.h>

#include <initializer_list>

#include "gramlearn/formats.hpp"
#include "gramlearn/parse.hpp"
#include "gramlearn/text.hpp"
#include "learn/core/study.hpp"
#include "learn/lex/characters.hpp"
#include "learn/resume/load.hpp"

namespace gramlearn::learning {

// Each ASCII character is a token: a small letter is an operand, and a capital a keyword.
inline Alphabet one_letter_tokens() {
  Alphabet alphabet;
  alphabet.tokens.resize(0x80);
  for (Token token = 0; token < alphabet.size(); ++token) {
    Traits& traits = alphabet.tokens[token];
    if (is_lower(token)) traits.role = Traits::Role::open;
    if (is_upper(token)) traits.role = Traits::Role::keyword;
    if (has(openers, token)) traits.closer = closers[openers.find(token)];
    traits.closes = has(closers, token);
  }
  return alphabet;
}

inline std::vector<Label> one_letter_labels(const Expr& leaf) {
  std::vector<Label> labels;
  for (const Token token : leaf.text) labels.push_back(Label::of(token));
  Sentence tokens;
  for (std::size_t at = 0; at < leaf.chars.size(); ++at) tokens += leaf.chars.at(at);
  if (!tokens.empty()) labels.push_back({none, tokens, {tokens[0]}});
  return labels;
}

// A study that starts from a hypothesis, and whose informant knows the target.
class Classroom final : public Informant {
 public:
  Classroom(const char* target, const char* hypothesis) : target_(read_ebnf(target)) {
    load_grammar(read_ebnf(hypothesis), one_letter_labels, study.network);
    choose_contexts(study.network);
  }

  std::vector<bool> valid(std::span<const Sentence> sentences) override {
    std::vector<bool> answers;
    for (const Span sentence : sentences)
      answers.push_back(target_.accepts(sentence) && !has(sentence, objects_to));
    asked_ += sentences.size();
    return answers;
  }
  [[nodiscard]] bool locates() const override { return speaks; }
  std::vector<Reception> receive(std::span<const Sentence> prefixes) override {
    std::vector<Reception> receptions;
    for (const Span prefix : prefixes) {
      const ParseResult result = target_.parse(prefix);
      receptions.push_back({result.accepted || result.error_offset == prefix.size()});
    }
    asked_ += prefixes.size();
    return receptions;
  }
  std::uint64_t objection(const Sentence& sentence) override {
    return has(sentence, objects_to) ? 1 : 0;
  }
  [[nodiscard]] std::uint64_t cost() const override { return asked_; }

  void expect(std::initializer_list<Span> derived, std::initializer_list<Span> lacking) const {
    for (const Span text : derived) EXPECT_TRUE(study.explains(text)) << encode(text);
    for (const Span text : lacking) EXPECT_FALSE(study.explains(text)) << encode(text);
  }

  bool speaks = false;      // it says where it stopped
  Token objects_to = none;  // and refuses this for more than syntax
  Alphabet alphabet = one_letter_tokens();
  Study study{alphabet, *this, 0};

 private:
  Parser target_;
  std::uint64_t asked_ = 0;
};

}  // namespace gramlearn::learning
