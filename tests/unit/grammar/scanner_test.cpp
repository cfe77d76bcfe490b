// Lowering against a scanner that tries every way to cut a text, and a parser of its tokens.

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <string>

#include "gramlearn/formats.hpp"
#include "gramlearn/parse.hpp"
#include "gramlearn/text.hpp"
#include "grammar/walk.hpp"
#include "support/derivation_count.hpp"
#include "support/small_grammars.hpp"

namespace gramlearn {
namespace {

using Text = std::u32string;

// The syntax is a grammar over letters, of which each stands for a token.
struct Setting {
  Grammar letters;
  Grammar grammar;
  std::map<char32_t, Expr> tokens;

  // `lexical` has a start rule and then the tokens, and the letters follow `tokens`.
  Setting(Grammar syntax, const Grammar& lexical, std::map<char32_t, Expr> meanings)
      : letters(std::move(syntax)), grammar(lexical), tokens(std::move(meanings)) {
    const auto offset = static_cast<RuleId>(grammar.rules.size());
    grammar.rules[0].body = reference(offset);
    for (Rule rule : letters.rules) {
      rule.body = with_tokens(rule.body, offset);
      grammar.rules.push_back(std::move(rule));
    }
  }

  [[nodiscard]] Expr with_tokens(Expr expr, RuleId offset) const {
    for (Expr& part : expr.parts) part = with_tokens(part, offset);
    std::vector<Expr> parts;
    for (const char32_t letter : expr.text) parts.push_back(tokens.at(letter));
    for (std::size_t at = 0; at < expr.chars.size(); ++at) {
      parts.push_back(tokens.at(expr.chars.at(at)));
    }
    if (expr.kind == Expr::Kind::rule) return reference(expr.rule + offset);
    if (parts.empty()) return expr;
    return expr.kind == Expr::Kind::text ? sequence(parts) : choice(parts);
  }

  [[nodiscard]] bool uses(char32_t letter) const {
    bool found = false;
    for (const Rule& rule : letters.rules) {
      for_each_expr(rule.body, [&](const Expr& expr) {
        found = found || expr.chars.contains(letter) || expr.text.find(letter) != Text::npos;
      });
    }
    return found;
  }
};

class Scanner {
 public:
  static constexpr char32_t skipped = '_';

  Scanner(const Setting& setting, std::size_t length) {
    const auto rules = small::languages(token_rules(setting.grammar), length + 1);
    std::vector<std::pair<char32_t, Expr>> used;
    for (const auto& [letter, token] : setting.tokens) {
      if (setting.uses(letter)) used.emplace_back(letter, token);
    }
    for (const Expr& item : setting.grammar.lexis->skip) used.emplace_back(skipped, item);
    small::Strings prefixes;
    small::Strings reserved;
    for (const auto& [letter, token] : used) {
      if (letter != skipped && token.kind == Expr::Kind::text) reserved.insert(token.text);
      for (const Text& word : small::strings_of(token, rules, length + 1)) {
        for (std::size_t size = 1; size <= word.size(); ++size)
          prefixes.insert(word.substr(0, size));
      }
    }
    for (const auto& [letter, token] : used) {
      Kind kind{letter, small::strings_of(token, rules, length)};
      for (const Text& prefix : prefixes) {
        if (kind.words.contains(prefix.substr(0, prefix.size() - 1))) kind.apart += prefix.back();
      }
      if (letter != skipped && token.kind == Expr::Kind::rule) {
        std::erase_if(kind.words, [&](const Text& word) { return reserved.contains(word); });
      }
      kinds_.push_back(std::move(kind));
    }
  }

  [[nodiscard]] std::vector<Text> cuts(const Text& text) const {
    if (text.empty()) return {Text()};
    std::vector<Text> result;
    for (std::size_t size = 1; size <= text.size(); ++size) {
      for (const Kind& kind : kinds_) {
        if (!kind.words.contains(text.substr(0, size))) continue;
        if (size < text.size() && kind.apart.find(text[size]) != Text::npos) continue;
        for (const Text& rest : cuts(text.substr(size))) {
          result.push_back(kind.letter == skipped ? rest : kind.letter + rest);
        }
      }
    }
    return result;
  }

 private:
  struct Kind {
    char32_t letter;
    small::Strings words;
    Text apart;
  };

  static Grammar token_rules(Grammar grammar) {
    for (Rule& rule : grammar.rules) rule.body = rule.token ? rule.body : Expr{};
    return grammar;
  }

  std::vector<Kind> kinds_;
};

Text pick(std::mt19937& random, Text letters, std::size_t count) {
  std::ranges::shuffle(letters, random);
  return letters.substr(0, count);
}

TEST(Scanner, AgreesOnGapsAndReservedWordsAndAddsNoAmbiguity) {
  const Grammar lexical = read_ebnf(R"(%skip SPACE | COMMENT
      s ::= ""  NAME ::= [ab]+  NUMBER ::= "-"? "b" "b"  SPACE ::= " "+  COMMENT ::= "--" [ab-]*)");
  constexpr std::size_t length = 5;
  const std::vector<Text> texts = small::all_strings(U"ab- ", length);
  std::mt19937 random(1);
  std::size_t sentences = 0;
  for (int round = 0; round < 60; ++round) {
    const Setting setting(small::random_grammar(random, pick(random, U"NUkm=a", 3)), lexical,
                          {{'N', reference(1)},
                           {'U', reference(2)},
                           {'k', literal(U"ab")},
                           {'a', literal(U"a")},
                           {'m', literal(U"-")},
                           {'=', literal(U"-a")}});
    const Scanner scanner(setting, length);
    const Bnf syntax = to_bnf(setting.letters);
    Parser tokens(syntax);
    Parser lowered(round % 2 == 0 ? setting.grammar : lower(setting.grammar));
    for (const Text& text : texts) {
      std::size_t expected = 0;
      for (const Text& cut : scanner.cuts(text)) {
        expected += tokens.accepts(cut) ? small::derivation_count(syntax, cut) : 0;
      }
      ASSERT_EQ(lowered.accepts(text), expected > 0) << quote(encode(text)) << " in\n"
                                                     << write_ebnf(setting.grammar);
      if (expected == 1 && sentences++ % 8 == 0) {
        ASSERT_EQ(small::derivation_count(lowered.bnf(), text), 1) << quote(encode(text)) << " in\n"
                                                                   << write_ebnf(setting.grammar);
      }
    }
  }
  EXPECT_GT(sentences, 500);
}

// The token sequences that may reach the syntax; a newline is n.
std::vector<Text> without_skipped_newlines(const Text& text, const Lexis& lexis) {
  std::vector<Text> results(1);
  int depth = 0;
  const auto offer_newline = [&](bool required) {
    std::vector<Text> next;
    for (const Text& before : results) {
      const bool skipped = depth > 0 || before.empty() || before.back() == 'n' ||
                           (before.back() == ',' && !lexis.newline_skipped_after.empty());
      if (!skipped) next.push_back(before + U'n');
      if (skipped || !required) next.push_back(before);
    }
    results = next;
  };
  for (const char32_t code : text) {
    if (!lexis.newline_skipped_inside.empty()) depth += int{code == '('} - int{code == ')'};
    if (code == 'n') offer_newline(!lexis.newline_skipped_anywhere);
    for (Text& before : results) before.append(code == 'n' || code == ' ' ? 0 : 1, code);
  }
  if (lexis.final_newline_implied) offer_newline(false);
  return results;
}

TEST(Scanner, AgreesOnNewlines) {
  const std::vector<Text> texts = small::all_strings(U"an,() ", 5);
  std::mt19937 random(2);
  std::size_t sentences = 0;
  for (unsigned round = 0; round < 48; ++round) {
    std::string head = (round & 1U) != 0 ? "%newline NL or end\n" : "%newline NL\n";
    head += (round & 2U) != 0 ? "%continue after ','\n" : "";
    head += (round & 4U) != 0 ? "%continue inside '(' ')'\n" : "";
    head += (round & 8U) != 0 ? "%continue anywhere\n" : "";
    Grammar syntax = small::random_grammar(random, U"an,");
    Expr& body = syntax.rules[random() % syntax.rules.size()].body;
    body = choice({body, sequence({literal(U"("), reference(0), literal(U")")})});
    std::map<char32_t, Expr> meanings{{'n', reference(1)}};
    for (const char32_t code : Text(U"a,()")) meanings[code] = literal({code});
    const Setting setting(syntax, read_ebnf(head + "%skip ' '\ns ::= ''  NL ::= 'n'"), meanings);
    const small::Strings language = small::language(syntax, 6);
    Parser lowered(setting.grammar);
    for (const Text& text : texts) {
      const bool expected =
          std::ranges::any_of(without_skipped_newlines(text, *setting.grammar.lexis),
                              [&](const Text& cut) { return language.contains(cut); });
      sentences += expected ? 1 : 0;
      ASSERT_EQ(lowered.accepts(text), expected) << quote(encode(text)) << " in\n"
                                                 << write_ebnf(setting.grammar);
    }
  }
  EXPECT_GT(sentences, 5000);
}

TEST(Scanner, AgreesOnIndentation) {
  const Setting setting(
      read_ebnf(R"(s ::= ("a" "n" | "b" "n" "<" s ">" ("c" "n" ("<" "a" "n" ">")?)?)+)"),
      read_ebnf("%skip [ \\t]+ | '#'\n%newline NL\n%indent IN OUT\ns ::= ''  NL ::= [\\n]"),
      {{'a', literal(U"a")},
       {'b', literal(U"b")},
       {'c', literal(U"c")},
       {'n', reference(1)},
       {'<', reference(2)},
       {'>', reference(3)}});
  Parser tokens(setting.letters);
  Parser lowered(setting.grammar);
  const std::vector<Text> margins{U"", U"", U"", U" ", U" ", U"  ", U"     ", U"\t", U"\t\t"};
  std::mt19937 random(3);
  std::size_t nested = 0;
  for (int round = 0; round < 20000; ++round) {
    Text text;
    Text cut;
    std::vector<Text> open(1);
    for (std::size_t line = 1 + random() % 5; line > 0; --line) {
      const Text& margin = margins[random() % margins.size()];
      const char32_t word = U"aabbc# "[random() % 7];
      text += margin + word + U'\n';
      if (word == '#' || word == ' ') continue;
      if (margin.size() > open.back().size() && margin.starts_with(open.back())) {
        open.push_back(margin);
        cut += '<';
      }
      for (; open.size() > 1 && open.back() != margin; open.pop_back()) cut += '>';
      cut += {open.back() == margin ? word : U'?', U'n'};
    }
    const bool expected = tokens.accepts(cut.append(open.size() - 1, '>'));
    nested += expected && cut.find('<') != Text::npos ? 1 : 0;
    ASSERT_EQ(lowered.accepts(text), expected) << quote(encode(text));
  }
  EXPECT_GT(nested, 100);
}

// The obvious way: every rule twice, once with the token and once without.
TEST(Scanner, AgreesOnScopes) {
  std::mt19937 random(4);
  for (int round = 0; round < 200; ++round) {
    Grammar grammar = small::random_grammar(random);
    const auto count = static_cast<RuleId>(grammar.rules.size());
    Scope scope{literal(U"b")};
    std::map<RuleId, bool> settings;
    for (RuleId rule = 0; rule < count; ++rule) {
      if (random() % 2 == 0) continue;
      settings[rule] = random() % 3 != 0;
      (settings[rule] ? scope.on : scope.off).push_back(rule);
    }
    for (Rule& rule : grammar.rules) {
      for_each_expr(rule.body, [](Expr& expr) { expr.text = expr.text.substr(0, 1); });
    }
    Grammar twice;
    for (RuleId copy = 0; copy < 2 * count; ++copy) {
      const RuleId rule = copy % count;
      const bool on = settings.contains(rule) ? settings[rule] : copy >= count;
      for_each_expr(twice.rules.emplace_back(grammar.rules[rule]).body, [&](Expr& expr) {
        if (on && expr.kind == Expr::Kind::rule) expr.rule += count;
        if (!on) expr.chars = expr.chars - CharSet('b');
        if (!on && expr.text == U"b") expr = choice({});
      });
    }
    grammar.lexis = {.scopes = {scope}};
    ASSERT_EQ(small::language(lower(grammar), 5), small::language(twice, 5)) << write_ebnf(grammar);
  }
}

}  // namespace
}  // namespace gramlearn
