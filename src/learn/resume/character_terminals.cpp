#include "grammar/walk.hpp"
#include "learn/resume/terminals.hpp"

namespace gramlearn::learning {
namespace {

class CharacterTerminals final : public Terminals {
 public:
  CharacterTerminals(const Grammar& grammar, std::span<const Text> inputs, Questioner& questioner) {
    draft = grammar;
    lexicon_.find_brackets({});
    for (const Rule& rule : grammar.rules) {
      for_each_expr(rule.body, [&](const Expr& expr) {
        set_apart(expr.chars);
        for (const char32_t code : expr.text) set_apart(CharSet(code));
      });
    }
    for (const Text& input : inputs) {
      if (questioner.accepts(lexicon_.write(tokens_of(input)))) continue;
      for (const char32_t code : input) set_apart(CharSet(code));
    }
    for (const Text& input : inputs) seeds.push_back(tokens_of(input));
  }

  [[nodiscard]] const Lexicon& lexicon() const override { return lexicon_; }

  [[nodiscard]] std::vector<Label> labels_of(const Expr& leaf) const override {
    std::vector<Label> labels;
    for (const Token token : tokens_of(leaf.text)) labels.push_back(Label::of(token));
    Sentence tokens;
    for (Token token = 0; token < lexicon_.size(); ++token) {
      if (leaf.chars.contains(lexicon_[token].text[0])) tokens += token;
    }
    if (tokens.empty()) return labels;
    const Token sample = std::ranges::min(tokens, {}, [&](Token token) {
      const char32_t code = lexicon_[token].text[0];
      return std::tuple(!is_lower(code), !is_alnum(code), code < ' ', code == '0');
    });
    return {{none, tokens, {sample}}};
  }

  [[nodiscard]] Expr expr_of(const Sentence& tokens) const override {
    CharSet chars;
    for (const Token token : tokens) chars |= lexicon_[token].chars;
    return one_of(chars);
  }

 private:
  [[nodiscard]] Sentence tokens_of(TextView text) const {
    Sentence tokens;
    for (const char32_t code : text) tokens += lexicon_.atom_of(code);
    return tokens;
  }

  // Splits the atoms beyond ASCII that the set cuts through.
  void set_apart(const CharSet& chars) {
    if (chars.empty() || is_ascii(chars.ranges().back().high)) return;
    for (Token token = 0x80, count = lexicon_.size(); token < count; ++token) {
      TokenType& atom = lexicon_.notes(token);
      const CharSet parted = chars.contains(atom.text[0]) ? atom.chars - chars : atom.chars & chars;
      if (parted.empty()) continue;
      atom.chars = atom.chars - parted;
      lexicon_.add({.kind = TokenType::Kind::atom, .text = {parted.at(0)}, .chars = parted},
                   lexicon_.alphabet[token]);
    }
  }

  Lexicon lexicon_ = Lexicon::of_characters();
};

}  // namespace

std::unique_ptr<Terminals> character_terminals(const Grammar& grammar, std::span<const Text> seeds,
                                               Questioner& questioner) {
  return std::make_unique<CharacterTerminals>(grammar, seeds, questioner);
}

}  // namespace gramlearn::learning
