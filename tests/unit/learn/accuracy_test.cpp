#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <set>

#include "gramlearn/generate.hpp"
#include "subjects.hpp"

namespace gramlearn::subjects {
namespace {

// How many of 150 sentences of one grammar the other refuses.
std::size_t refused_by(const Grammar& judge, const Grammar& source) {
  Parser parser(judge);
  const std::vector<std::string> sentences = generate(source, {.count = 150, .max_bytes = 60});
  EXPECT_EQ(sentences.size(), 150);
  return std::ranges::count_if(sentences,
                               [&](const std::string& text) { return !parser.accepts(text); });
}

TEST(Learn, RecoversALanguageWithoutLayoutExactly) {
  const Learned learned = learn_from(term_seeds(), sentences_of(terms));
  EXPECT_EQ(refused_by(learned.grammar, read_ebnf(terms)), 0);
  EXPECT_EQ(refused_by(read_ebnf(terms), learned.grammar), 0);
  EXPECT_EQ(learned.stats.precision, 1.0);
}

TEST(Learn, GeneralisesLayoutSpellingsAndSyntaxBeyondTheSeeds) {
  const Learned learned = learn_from(script_seeds(), sentences_of(script));
  expect_verdicts(
      learned.grammar,
      {"", "LOOP{}", "SHOW#why\n\"\\t\\\"é中\";",
       "SET z9=((4096))*a*b-c;LOOP{LOOP{LOOP{SHOW 0;}}}"},
      {"SHOWx;", "SET a b = 1;", "SHOW \"\\q\";", "LOOP { SHOW 1; ", "SET 1 = 2;", "SHOW 1 +;"});
  EXPECT_EQ(refused_by(read_ebnf(script), learned.grammar), 0);
}

TEST(Learn, KeepsKeywordsOutOfNamesAndWordsApart) {
  const auto accepts = [](const std::string& text) {
    std::vector<std::string> words(1);
    for (const char code : text) {
      const bool letter = code >= 'a' && code <= 'z';
      if (!letter && code != ' ' && code != ';') return false;
      if (!letter) words.insert(words.end(), {code == ';' ? ";" : "", ""});
      if (letter) words.back() += code;
    }
    std::erase(words, "");
    bool valid = !words.empty() && words.size() % 3 == 0;
    for (std::size_t at = 0; valid && at < words.size(); at += 3) {
      const auto is_verb = [](const std::string& word) {
        return word == "open" || word == "close";
      };
      valid = is_verb(words[at]) && !is_verb(words[at + 1]) && words[at + 1] != ";" &&
              words[at + 2] == ";";
    }
    return valid;
  };
  const Learned learned =
      learn_from({"open door;", "open box ; close lid;", "close gate;  open a;"}, accepts);
  expect_verdicts(learned.grammar, {"open opens;", "close ope;close closed ;"},
                  {"open open;", "open close;", "opendoor;"});
}

TEST(Learn, LeavesNoDecimalPointOnALoop) {
  const char* numbers =
      R"(start ::= ws number (ws "," ws number)* ws  number ::= [0-9]+ ("." [0-9]*)?  ws ::= " "*)";
  const Learned learned = learn_from({"1, 22", "3.5 , 4,5", "60.25, 7."}, sentences_of(numbers));
  expect_verdicts(learned.grammar, {"90817.0003,2."}, {"1..", "1.2.3"});
}

TEST(Learn, SettlesADanglingElseFromOneLongSeed) {
  const char* nested = R"ebnf(
    start ::= ws stmt ws
    stmt  ::= ";" | "if" ws "(" ws [a-z] ws ")" ws stmt (ws "else" sep stmt)? | "do" sep stmt ws "until" ws "(" ws [a-z] ws ")"
    ws ::= " "*  sep ::= " "+
  )ebnf";
  const Learned learned =
      learn_from({"if (a) if (b) do if (c) ; else ; until (d) else if (e) do ; until (f) else ; "
                  "else do if (g) if (h) ; else ; else ; until (i)"},
                 sentences_of(nested));
  expect_verdicts(learned.grammar,
                  {"if (a) if (b) if (c) if (d) ; else ; else ; else ; else ;",
                   "do do do ; until (a) until (b) until (c)"},
                  {"if (a) ; else ; else ;", "do ; until (a) else ;"});
}

TEST(Learn, FindsTheTwinsAndMarksThatAFormatsSeedsLack) {
  const char* offsets = R"(s ::= "[" "!"? [0-9]+ ("." [0-9]+)? ([eE] [+-] [0-9])? "]")";
  expect_verdicts(learn_from({"[12]", "[3e+4]"}, sentences_of(offsets)).grammar, {"[!1.5E-2]"},
                  {"[1.]", "[!!1]"});
}

TEST(Learn, FindsAFormatsKeywordsAmongTheWordsOfItsProgram) {
  const char* requests = R"(s ::= ("GET" | "DELETE") " /" [a-z]*)";
  const Grammar grammar =
      learn_from({"GET /a", "GET /bc"}, sentences_of(requests), {.vocabulary = {"usage", "DELETE"}})
          .grammar;
  expect_verdicts(grammar, {"DELETE /x"}, {"usage /x"});
  EXPECT_EQ(write_ebnf(grammar).find("usage"), std::string::npos);
}

TEST(Learn, TreatsSeedsAsBytes) {
  const std::string odd("caf\xE9\0!", 6);
  const auto lines = [](const std::string& text) {
    return text.starts_with("<") && text.ends_with(">\r\n");
  };
  const Seeds seeds{"<" + odd + ">\r\n", "<\xEF\xBB\xBF\xFF>\r\n", "<plain>\r\n"};
  expect_verdicts(learn_from(seeds, lines).grammar, seeds, {"<plain>\n"});
}

// Words in pairs of tags that must match: <a>..</a>.
bool tags_match(const std::string& text) {
  static const auto well_formed = sentences_of(R"(e ::= "<" [a-z]+ ">" e* "</" [a-z]+ ">")");
  std::vector<std::string> open;
  for (std::size_t at = text.find('<'); well_formed(text) && at != std::string::npos;
       at = text.find('<', at + 1)) {
    const std::string name = text.substr(at + 1, text.find('>', at) - at - 1);
    if (name[0] != '/') {
      open.push_back("/" + name);
    } else if (open.back() == name) {
      open.pop_back();
    } else {
      return false;
    }
  }
  return well_formed(text);
}

TEST(Learn, KeepsMatchingTagsGeneralAndReportsThem) {
  const Learned learned = learn_from(
      {"<a></a>", "<doc><p></p><p></p></doc>", "<ul><li><em></em></li><li></li></ul>"}, tags_match);
  expect_verdicts(learned.grammar, {"<x><yy><z><w></w></z></yy><k></k></x>"},
                  {"<x><y></y>", "<x></x></x>"});
  ASSERT_EQ(learned.stats.constraints.size(), 1);
  EXPECT_TRUE(tags_match(learned.stats.constraints[0].accepted));
  EXPECT_FALSE(tags_match(learned.stats.constraints[0].rejected));
}

TEST(Learn, KeepsUniqueKeysGeneralAndReportsThem) {
  const auto pairs =
      sentences_of(R"(start ::= ws ([a-z]+ ws "=" ws [0-9]+ ws ";" ws)+  ws ::= " "*)");
  const auto unique = [&](const std::string& text) {
    std::set<std::string> keys;
    for (std::size_t at = 0;
         (at = text.find_first_not_of(" ;=0123456789", at)) != std::string::npos;) {
      const std::size_t end = text.find_first_of(" =", at);
      if (!keys.insert(text.substr(at, end - at)).second) return false;
      at = end;
    }
    return pairs(text);
  };
  const Learned learned =
      learn_from({"a = 1;", "width = 20; height = 3;", "x=1; y=2; z=33;"}, unique);
  expect_verdicts(learned.grammar, {"a=1;b=2;c=3;d=4;e=5;f=6;g=7;", "z=1;x=2;y=3;"}, {"a=1;b=;"});
  ASSERT_EQ(learned.stats.constraints.size(), 1);
  EXPECT_TRUE(unique(learned.stats.constraints[0].accepted));
  EXPECT_FALSE(unique(learned.stats.constraints[0].rejected));
}

TEST(Learn, NestsBlocksThatKeywordsOpenAndClose) {
  const char* blocks = R"ebnf(
%skip SPACE
%reserved "if" "then" "fi" "while" "do" "od" "print"
s ::= (NAME "=" e ";" | "print" e ";" | "if" e "then" s "fi" | "while" e "do" s "od")*
e ::= t ("+" t)*
t ::= NAME | "(" e ")"
NAME ::= [a-z]+
SPACE ::= [ \n]+
)ebnf";
  const Learned learned =
      learn_from({"a = b;", "if a then print b + c; fi", "while (a) do b = c; print a; od",
                  "if a + b then c = d; fi while c do print d; od"},
                 sentences_of(blocks));
  expect_verdicts(learned.grammar, {"while a do if b then while c do if d then fi od fi od"},
                  {"if a then od", "while a do if b then od fi"});
  EXPECT_EQ(refused_by(learned.grammar, read_ebnf(blocks)), 0);
  EXPECT_EQ(refused_by(read_ebnf(blocks), learned.grammar), 0);
}

}  // namespace
}  // namespace gramlearn::subjects
