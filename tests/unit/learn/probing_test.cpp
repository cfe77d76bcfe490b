#include <fmt/format.h>
#include <gtest/gtest.h>

#include "gramlearn/text.hpp"
#include "subjects.hpp"

namespace gramlearn::subjects {
namespace {

// No seed shows `swap`, and no change of one or two tokens in another statement gives it.
constexpr const char* moves = R"ebnf(
%skip SPACE
s ::= (("show" sum | "let" NAME "=" sum | "swap" NAME "," NAME "with" NUMBER ":" NAME) ";")*
sum ::= (NAME | NUMBER) ("+" (NAME | NUMBER))*
NAME ::= [a-z]+
NUMBER ::= [0-9]+
SPACE ::= [ \n]+
)ebnf";
constexpr const char* unseen_move = "show 1; swap a, b with 2: c;";

// A parser that names the line of the first token that it cannot take.
Learned learn_moves(const Complaint& complaint, bool black_box) {
  FunctionOracle oracle(complaining(moves, complaint));
  const Seeds seeds{"show a;", "let b = 1 + c; show 2 + 3 + d;", "let e = f;\nlet g = 4;\n"};
  return learn(seeds, oracle, {.words = {"swap", "with"}, .black_box = black_box});
}

std::string line_of(const std::string& text, std::size_t at) {
  return fmt::format("line {}: syntax error", position_of(text, at).line);
}

TEST(Probing, FindsAStatementThatNoSeedShows) {
  expect_verdicts(learn_moves(line_of, false).grammar, {unseen_move}, {"swap a, b;"});
}

TEST(Probing, LearnsNothingFromAStatementAfterWhichTheParserStopsReading) {
  const char* stopping = R"ebnf(
s ::= ws ("show" gap name ws ";" ws)* ("halt" gap "now" ws ";" [^\x00]*)?
name ::= [a-z]+  ws ::= [ \n]*  gap ::= [ \n]+
)ebnf";
  FunctionOracle oracle(complaining(stopping, line_of));
  const Seeds seeds{"show a;", "show b;\nshow c;\n"};
  const Grammar grammar = learn(seeds, oracle, {.words = {"halt", "now"}}).grammar;
  expect_verdicts(grammar, {"show x; show y; show z;"}, {"halt now; show ;"});
}

TEST(Probing, BlackBoxIgnoresMessages) {
  const Learned told = learn_moves(line_of, true);
  const Learned untold = learn_moves([](const std::string&, std::size_t) { return ""; }, true);
  EXPECT_EQ(told.grammar, untold.grammar);
  EXPECT_EQ(told.stats.queries, untold.stats.queries);
  expect_verdicts(told.grammar, {"let x = y + 5;"}, {unseen_move});
}

}  // namespace
}  // namespace gramlearn::subjects
