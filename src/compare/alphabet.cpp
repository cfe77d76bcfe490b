#include "gramlearn/alphabet.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "gramlearn/errors.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn {
namespace {

constexpr char32_t first_token_code = 0xF0000;  // the private planes
constexpr std::u32string_view token_separators = U" \t\r\n";

// Visits the literals and classes of a grammar, and may replace them.
template <typename AnyGrammar, typename Visit>
void for_each_terminal(AnyGrammar& grammar, const Visit& visit) {
  for (auto& rule : grammar.rules) {
    for (std::vector open{&rule.body}; !open.empty();) {
      auto& expr = *open.back();
      open.pop_back();
      if (expr.kind == Expr::Kind::text || expr.kind == Expr::Kind::chars) {
        visit(expr);
      } else {
        for (auto& part : expr.parts) {
          open.push_back(&part);
        }
      }
    }
  }
}

// The coarsest classes of which each set is a union.
std::vector<CharSet> partition(const std::vector<CharSet>& sets) {
  std::vector<char32_t> cuts;
  for (const CharSet& set : sets) {
    for (const auto& [low, high] : set.ranges()) {
      cuts.push_back(low);
      cuts.push_back(high + 1);
    }
  }
  std::ranges::sort(cuts);
  cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());

  // Each set moves its share of every class to a new class. Class 0 is what no set holds.
  std::vector<std::size_t> class_of(cuts.size());
  std::vector<std::size_t> moved_to{0};
  for (const CharSet& set : sets) {
    const std::size_t first_new = moved_to.size();
    for (const auto& [low, high] : set.ranges()) {
      for (auto cut = std::ranges::lower_bound(cuts, low); *cut <= high; ++cut) {
        std::size_t& number = class_of[cut - cuts.begin()];
        if (moved_to[number] < first_new) {
          moved_to[number] = moved_to.size();
          moved_to.push_back(0);
        }
        number = moved_to[number];
      }
    }
  }
  std::map<std::size_t, std::vector<CharSet::Range>> ranges;
  for (std::size_t i = 0; i < cuts.size(); ++i) {
    if (class_of[i] != 0) {
      ranges[class_of[i]].push_back({cuts[i], cuts[i + 1] - 1});
    }
  }
  std::vector<CharSet> classes;
  for (auto& [number, members] : ranges) {
    classes.emplace_back(std::move(members));
  }
  return classes;
}

// The member that reads best in a witness or a trace.
char32_t spokesman(const CharSet& members) {
  for (const CharSet& liked : {CharSet('a', 'z'), CharSet('0', '9'), CharSet('A', 'Z'),
                               CharSet(' ', '~'), CharSet(0xC0, 0xD7FF)}) {
    if (const CharSet both = members & liked; !both.empty()) {
      return both.at(0);
    }
  }
  return members.at(0);
}

}  // namespace

Alphabet Alphabet::of_characters(std::u32string_view characters) {
  const std::set<char32_t> distinct(characters.begin(), characters.end());
  Alphabet alphabet;
  alphabet.letters_.assign(distinct.begin(), distinct.end());
  return alphabet;
}

Alphabet Alphabet::of_tokens(std::span<const std::u32string> tokens) {
  std::u32string characters;
  std::vector<std::u32string> longer;
  for (const std::u32string& token : tokens) {
    if (token.size() > 1) {
      longer.push_back(token);
    } else {
      characters += token;
    }
  }
  Alphabet alphabet = of_characters(characters);
  alphabet.add_tokens(std::move(longer));
  return alphabet;
}

Alphabet Alphabet::of_grammars(std::span<const Grammar* const> grammars, LetterUnit unit) {
  std::set<char32_t> characters;
  std::set<CharSet> classes;
  std::vector<std::u32string> tokens;
  for (const Grammar* grammar : grammars) {
    if (grammar->lexis && unit == LetterUnit::tokens) {
      throw InputError(
          "a grammar with % lines says itself how its text falls into tokens; work on characters "
          "instead, without --tokens");
    }
    const Grammar lowered = lower(*grammar);
    for_each_terminal(lowered, [&](const Expr& expr) {
      if (expr.kind == Expr::Kind::chars) {
        classes.insert(expr.chars);
      } else if (unit == LetterUnit::tokens && expr.text.size() > 1) {
        tokens.push_back(expr.text);
      } else {
        characters.insert(expr.text.begin(), expr.text.end());
      }
    });
  }
  for (const char32_t character : characters) {
    classes.emplace(character);
  }
  Alphabet alphabet;
  alphabet.add_classes({classes.begin(), classes.end()});
  if (unit == LetterUnit::tokens) {
    alphabet.add_tokens(std::move(tokens));
  }
  return alphabet;
}

void Alphabet::add_classes(const std::vector<CharSet>& sets) {
  for (CharSet& members : partition(sets)) {
    members = members & CharSet::any();
    if (members.empty()) {
      continue;
    }
    letters_ += spokesman(members);
    if (members.size() > 1) {
      classes_.emplace(letters_.back(), std::move(members));
    }
  }
  std::ranges::sort(letters_);
}

void Alphabet::add_tokens(std::vector<std::u32string> tokens) {
  unit_ = LetterUnit::tokens;
  std::ranges::sort(tokens);
  tokens.erase(std::unique(tokens.begin(), tokens.end()), tokens.end());
  char32_t code = first_token_code;
  for (std::u32string& token : tokens) {
    while (contains(code)) {
      ++code;
    }
    if (code > max_code_point) {
      throw InputError("there are more than 130,000 different tokens; work on characters instead");
    }
    token_letters_.emplace(token, code);
    tokens_.emplace(code++, std::move(token));
  }
  for (const auto& [letter, token] : tokens_) {
    letters_ += letter;
  }
  std::ranges::sort(letters_);
}

bool Alphabet::contains(char32_t letter) const {
  return std::ranges::binary_search(letters_, letter);
}

std::u32string Alphabet::spell(std::u32string_view word) const {
  if (unit_ == LetterUnit::characters) {
    return std::u32string(word);
  }
  std::u32string text;
  for (const char32_t letter : word) {
    const auto token = tokens_.find(letter);
    text += text.empty() ? U"" : U" ";
    text += token == tokens_.end() ? std::u32string{letter} : token->second;
  }
  return text;
}

std::optional<char32_t> Alphabet::letter_of(std::u32string_view text) const {
  if (text.size() > 1) {
    const auto token = token_letters_.find(text);
    return token == token_letters_.end() ? std::nullopt : std::optional(token->second);
  }
  if (contains(text[0]) && !tokens_.contains(text[0])) {
    return text[0];
  }
  for (const auto& [letter, members] : classes_) {
    if (members.contains(text[0])) {
      return letter;
    }
  }
  return std::nullopt;
}

std::optional<Word> Alphabet::read(std::u32string_view text) const {
  Word word;
  while (!text.empty()) {
    const std::size_t length = unit_ == LetterUnit::characters
                                   ? 1
                                   : std::min(text.find_first_of(token_separators), text.size());
    if (length > 0) {
      const std::optional<char32_t> letter = letter_of(text.substr(0, length));
      if (!letter) {
        return std::nullopt;
      }
      word += *letter;
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return word;
}

Grammar Alphabet::to_letters(Grammar grammar) const {
  grammar = lower(grammar);
  for_each_terminal(grammar, [&](Expr& expr) {
    if (expr.kind == Expr::Kind::text) {
      if (const auto token = token_letters_.find(expr.text); token != token_letters_.end()) {
        expr = literal({token->second});
      }
      return;
    }
    std::vector<CharSet::Range> members;
    for (const auto& [low, high] : expr.chars.ranges()) {
      auto letter = std::ranges::lower_bound(letters_, low);
      for (; letter != letters_.end() && *letter <= high; ++letter) {
        if (!tokens_.contains(*letter)) {
          members.push_back({*letter, *letter});
        }
      }
    }
    expr.chars = CharSet(std::move(members));
  });
  return grammar;
}

Grammar Alphabet::from_letters(Grammar grammar) const {
  const auto write_out = [&](char32_t letter) {
    if (const auto members = classes_.find(letter); members != classes_.end()) {
      return one_of(members->second);
    }
    return literal(spell({&letter, 1}));
  };
  for_each_terminal(grammar, [&](Expr& expr) {
    std::vector<Expr> parts;
    for (const char32_t letter : expr.text) {
      Expr part = write_out(letter);
      if (unit_ == LetterUnit::characters && part.kind == Expr::Kind::text && !parts.empty() &&
          parts.back().kind == Expr::Kind::text) {
        parts.back().text += letter;
      } else {
        parts.push_back(std::move(part));
      }
    }
    for (std::size_t index = 0; index < expr.chars.size(); ++index) {
      parts.push_back(write_out(expr.chars.at(index)));
    }
    expr = expr.kind == Expr::Kind::text ? sequence(std::move(parts)) : choice(std::move(parts));
  });
  return grammar;
}

}  // namespace gramlearn
