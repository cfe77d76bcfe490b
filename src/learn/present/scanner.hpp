#pragma once

#include "gramlearn/parse.hpp"
#include "learn/present/emit.hpp"

namespace gramlearn::learning {

// A text of the written grammar, as the hypothesis sees it.
struct Scanned {
  Sentence sentence;
  Sentence visible;         // without the tokens of lines and margins
  std::vector<Text> parts;  // a gap, and then each visible token's spelling and the gap after it
};

// Finds the tokens of such texts. Requires free layout.
class Scanner {
 public:
  Scanner(const Emitted& emitted, const Network& network, Lexicon& lexicon,
          const std::function<bool()>& interrupted = {});

  // Nothing if the tokens that it finds are no sentence of the network.
  std::optional<Scanned> scan(const Text& text);
  bool accepts(const Text& text) { return parser_.accepts(text); }

 private:
  [[nodiscard]] Token named_token(RuleId rule, TextView text) const;
  [[nodiscard]] Token longest_literal(TextView text) const;
  [[nodiscard]] Sentence without_optional_newlines(Span sentence) const;

  const Network& network_;
  Lexicon& lexicon_;
  Parser parser_;
  std::map<RuleId, Sentence> named_;  // without tokens: a skipped rule
  Sentence literals_;
};

}  // namespace gramlearn::learning
