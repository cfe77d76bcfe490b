#include "gramlearn/diff.hpp"

#include <algorithm>
#include <utility>

#include "diff/causes.hpp"
#include "diff/shrink.hpp"
#include "gramlearn/function_oracle.hpp"
#include "support/expect_error.hpp"

namespace gramlearn {
namespace {

using Strings = std::vector<std::string>;

// Nested lists of numbers, with a choice of slips.
struct ListParser {
  bool trailing_comma = false;
  bool leading_zero = false;
  bool form_feed = false;

  bool operator()(const std::string& input) const {
    std::string_view rest = input;
    return value(rest) && rest.empty();
  }

  void skip_blanks(std::string_view& rest) const {
    rest.remove_prefix(std::min(rest.find_first_not_of(form_feed ? " \f" : " "), rest.size()));
  }

  bool take(std::string_view& rest, char wanted) const {
    skip_blanks(rest);
    const bool found = rest.starts_with(wanted);
    rest.remove_prefix(found ? 1 : 0);
    return found;
  }

  bool value(std::string_view& rest) const {
    if (!take(rest, '[')) {
      const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
      rest.remove_prefix(digits.size());
      return digits.size() == 1 || (digits.size() > 1 && (leading_zero || digits[0] != '0'));
    }
    if (take(rest, ']')) {
      return true;
    }
    while (value(rest)) {
      if (!take(rest, ',')) {
        return take(rest, ']');
      }
      if (trailing_comma && take(rest, ']')) {
        return true;
      }
    }
    return false;
  }
};

const Strings list_seeds{"[1, 20, [3]]", "[[], 7]", "42"};
constexpr VerdictPair only_right{Verdict::reject, Verdict::accept};

Differences diff_of(FunctionOracle::Predicate left, FunctionOracle::Predicate right,
                    const Budget& budget = {}) {
  FunctionOracle left_oracle(std::move(left));
  FunctionOracle right_oracle(std::move(right));
  return diff(list_seeds, left_oracle, right_oracle,
              {.learn_queries = 300, .samples = 800, .budget = budget});
}

Strings inputs_of(const std::vector<Difference>& differences) {
  Strings inputs(differences.size());
  std::ranges::transform(differences, inputs.begin(), &Difference::input);
  return inputs;
}

TEST(Diff, FindsEachSlipOnceInBothDirections) {
  const Differences result = diff_of(ListParser{.leading_zero = true},
                                     ListParser{.trailing_comma = true, .form_feed = true});
  ASSERT_EQ(inputs_of(result.found), (Strings{"\f0", "00", "[0,]"}));
  EXPECT_EQ(result.found[0].left, Verdict::reject);
  EXPECT_EQ(result.found[1].left, Verdict::accept);
  EXPECT_EQ(result.found[1].right, Verdict::reject);
  EXPECT_GT(result.found[0].occurrences, 1);
  std::size_t accounted_for = result.unexamined;
  for (const Difference& difference : result.found) {
    accounted_for += difference.occurrences;
  }
  EXPECT_EQ(accounted_for, result.disagreements);
}

TEST(Diff, FindsNothingBetweenEquals) {
  const Differences result = diff_of(ListParser(), ListParser());
  EXPECT_EQ(result.disagreements, 0);
  EXPECT_GT(result.compared, 500);
}

TEST(Diff, KeepsItsBudget) {
  const Differences result =
      diff_of(ListParser(), ListParser{.form_feed = true}, {.max_queries = 150});
  EXPECT_EQ(result.stop, StopReason::query_budget);
  EXPECT_LE(std::max(result.left_queries, result.right_queries), 150);
}

TEST(Diff, NamesTheSideThatCannotBeLearned) {
  const auto refuse = [](const std::string&) { return false; };
  EXPECT_MENTIONS(message_of<OracleError>([&] { diff_of(ListParser(), refuse); }), "right program");
}

TEST(Shrink, LiftsTheFaultOutOfItsSurroundings) {
  FunctionOracle strict{ListParser()};
  FunctionOracle lax{ListParser{.trailing_comma = true}};
  Judges judges(strict, lax, {});
  std::string input = "[[81, 9,], 5]";
  for (int depth = 0; depth < 200; ++depth) {
    input = "[12, " + input + ", [7, []]]";
  }
  EXPECT_EQ(shrink(input, only_right, judges), "[0,]");
  EXPECT_LT(judges.right.queries(), 2000);
}

TEST(Causes, OneFaultDoesNotHideAnother) {
  FunctionOracle strict{ListParser()};
  FunctionOracle lax{ListParser{true, true, true}};
  Judges judges(strict, lax, {});
  Causes causes(judges);
  EXPECT_EQ(causes.examine("[1,\f2]", only_right), Causes::Outcome::new_cause);
  EXPECT_EQ(causes.examine("[[\f]]", only_right), Causes::Outcome::known_cause);
  EXPECT_EQ(causes.examine("[\f007]", only_right), Causes::Outcome::new_cause);
  EXPECT_EQ(inputs_of(causes.differences()), (Strings{"00", "[\f]"}));
}

TEST(Causes, ACommentIsOneCauseWhereverItStands) {
  FunctionOracle strict{ListParser()};
  FunctionOracle lax([](std::string input) {
    const std::size_t at = input.find("/**/");
    return ListParser()(at == std::string::npos ? input : input.replace(at, 4, " "));
  });
  Judges judges(strict, lax, {});
  Causes causes(judges);
  for (const char* input : {"[/**/]", "/**/7", "[1,/**/2]"}) {
    causes.examine(input, only_right);
  }
  ASSERT_EQ(causes.differences().size(), 1);
  EXPECT_EQ(causes.differences()[0].occurrences, 3);
}

TEST(Causes, ADifferenceThatDoesNotRecurIsDropped) {
  bool first = true;
  FunctionOracle never([](const std::string&) { return false; });
  FunctionOracle once([&](const std::string&) { return std::exchange(first, false); });
  Judges judges(never, once, {});
  Causes causes(judges);
  EXPECT_EQ(causes.examine("x", judges.ask_one("x")), Causes::Outcome::unstable);
  EXPECT_TRUE(causes.differences().empty());
}

}  // namespace
}  // namespace gramlearn
