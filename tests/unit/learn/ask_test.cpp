#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>

#include "gramlearn/text.hpp"
#include "learn/ask/locator.hpp"
#include "learn/ask/sift.hpp"
#include "subjects.hpp"

namespace gramlearn::learning {
namespace {

// Sifts changes of which only the `allowed` are harmless. Returns the number of queries.
int expect_sifted(const std::vector<bool>& allowed) {
  int queries = 0;
  const auto accepts = [&](const std::vector<bool>& made) {
    ++queries;
    return std::ranges::equal(made, allowed, std::less_equal{});
  };
  EXPECT_EQ(sift(allowed.size(), accepts), allowed);
  return queries;
}

TEST(Sift, KeepsExactlyTheAllowedChanges) {
  for (std::size_t count = 0; count <= 8; ++count) {
    for (unsigned bits = 0; bits < 1U << count; ++bits) {
      std::vector<bool> allowed;
      for (std::size_t at = 0; at < count; ++at) allowed.push_back((bits >> at & 1U) != 0);
      expect_sifted(allowed);
    }
  }
}

TEST(Sift, PaysOnlyForCulprits) {
  std::vector<bool> allowed(1024, true);
  EXPECT_EQ(expect_sifted(allowed), 1);
  allowed[700] = false;
  EXPECT_LE(expect_sifted(allowed), 21);
}

constexpr const char* sums = R"(s ::= ws "x" (ws "+" ws "x")* ws  ws ::= [ \n]*)";

// Prefixes of sums, each followed by `end`.
std::vector<Prefix> sums_ending_in(TextView end, std::size_t first, std::size_t count) {
  std::vector<Prefix> prefixes;
  for (Text text = U"x"; prefixes.size() < first + count; text += U" + x") {
    prefixes.push_back({text + Text(end)});
  }
  return {prefixes.begin() + first, prefixes.end()};
}

// What a locator makes of the messages, once it has proved itself on new prefixes.
std::string cue_in(const subjects::Complaint& complaint) {
  FunctionOracle oracle(subjects::complaining(sums, complaint));
  Questioner questioner(oracle, {});
  const std::array<Locator::Ending, 2> endings{{{U"\n\n\n\n", U"?"}, {Text(24, ' '), U"?"}}};
  const std::optional<Locator> locator = Locator::calibrate(
      questioner, sums_ending_in(U" +", 0, 12), sums_ending_in(U" x", 0, 12), endings);
  if (!locator) return "nothing";
  for (const Locator::Reply& reply : locator->ask(questioner, sums_ending_in(U"", 12, 3))) {
    EXPECT_TRUE(reply.viable) << reply.message;
  }
  for (const Locator::Reply& reply : locator->ask(questioner, sums_ending_in(U" + +", 12, 3))) {
    EXPECT_FALSE(reply.viable) << reply.message;
  }
  return locator->describe();
}

TEST(Locator, ReadsALineNumber) {
  EXPECT_EQ(cue_in([](const std::string& text, std::size_t at) {
              return fmt::format("calc5.4: input:{}: syntax error", position_of(text, at).line);
            }),
            "a line number");
}

TEST(Locator, TakesNoDigitOfAWordForAPosition) {
  EXPECT_EQ(cue_in([](const std::string& text, std::size_t at) {
              return fmt::format("{}line {}", text.size() % 3 == 0 ? "in utf8, " : "",
                                 position_of(text, at).line) +
                     " of 99";
            }),
            "a line number");
}

TEST(Locator, ReadsAnOffset) {
  EXPECT_EQ(cue_in([](const std::string&, std::size_t at) {
              return fmt::format("error 17 at byte {}", at);
            }),
            "an offset");
}

TEST(Locator, ReadsAQuotedToken) {
  EXPECT_TRUE(cue_in([](const std::string& text, std::size_t at) {
                return fmt::format("near '{}': syntax error", text.substr(at, 1));
              }).starts_with("the words"));
}

TEST(Locator, ReadsAMarkBelowTheLine) {
  EXPECT_EQ(cue_in([](const std::string& text, std::size_t at) {
              return fmt::format("{}\n{}^", text.substr(0, text.find('\n')), std::string(at, ' '));
            }),
            "a mark below the echoed line");
}

TEST(Locator, TrustsNoParserThatMisleads) {
  EXPECT_EQ(cue_in([](const std::string&, std::size_t) { return ""; }), "nothing");
  EXPECT_EQ(cue_in([](const std::string&, std::size_t) { return "line 1: invalid"; }), "nothing");
  // A lexer that runs ahead of the parser always blames the junk.
  EXPECT_EQ(cue_in([](const std::string& text, std::size_t) {
              return fmt::format("stray '?' at byte {}", text.find('?'));
            }),
            "nothing");
}

}  // namespace
}  // namespace gramlearn::learning
