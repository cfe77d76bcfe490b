#include "learn/lex/lexicon.hpp"

namespace gramlearn::learning {

using TokenKind = TokenType::Kind;

Text filled(TextView pattern, TextView spelling) {
  Text text;
  for (const char32_t code : pattern) text += code == blank_to_fill ? spelling : TextView(&code, 1);
  return text;
}

Lexicon Lexicon::of_characters() {
  Lexicon lexicon;
  lexicon.alphabet.characters = true;
  for (const Atom& atom : atoms()) {
    const char32_t code = atom.sample;
    Traits traits{.prior = 0.5};
    if (is_alnum(code)) {
      traits.group = is_lower(code) ? 1 : (is_upper(code) ? 2 : 3);
      traits.uniform = true;
    } else if (!is_ascii(code)) {
      traits = {.group = 4, .prior = 0.3};
    } else if (!is_sign(code) && !has(TextView(U"_ \t\r\n"), code)) {
      traits = {.group = 5, .uniform = true, .prior = 0.1};
    }
    constexpr TextView twins = U"+-'\"<> \t";
    if (is_letter(code)) traits.twin = code ^ 0x20U;
    if (has(twins, code)) traits.twin = twins[twins.find(code) ^ 1U];
    traits.joins = has(TextView(U" .-+,_:/"), code);
    lexicon.add({.kind = TokenKind::atom, .text = {code}, .chars = atom.chars}, traits);
  }
  return lexicon;
}

Token Lexicon::add(TokenType type, Traits traits) {
  types_.push_back(std::move(type));
  alphabet.tokens.push_back(std::move(traits));
  return size() - 1;
}

Token Lexicon::find_literal(TextView text) const {
  if (const auto exact = literals_.find(text); exact != literals_.end()) return exact->second;
  const auto blind = literals_.find(lowered(text));
  return blind != literals_.end() && types_[blind->second].any_case ? blind->second : none;
}

Token Lexicon::literal(TextView text, bool any_case) {
  if (const Token known = find_literal(text); known != none) return known;
  const Text spelling = any_case ? lowered(text) : Text(text);
  const bool word = std::ranges::any_of(text, is_letter);
  const Token token =
      add({.text = spelling, .any_case = any_case},
          {.role = word ? Traits::Role::keyword : Traits::Role::sign, .group = word ? 6U : 0U});
  for (const char32_t code : alphabet.characters ? spelling : Text())
    alphabet.tokens[token].letters += atom_of(code);
  literals_[spelling] = token;
  return token;
}

Token Lexicon::find(TokenKind kind) const {
  const auto found = std::ranges::find(types_, kind, &TokenType::kind);
  return found == types_.end() ? none : static_cast<Token>(found - types_.begin());
}

Token Lexicon::atom_of(char32_t code) const {
  if (is_ascii(code)) return code;
  Token token = 0x80;
  while (!types_[token].chars.contains(code)) ++token;
  return token;
}

Token Lexicon::name() const {
  Token best = none;
  for (Token token = 0; token < size(); ++token) {
    const TokenType& type = types_[token];
    if (type.kind == TokenKind::word && type.spelled_like == none && is_plain_word(type.pool[0]) &&
        (best == none || type.seen.size() > types_[best].seen.size())) {
      best = token;
    }
  }
  return best;
}

Token Lexicon::number() const {
  const auto found = std::ranges::find_if(types_, [](const TokenType& type) {
    return type.kind == TokenKind::word && is_digit(type.pool[0][0]);
  });
  return found == types_.end() ? none : static_cast<Token>(found - types_.begin());
}

const Quote* Lexicon::running_text() const {
  const auto found = std::ranges::find_if(quotes, &Quote::bare);
  return found == quotes.end() ? nullptr : &*found;
}

void Lexicon::find_brackets(std::span<const Sentence> sentences) {
  for (std::size_t pair = 0; pair < openers.size(); ++pair) {
    const Token open = free_layout ? literal(openers.substr(pair, 1)) : openers[pair];
    const Token close = free_layout ? literal(closers.substr(pair, 1)) : closers[pair];
    const auto is_balanced = [&](const Sentence& sentence) {
      int depth = 0;
      for (const Token token : sentence) {
        depth += token == open ? 1 : (token == close ? -1 : 0);
        if (depth < 0) return false;
      }
      return depth == 0;
    };
    if (free_layout && !std::ranges::all_of(sentences, is_balanced)) continue;
    alphabet.tokens[open].closer = close;
    alphabet.tokens[close].closes = true;
  }
}

Sentence Lexicon::find_keyword_brackets(std::span<const Sentence> sentences) {
  std::map<Token, std::size_t> counts;
  for (const Sentence& sentence : sentences) {
    for (const Token token : sentence)
      counts[token] += alphabet[token].role == Traits::Role::keyword ? 1 : 0;
  }
  Sentence found;
  for (const auto& [open, count] : counts) {
    for (const auto& [close, other] : counts) {
      if (count < 6 || other != count || open == close || has(found, open) || has(found, close))
        continue;
      alphabet.tokens[open].closer = close;
      alphabet.tokens[close].closes = true;
      const auto nests = [&, open = open, close = close](const Sentence& sentence) {
        const std::size_t first = sentence.find(open);
        return first != Span::npos && sentence.find(open, first + 1) < sentence.find(close);
      };
      const auto is_balanced = [&](const Sentence& sentence) {
        return alphabet.balanced(sentence);
      };
      if (std::ranges::all_of(sentences, is_balanced) &&
          std::ranges::count_if(sentences, nests) >= 2) {
        found += {open, close};
      } else {
        alphabet.tokens[open].closer = none;
        alphabet.tokens[close].closes = false;
      }
    }
  }
  return found;
}

std::vector<Text> Lexicon::spell(Span sentence) const {
  std::vector<Text> spellings;
  std::map<Token, std::size_t> uses;
  for (const Token token : sentence) {
    const TokenType& type = types_[token];
    spellings.push_back(type.pool.empty() ? type.text
                                          : type.pool[uses[token]++ % type.pool.size()]);
  }
  return spellings;
}

Text Lexicon::write(Span sentence, std::span<const Text> spellings,
                    std::span<const Text> gaps) const {
  Text text;
  std::size_t margin = 0;
  bool line_start = true;
  for (std::size_t at = 0; at < sentence.size(); ++at) {
    const TokenKind kind = types_[sentence[at]].kind;
    if (kind == TokenKind::indent || kind == TokenKind::dedent) {
      margin += kind == TokenKind::indent ? 2 : -2;
      continue;
    }
    if (line_start) {
      text.append(margin, ' ');
    } else if (!gaps.empty()) {
      text += gaps[at];
    } else if (free_layout && kind != TokenKind::newline &&
               !is_written_tight(sentence[at - 1], sentence[at])) {
      text += ' ';
    }
    text += spellings[at];
    line_start = kind == TokenKind::newline;
  }
  return text;
}

Text Lexicon::pattern(Span sentence, std::size_t at) const {
  std::vector<Text> spellings = spell(sentence);
  for (std::size_t other = 0; other < sentence.size(); ++other) {
    const bool agrees =
        sentence[other] == sentence[at] && types_[sentence[at]].spelled_like != none;
    if (other == at || agrees) spellings[other] = {blank_to_fill};
  }
  return write(sentence, spellings);
}

bool Lexicon::skips_newline_after(Span tokens) const {
  if (tokens.empty()) return true;
  const TokenType& last = types_[tokens.back()];
  if (last.kind >= TokenKind::newline ||
      (last.kind == TokenKind::literal && lines.skipped_after.contains(last.text))) {
    return true;
  }
  return !lines.skipped_inside.empty() &&
         std::ranges::any_of(alphabet.closers(tokens), [&](Token closer) {
           return types_[closer].kind == TokenKind::literal &&
                  has(lines.skipped_inside, mirrored(types_[closer].text)[0]);
         });
}

// Any other token would be read as text where running text may stand.
bool Lexicon::keeps_text_apart(Span sentence) const {
  const Quote* text = running_text();
  bool opened = false;
  for (const Token token : text == nullptr ? Span() : sentence) {
    const TokenType& type = types_[token];
    const bool is_text = is_running_text(token);
    if (is_text ? !opened : opened && !type.example().starts_with(text->close)) return false;
    opened = is_text || type.example().ends_with(text->open);
  }
  return true;
}

bool Lexicon::is_normal(Span sentence, bool whole) const {
  if ((preamble != none && sentence.rfind(preamble) != 0) || !keeps_text_apart(sentence))
    return false;
  const auto joins_names = [&](const TokenType& type) {
    return type.kind != TokenKind::atom || is_word(type.text[0]) || has(connectors, type.text[0]);
  };
  int depth = 0;
  for (std::size_t at = 0; at < sentence.size(); ++at) {
    const TokenType& type = types_[sentence[at]];
    const TokenKind before = at == 0 ? TokenKind::literal : types_[sentence[at - 1]].kind;
    if (!free_layout) {
      if (at > 0 && (type.kind == TokenKind::word || before == TokenKind::word) &&
          joins_names(type) && joins_names(types_[sentence[at - 1]])) {
        return false;
      }
      continue;
    }
    if (type.kind == TokenKind::newline && skips_newline_after(sentence.substr(0, at)))
      return false;
    if (type.kind != TokenKind::indent && type.kind != TokenKind::dedent) continue;
    depth += type.kind == TokenKind::indent ? 1 : -1;
    if (depth < 0 || (before != TokenKind::newline &&
                      (type.kind != TokenKind::dedent || before != TokenKind::dedent))) {
      return false;
    }
  }
  return !whole ||
         (depth == 0 && (!lines.implied_at_end || lines.optional || skips_newline_after(sentence)));
}

}  // namespace gramlearn::learning
