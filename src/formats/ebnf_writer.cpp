// An expression is first spelled as words, between which a line may break, and then laid out.

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include "formats/native_names.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/text.hpp"
#include "grammar/any_case.hpp"
#include "grammar/spelling.hpp"

namespace gramlearn {
namespace {

constexpr std::size_t ebnf_line_width = 100;

std::string class_members(const CharSet& chars) {
  std::string members;
  for (const auto [low, high] : chars.ranges()) {
    append_spelled(members, low, U"]-");
    if (high > low + 1) {
      members += '-';
    }
    if (high > low) {
      append_spelled(members, high, U"]-");
    }
  }
  return members;
}

// The members between the brackets. A hyphen on its own goes last, where it needs no escape.
std::string class_contents(const CharSet& chars) {
  const bool lone_hyphen = chars.contains('-') && !(chars.contains(',') && chars.contains('.'));
  return lone_hyphen ? class_members(chars - CharSet('-')) + '-' : class_members(chars);
}

std::string class_spelling(const CharSet& any_chars) {
  const CharSet chars = any_chars & CharSet::any();
  const std::string listed = class_contents(chars);
  const std::string plain = (listed.starts_with('^') ? "[\\" : "[") + listed + ']';
  const bool has_raw = !(chars & CharSet::raw_bytes()).empty();
  const std::string others =
      class_contents((has_raw ? CharSet::any() : CharSet::unicode()) - chars);
  const std::string_view opener = has_raw ? (others.starts_with('^') ? "~[\\" : "~[") : "[^";
  const std::string negated = std::string(opener) + others + ']';
  return plain.size() <= negated.size() ? plain : negated;
}

// The letters of the classes such as [Aa] with which `items` begin.
std::u32string letters_in_any_case(std::span<const Expr> items) {
  std::u32string letters;
  for (; !items.empty() && is_letter_in_any_case(items.front().chars); items = items.subspan(1)) {
    letters += items.front().chars.at(1);
  }
  return letters;
}

std::string literal_spelling(std::u32string_view text) {
  const bool single = text.find('"') != text.npos && text.find('\'') == text.npos;
  std::string spelled = single ? "'" : "\"";
  for (const char32_t code : text) {
    append_spelled(spelled, code, single ? U"" : U"\"");
  }
  return spelled + spelled.front();
}

struct EbnfWord {
  std::string text;
  std::size_t depth = 0;  // the parentheses open before it
};

class EbnfSpeller {
 public:
  // In a token grammar "ab"i is one token, and so not the same as [Aa] [Bb].
  EbnfSpeller(std::function<std::string(RuleId)> name_of, const Grammar& grammar)
      : name_of_(std::move(name_of)), joins_letters_(!grammar.lexis) {}

  std::vector<EbnfWord> words(const Expr& expr) {
    spell(expr, Place::alternative);
    return std::exchange(words_, {});
  }

 private:
  enum class Place : std::uint8_t { alternative, item, operand };

  void word(std::string_view text) {
    words_.push_back({std::string(unwritten_, '(').append(text), depth_ - unwritten_});
    unwritten_ = 0;
  }

  void list(const Expr& expr, Place place) {
    const bool is_choice = expr.kind == Expr::Kind::choice;
    const bool grouped = is_choice ? place != Place::alternative : place == Place::operand;
    unwritten_ += grouped ? 1 : 0;
    depth_ += grouped ? 1 : 0;
    for (std::span rest = expr.parts; !rest.empty();) {
      if (is_choice && rest.size() < expr.parts.size()) {
        word("|");
      }
      const std::u32string letters = is_choice || !joins_letters_ ? U"" : letters_in_any_case(rest);
      if (letters.size() > 1) {
        word(literal_spelling(letters) + 'i');
      } else {
        const bool bare = is_choice && (joins_letters_ || rest.front().kind != expr.kind);
        spell(rest.front(), bare ? Place::alternative : Place::item);
      }
      rest = rest.subspan(std::max<std::size_t>(letters.size(), 1));
    }
    depth_ -= grouped ? 1 : 0;
    words_.back().text += grouped ? ")" : "";
  }

  // The depth of this recursion is the nesting of the expression, which readers limit.
  void spell(const Expr& expr, Place place) {
    switch (expr.kind) {
      case Expr::Kind::text:
        return word(literal_spelling(expr.text) + (expr.any_case ? "i" : ""));
      case Expr::Kind::rule:
        return word(name_of_(expr.rule));
      case Expr::Kind::chars:
        return word(class_spelling(expr.chars));
      case Expr::Kind::sequence:
        return expr.parts.empty() ? word("\"\"") : list(expr, place);
      case Expr::Kind::choice:
        return expr.parts.empty() ? word("[]") : list(expr, place);
      case Expr::Kind::optional:
        return repeat(expr, '?');
      case Expr::Kind::star:
        return repeat(expr, '*');
      case Expr::Kind::plus:
        return repeat(expr, '+');
    }
  }

  void repeat(const Expr& expr, char mark) {
    spell(expr.parts.at(0), Place::operand);
    words_.back().text += mark;
  }

  std::function<std::string(RuleId)> name_of_;
  bool joins_letters_;
  std::vector<EbnfWord> words_;
  std::size_t depth_ = 0;
  std::size_t unwritten_ = 0;  // parentheses that wait for the next word
};

using EbnfWords = std::span<const EbnfWord>;

bool is_top_bar(const EbnfWord& word) { return word.depth == 0 && word.text == "|"; }

std::size_t width_of(EbnfWords words) {
  std::size_t width = 0;
  for (const EbnfWord& word : words) {
    width += 1 + word.text.size();
  }
  return width;
}

void append_words(std::string& out, EbnfWords words) {
  for (const EbnfWord& word : words) {
    out.append(" ").append(word.text);
  }
}

// How many words go on a line with `room` columns: it ends inside as few parentheses as it can.
std::size_t words_on_line(EbnfWords words, std::size_t room) {
  const auto awkwardness = [&](std::size_t next) {
    return 2 * words[next].depth + (words[next].text == "|" ? 0 : 1);
  };
  std::size_t best = 0;
  std::size_t best_width = 0;
  std::size_t width = 0;
  for (std::size_t count = 1; count <= words.size(); ++count) {
    width += 1 + words[count - 1].text.size();
    if (width > room && best > 0) {
      return best;
    }
    if (count < words.size() && words[count - 1].text != "|" &&
        (best_width <= room / 3 || awkwardness(count) <= awkwardness(best))) {
      best = count;
      best_width = width;
    }
  }
  return words.size();
}

void append_filled(std::string& out, EbnfWords words) {
  for (std::size_t used = out.size() - (out.rfind('\n') + 1); !words.empty();) {
    const std::size_t count =
        words_on_line(words, ebnf_line_width - std::min(used, ebnf_line_width));
    append_words(out, words.first(count));
    words = words.subspan(count);
    if (!words.empty()) {
      used = is_top_bar(words.front()) ? 1 : 3;
      out.append("\n").append(used, ' ');
    }
  }
}

// A long rule has a line for each alternative, unless they are short, as in a list of keywords.
void append_rule(std::string& out, const std::string& name, EbnfWords words) {
  constexpr std::size_t short_alternative = 18;
  out.append(name).append(" ::=");
  const auto bars = static_cast<std::size_t>(std::ranges::count_if(words, is_top_bar));
  const std::size_t width = width_of(words);
  const bool fills =
      name.size() + 4 + width <= ebnf_line_width || width <= bars * short_alternative;
  while (!words.empty()) {
    const auto end = fills ? words.end() : std::find_if(words.begin() + 1, words.end(), is_top_bar);
    append_filled(out, {words.begin(), end});
    words = {end, words.end()};
    out += words.empty() ? "\n" : "\n ";
  }
}

class DeclarationWriter {
 public:
  DeclarationWriter(const Lexis& lexis, EbnfSpeller& speller) : lexis_(lexis), speller_(speller) {}

  std::string write() && {
    if (!lexis_.skip.empty()) add({.kind = Expr::Kind::choice, .parts = lexis_.skip});
    end_line("%skip");
    list("%reserved", lexis_.reserved);
    list("%soft", lexis_.soft);
    contacts("%apart", lexis_.apart);
    contacts("%touch", lexis_.touch);
    contacts("%glue", lexis_.glue);
    if (lexis_.newline) {
      list("%newline", {reference(*lexis_.newline)});
      out_.insert(out_.size() - 1, lexis_.final_newline_implied ? " or end" : "");
    }
    list("%continue after", lexis_.newline_skipped_after);
    list("%continue with", lexis_.line_joiners);
    std::vector<Expr> brackets;
    for (const auto& [opener, closer] : lexis_.newline_skipped_inside) {
      brackets.insert(brackets.end(), {opener, closer});
    }
    list("%continue inside", brackets);
    out_ += lexis_.newline_skipped_anywhere ? "%continue anywhere\n" : "";
    if (const auto& pair = lexis_.indentation) {
      list("%indent", {reference(pair->first), reference(pair->second)});
    }
    for (const Scope& scope : lexis_.scopes) write_scope(scope);
    return std::move(out_);
  }

 private:
  void add(const Expr& expr) {
    std::ranges::move(speller_.words(expr), std::back_inserter(words_));
  }

  void end_line(std::string_view keyword) {
    out_ += keyword;
    append_filled(out_, std::exchange(words_, {}));
    out_ += '\n';
  }

  void list(std::string_view keyword, const std::vector<Expr>& items) {
    for (const Expr& item : items) add(item);
    if (!items.empty()) end_line(keyword);
  }

  // Tokens with the same characters share a line.
  void contacts(std::string_view keyword, std::vector<Contact> rest) {
    while (!rest.empty()) {
      const CharSet chars = rest.front().chars;
      const auto shares = [&](const Contact& contact) { return contact.chars == chars; };
      for (const Contact& contact : rest) {
        if (shares(contact)) add(contact.token);
      }
      list(keyword, {one_of(chars)});
      std::erase_if(rest, shares);
    }
  }

  void write_scope(const Scope& scope) {
    add(scope.token);
    words_.push_back({"on"});
    for (const RuleId rule : scope.on) add(reference(rule));
    if (!scope.off.empty()) words_.push_back({"off"});
    for (const RuleId rule : scope.off) add(reference(rule));
    end_line("%scope");
  }

  const Lexis& lexis_;
  EbnfSpeller& speller_;
  std::vector<EbnfWord> words_;
  std::string out_;
};

}  // namespace

std::string write_declarations(const Grammar& grammar) {
  if (!grammar.lexis) return {};
  const std::vector<std::string> names = native_names(grammar);
  EbnfSpeller speller([&](RuleId rule) { return names.at(rule); }, grammar);
  return DeclarationWriter(*grammar.lexis, speller).write();
}

std::string write_expr(const Expr& expr, const Grammar& grammar) {
  EbnfSpeller speller([&](RuleId rule) { return native_name(grammar.rules.at(rule).name); },
                      grammar);
  std::string line;
  append_words(line, speller.words(expr));
  return line.substr(1);
}

std::string write_chars(const CharSet& chars) { return write_expr(one_of(chars), {}); }

std::string write_ebnf(const Grammar& grammar) {
  const std::vector<std::string> names = native_names(grammar);
  EbnfSpeller speller([&](RuleId rule) { return names.at(rule); }, grammar);
  std::string out = write_declarations(grammar);
  const auto is_implied = [&](RuleId rule) {
    if (!grammar.lexis || !grammar.lexis->indentation) return false;
    return rule == grammar.lexis->indentation->first || rule == grammar.lexis->indentation->second;
  };
  for (const bool tokens : {false, true}) {
    for (RuleId rule = 0; rule < names.size(); ++rule) {
      const bool comes_late = grammar.lexis && rule > 0 && grammar.rules[rule].token;
      if (comes_late == tokens && !is_implied(rule)) {
        append_rule(out, names[rule], speller.words(grammar.rules[rule].body));
      }
    }
  }
  // These may be long, so they come last.
  if (grammar.lexis) {
    for (const std::u32string& input : grammar.lexis->accepted) {
      out += "%accept";
      append_filled(out, speller.words(input.empty() ? sequence({}) : literal(input)));
      out += '\n';
    }
  }
  return out;
}

}  // namespace gramlearn
