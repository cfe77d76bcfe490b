#pragma once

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

inline Learned learn_from(const Seeds& seeds, FunctionOracle::Predicate accepts,
                          const LearnOptions& options = {}) {
  FunctionOracle oracle(std::move(accepts));
  return learn(seeds, oracle, options);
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
