#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "gramlearn/formats.hpp"
#include "gramlearn/function_oracle.hpp"
#include "gramlearn/learn.hpp"
#include "gramlearn/parse.hpp"

namespace gramlearn::subjects {

using Seeds = std::vector<std::string>;

// Accepts the sentences of a grammar that the learner never sees.
inline FunctionOracle::Predicate sentences_of(const char* ebnf) {
  return [parser = std::make_shared<Parser>(read_ebnf(ebnf))](const std::string& text) {
    return parser->accepts(text);
  };
}

// The message for a text that is refused at an offset.
using Complaint = std::function<std::string(const std::string&, std::size_t)>;

inline FunctionOracle::BatchWithMessages complaining(const char* ebnf, const Complaint& complaint) {
  return [complaint,
          parser = std::make_shared<Parser>(read_ebnf(ebnf))](std::span<const std::string> texts) {
    std::vector<Answer> answers;
    for (const std::string& text : texts) {
      const ParseResult result = parser->parse(text);
      answers.push_back(result.accepted
                            ? Answer{Verdict::accept}
                            : Answer{Verdict::reject, complaint(text, result.error_offset)});
    }
    return answers;
  };
}

inline Learned learn_from(const Seeds& seeds, FunctionOracle::Predicate accepts,
                          const LearnOptions& options = {}) {
  FunctionOracle oracle(std::move(accepts));
  return learn(seeds, oracle, options);
}

inline void expect_verdicts(const Grammar& grammar, const Seeds& valid, const Seeds& invalid) {
  Parser parser(grammar);
  for (const std::string& text : valid) EXPECT_TRUE(parser.accepts(text)) << text;
  for (const std::string& text : invalid) EXPECT_FALSE(parser.accepts(text)) << text;
}

// Free layout, comments, keywords that are not names, nested blocks and strings with escapes.
inline constexpr const char* script = R"ebnf(
  start ::= ws (stmt ws)*
  stmt  ::= "SET" sep name ws "=" ws expr ws ";" | "SHOW" sep expr ws ";" | "EMIT" sep expr ws ";"
          | "LOOP" ws "{" ws (stmt ws)* "}"
  expr  ::= term (ws [-+*] ws term)*
  term  ::= name | [0-9]+ | "(" ws expr ws ")" | '"' ([^"\\] | "\\" [nt"\\])* '"'
  name  ::= [a-z] [a-z0-9]*
  ws    ::= ([ \n] | "#" [^\n]* "\n")*
  sep   ::= ([ \n] | "#" [^\n]* "\n") ws
)ebnf";
inline Seeds script_seeds() {
  return {"SET total = 1;\n", "SHOW (total + 20) * rate;\n",
          "LOOP { SHOW \"hi\"; SET n = n - 1; }\n",
          "# greet\nSHOW \"a b\" + who;\nLOOP { LOOP { SHOW 7; } }\n"};
}

// No layout at all.
inline constexpr const char* terms = R"ebnf(
  term ::= [a-z]+ | [a-z]+ "(" term ("," term)* ")" | "[" term? "]"
)ebnf";
inline Seeds term_seeds() { return {"x", "f(ab,c)", "[g(h(y))]", "[]"}; }

}  // namespace gramlearn::subjects
