#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>

#include "gramlearn/formats.hpp"
#include "gramlearn/generate.hpp"
#include "gramlearn/parse.hpp"
#include "gramlearn/readable.hpp"
#include "gramlearn/text.hpp"
#include "grammar/walk.hpp"
#include "support/automata.hpp"
#include "support/derivation_count.hpp"
#include "support/expect_error.hpp"
#include "support/small_grammars.hpp"

namespace gramlearn {
namespace {

// The text that comes back from automata, which is checked on sentences of both grammars.
std::string restored(const Grammar& original, const std::set<std::string>& written_out = {}) {
  std::string text = write_ebnf(make_readable(as_automata(original, written_out)));
  const std::vector<Grammar> forms{lower(original), lower(read_ebnf(text))};
  for (const std::size_t from : {0, 1}) {
    Parser parser(forms[1 - from]);
    for (const std::string& sentence : generate(forms[from], {.count = 150, .max_bytes = 100})) {
      EXPECT_TRUE(parser.accepts(sentence)) << quote(sentence) << " and\n" << text;
    }
  }
  return text;
}

Grammar example_grammar(const std::string& name) {
  return load_grammar(GRAMLEARN_SOURCE_DIR "/examples/grammars/" + name + ".ebnf");
}

void expect_lines(const std::string& text, std::initializer_list<const char*> lines) {
  for (const char* line : lines) EXPECT_MENTIONS(text, std::string(line) + '\n');
}

TEST(ReadableTokens, RestoresLua) {
  const Grammar lua = example_grammar("lua");
  for (const std::string& text : {restored(lua), restored(lua, {"statement", "attribute", "exprs",
                                                                "operand", "operator", "field"})}) {
    EXPECT_LT(text.size(), 1.1 * write_ebnf(lua).size()) << text;
    expect_lines(
        text, {R"(block ::= statement* ("return" exprs? ";"?)?)",
               R"(  | "if" expr "then" block ("elseif" expr "then" block)* ("else" block)? "end")",
               R"(  | "while" expr "do" break_block "end")", "expr ::= operand (operator operand)*",
               R"(exprs ::= expr ("," expr)*)", R"(%scope "break" on break_block off body)",
               "NAME ::= [A-Z_a-z] [0-9A-Z_a-z]*"});
  }
}

TEST(ReadableTokens, RestoresSqlFromThreeAutomata) {
  const Grammar sql = example_grammar("sql");
  const std::string text = restored(sql, {"statement", "core", "key", "result", "source", "joined",
                                          "column", "names", "exprs", "operator", "operand"});
  EXPECT_LT(text.size(), 1.1 * write_ebnf(sql).size()) << text;
  expect_lines(text,
               {R"(start ::= (statement ";")+)", "expr ::= operand (operator operand)*",
                R"(  | "delete"i "from"i NAME ("where"i expr)?)", R"(names ::= NAME ("," NAME)*)"});
}

TEST(ReadableTokens, RestoresPython) {
  const Grammar python = example_grammar("python");
  const std::string text = restored(python, {"simple", "small", "exprs", "sum", "operand", "atom"});
  EXPECT_LT(text.size(), 1.1 * write_ebnf(python).size()) << text;
  expect_lines(
      text, {"block ::= statement*", R"(  | "if" expr body ("elif" expr body)* ("else" body)?)"});
}

TEST(ReadableTokens, RestoresSmallFormats) {
  EXPECT_EQ(restored(read_ebnf(R"(s ::= ("GET" | "POST") " " ([a-z]+ ":" [ -~]* "\n")*)")),
            "start ::= (\"POST\" | \"GET\") \" \" ([a-z]+ \":\" [ -~]* \"\\n\")*\n");
  expect_lines(restored(read_ebnf(R"(s ::= n "." n "." n "." n
      n ::= "25" [0-5] | "2" [0-4] [0-9] | "1" [0-9] [0-9] | [1-9]? [0-9])"),
                        {"n"}),
               {R"(start ::= number "." number "." number "." number)"});
  expect_lines(restored(read_ebnf(R"(s ::= (n ("," n)* "\r"? "\n")+
      n ::= '"' ([^"] | '""')* '"' | [^",\r\n]*)"),
                        {"n"}),
               {R"(start ::= (item ("," item)* "\r"? "\n")+)"});
}

TEST(ReadableTokens, KeepsTokensWhole) {
  const std::string text = "%skip \" \"\ns ::= (\"+\" | \"-\" | [*]) \"a\" \"b\" \"if\"i\n";
  EXPECT_EQ(write_ebnf(make_readable(read_ebnf(text))), text);
}

TEST(ReadableTokens, KeepsWordsReservedThatNoSentenceHas) {
  const Grammar grammar = read_ebnf("%skip\ns ::= NAME | 'if' _s  _s ::= _s  NAME ::= [a-z]+");
  EXPECT_EQ(write_ebnf(make_readable(grammar)),
            "%skip\ns ::= NAME\nunused ::= \"if\"\nNAME ::= [a-z]+\n");
}

TEST(ReadableTokens, KeepsNonterminalsUnlessTrivialOrShortAndUsedOnce) {
  EXPECT_EQ(write_ebnf(make_readable(read_ebnf(R"(%skip
      s ::= _n1 "a" _n1 _n2 _n3 _n3  _n1 ::= "do" "b"  _n2 ::= "c" "d"  _n3 ::= "e")"))),
            R"(%skip
s ::= do_clause "a" do_clause "c" "d" "e" "e"
do_clause ::= "do" "b"
)");
}

// With brackets, scopes, phrases inside tokens, and rules of every role.
Grammar random_token_grammar(std::mt19937& random) {
  Grammar grammar = small::random_grammar(random, U"abn");
  const auto count = static_cast<RuleId>(grammar.rules.size());
  const auto any_rule = [&] { return static_cast<RuleId>(random() % count); };
  for (Rule& rule : grammar.rules) {
    rule.name = std::array{"", "_n", "_s", "_s"}.at(random() % 4) + rule.name;
    for_each_expr(rule.body, [&](Expr& expr) {
      if (expr.text == U"n") expr = reference(count + random() % 2);
    });
  }
  Expr& body = grammar.rules[any_rule()].body;
  body = choice({body, sequence({literal(U"<"), reference(any_rule()), literal(U">")})});
  const Expr phrase = sequence({literal(U"a"), reference(any_rule()), literal(U"a")});
  grammar.rules.push_back({"NL", literal(U"n"), true});
  grammar.rules.push_back({"_t", choice({one_or_more(literal(U"b")), phrase}), true});
  grammar.lexis = {.newline = count, .newline_skipped_inside = {{literal(U"<"), literal(U">")}}};
  if (random() % 2 == 0) grammar.lexis->scopes = {{literal(U"a"), {any_rule()}, {any_rule()}}};
  return grammar;
}

TEST(ReadableTokens, KeepsTheLanguageOfRandomGrammars) {
  std::mt19937 random(3);
  for (int round = 0; round < 200; ++round) {
    const Grammar raw = random_token_grammar(random);
    const std::string text = write_ebnf(make_readable(raw));
    ASSERT_EQ(small::language(lower(read_ebnf(text)), 4), small::language(lower(raw), 4))
        << write_ebnf(raw) << "became\n"
        << text;
  }
}

TEST(ReadableTokens, AddsNoAmbiguityToAutomata) {
  std::mt19937 random(4);
  const std::vector<std::u32string> texts = small::all_strings(U"abc", 4);
  for (int round = 0; round < 100; ++round) {
    Grammar raw{.rules = std::vector<Rule>(2 + random() % 6), .lexis = Lexis{}};
    for (Rule& state : raw.rules) {
      std::vector<Expr> edges(random() % 2);
      for (const char32_t letter : std::u32string_view(U"abc")) {
        const Expr target = reference(random() % raw.rules.size());
        if (random() % 4 != 0) edges.push_back(sequence({literal({letter}), target}));
      }
      state = {"_s", choice(std::move(edges))};
    }
    if (round % 2 == 0) raw.lexis.reset();
    Grammar readable = make_readable(raw);
    raw.lexis = readable.lexis = std::nullopt;
    Parser parser(raw);
    const Bnf bnf = to_bnf(readable);
    for (const std::u32string& text : texts) {
      ASSERT_EQ(small::derivation_count(bnf, text), parser.accepts(text) ? 1 : 0)
          << encode(text) << " in\n"
          << write_ebnf(readable);
    }
  }
}

}  // namespace
}  // namespace gramlearn
