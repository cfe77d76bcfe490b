#include "learn/lex/refusals.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "gramlearn/text.hpp"
#include "subjects.hpp"

namespace gramlearn::subjects {
namespace {

constexpr const char* modules = R"ebnf(
%skip " " | "\n"
s ::= (("strict" | "with" NAME | "let" NAME "=" NAME ("+" NAME)* | "show" NAME) ";")*
NAME ::= [a-z]+
)ebnf";

// Parses all of a text, and then refuses one with `with` anywhere after `strict`.
FunctionOracle::BatchWithMessages checking_modules() {
  const auto complaint = [](const std::string& text, std::size_t at) {
    return fmt::format("line {}: unexpected {}", position_of(text, at).line,
                       at == text.size() ? "end" : "token");
  };
  return [parse = complaining(modules, complaint)](std::span<const std::string> texts) {
    std::vector<Answer> answers = parse(texts);
    for (std::size_t at = 0; at < texts.size(); ++at) {
      if (answers[at].verdict == Verdict::accept &&
          texts[at].find("with ", texts[at].find("strict")) != std::string::npos)
        answers[at] = {Verdict::reject, "this mode forbids that"};
    }
    return answers;
  };
}

TEST(Refusals, TellACheckFromAWrongTokenAndFromAnEarlyEnd) {
  FunctionOracle oracle(checking_modules());
  learning::Questioner questioner(oracle, {});
  learning::Refusals refusals(questioner, U"= = =");
  refusals.add_sequel(U"show a;");
  const auto is_checked = [&](const learning::Text& input) {
    refusals.note(input, questioner.answers({&input, 1}).front().message);
    return refusals.is_checked(input);
  };
  EXPECT_FALSE(is_checked(U"show show;"));
  EXPECT_FALSE(is_checked(U"let a ="));
  EXPECT_FALSE(refusals.has_checks());
  EXPECT_TRUE(is_checked(U"strict; with a;"));
}

TEST(Refusals, OfACheckLeaveEveryStatementInTheGrammar) {
  FunctionOracle oracle(checking_modules());
  const Seeds seeds{"strict; show a;", "with b; let c = d + e;", "let f = g; strict;"};
  expect_verdicts(learn(seeds, oracle).grammar, {"with x; show y; strict; let z = a + b + c;"},
                  {"let x;"});
}

}  // namespace
}  // namespace gramlearn::subjects
