#include "learn/lex/vocabulary.hpp"

#include "learn/lex/kinds.hpp"
#include "learn/lex/unseen.hpp"
#include "learn/lex/uses.hpp"
#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

// A word that only some places reserve, or a sign that is a name, would be learned in each other.
void find_names_among_tokens(Lexicon& lexicon, Study& study) {
  const Token name = lexicon.name();
  std::vector<Use> uses = name == none ? std::vector<Use>() : uses_of(study, name, 16);
  uses = spread_of(uses, 5);
  for (Token token = 0; token < lexicon.size() && uses.size() > 2; ++token) {
    const auto takes = [&](const Use& use) {
      return study.valid(spliced(use.sentence, use.at, use.at + 1, {&token, 1}));
    };
    const Traits& traits = lexicon.alphabet[token];
    const bool doubtful =
        lexicon[token].reserved || (traits.role == Traits::Role::sign && traits.prior < 1);
    if (doubtful && traits.also == none && takes(uses[uses.size() - 2]) &&
        2 * std::ranges::count_if(uses, takes) > std::ssize(uses)) {
      lexicon.alphabet.tokens[token].also = name;
      lexicon.notes(token).reserved = false;
    }
  }
}

}  // namespace

void match_keywords_to_kinds(Lexicon& lexicon, const Spellings& spellings) {
  for (Token token = 0; token < lexicon.size(); ++token) {
    Token& also = lexicon.alphabet.tokens[token].also;
    const auto spells = [&](const auto& kind) { return kind.second->spells(lexicon[token].text); };
    if (!spellings.contains(also) || lexicon[token].kind != TokenType::Kind::literal ||
        spells(*spellings.find(also)))
      continue;
    if (const auto kind = std::ranges::find_if(spellings, spells); kind != spellings.end())
      also = kind->first;
  }
}

void widen_alphabet(Questioner& questioner, Reader& reader, Study& study,
                    const Spellings& spellings, std::span<const Text> words) {
  Lexicon& lexicon = reader.lexicon;
  find_unseen_quotes(questioner, reader, study);
  find_unseen_signs(questioner, reader, study, words);
  const auto names = spellings.find(lexicon.name());
  const auto spells_name = [&](const Text& text) {
    return names != spellings.end() && names->second->spells(text);
  };
  // What is spelled like a name and not reserved needs no place of its own where a name stands.
  for (Token token = 0; token < lexicon.size(); ++token) {
    const Text& text = lexicon[token].example();
    if (token != lexicon.name() && !is_plain_word(text) && spells_name(text))
      lexicon.alphabet.tokens[token].also = lexicon.name();
  }
  std::vector<Text> candidates;
  std::ranges::copy_if(words, std::back_inserter(candidates),
                       [&](const Text& word) { return is_plain_word(word) && spells_name(word); });
  find_reserved_words(questioner, reader, study, candidates);
  find_names_among_tokens(lexicon, study);
}

}  // namespace gramlearn::learning
