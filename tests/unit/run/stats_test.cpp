#include "gramlearn/stats.hpp"

#include "gramlearn/limits.hpp"
#include "support/expect_error.hpp"

namespace gramlearn {
namespace {

TEST(Stats, EveryMemberAndEveryByteSurvives) {
  const std::string odd("\"\0\xff\r\n</script>é", 16);
  const RunStats written{{.queries = 5'000'000'000,
                          .seconds = 1.25,
                          .stop = StopReason::time_budget,
                          .precision = 0.5,
                          .precision_samples = 200,
                          .rejected_seeds = {3},
                          .timeouts = {odd, ""},
                          .crashes = {"é"},
                          .phases = {{"seeds", 20}},
                          .curve = {{"seeds", 20, 0.5, 7, std::nullopt}, {"repair", 30, 1, 9, 1}},
                          .constraints = {{"tags match", "<a></a>", odd}},
                          .recall = 0.75,
                          .recall_seeds = 8,
                          .warnings = {"beware"}},
                         41,
                         6,
                         "fork",
                         {"caf\xe9.txt"},
                         {"no"},
                         {"0123"}};
  const RunStats read = read_stats(write_stats(written));
  EXPECT_EQ(write_stats(read), write_stats(written));
  EXPECT_EQ(read.learning.queries, 5'000'000'000);
  EXPECT_EQ(read.learning.stop, StopReason::time_budget);
  EXPECT_EQ(read.learning.timeouts, written.learning.timeouts);
  EXPECT_EQ(read.learning.constraints.at(0).rejected, odd);
  EXPECT_EQ(read.learning.curve.at(0).precision, std::nullopt);
  EXPECT_EQ(read.learning.curve.at(1).alternatives, 9);
  EXPECT_EQ(read.rejected_seed_names, written.rejected_seed_names);
  EXPECT_EQ(read.executions, 41);
  EXPECT_EQ(read.learning.recall, 0.75);
  EXPECT_EQ(read.learning.recall_seeds, 8);
  EXPECT_EQ(read.learning.warnings, written.learning.warnings);
  EXPECT_EQ(read.fingerprints, written.fingerprints);
}

TEST(Stats, InputsThatWouldMakeTheFileUnreadableAreCounted) {
  const std::string text =
      write_stats(RunStats{{.timeouts = {std::string(limits::input_bytes, '\xFF'), "short"}}});
  EXPECT_MENTIONS(text, "\"omitted_inputs\": 1");
  EXPECT_EQ(read_stats(text).learning.timeouts, std::vector<std::string>{"short"});
}

TEST(Stats, ARunWithATeacherAddsItsCounts) {
  const std::string text = write_stats(
      {.grammar = {{{"start"}}},
       .stats = {.queries = 9, .equivalence_queries = 4, .positive_counterexamples = 2}},
      0);
  EXPECT_MENTIONS(text, "\"equivalence_queries\": 4");
  EXPECT_MENTIONS(text, "\"positive_counterexamples\": 2");
  EXPECT_MENTIONS(text, "\"negative_counterexamples\": 0");
  EXPECT_EQ(read_stats("\xEF\xBB\xBF" + text).learning.queries, 9);
}

TEST(Stats, OtherFilesAreRefused) {
  const auto refusal = [](const std::string& text) {
    return message_of<InputError>([&] { read_stats(text, "s.json"); });
  };
  EXPECT_MENTIONS(refusal(""), "s.json:1:1: this is not JSON");
  EXPECT_MENTIONS(refusal("{\n\"queries\": ]"), "s.json:2:12");
  EXPECT_MENTIONS(refusal("[]"), "\"queries\" is missing");
  EXPECT_MENTIONS(refusal(R"({"queries": -1})"), "not a count");
  EXPECT_MENTIONS(refusal(R"({"queries": 1, "format": 2})"), "later release");
  EXPECT_MENTIONS(refusal(R"({"queries": 1, "stop": "bored"})"), "not a reason to stop");
  EXPECT_MENTIONS(refusal(R"({"queries": 1, "curve": 3})"), "learn --stats");
  EXPECT_MENTIONS(refusal(R"({"queries": 1, "crashes": [[1e300]]})"), "not a byte");
  EXPECT_MENTIONS(refusal(std::string(100'000, '[')), "nested too deeply");
}

}  // namespace
}  // namespace gramlearn
