#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <set>

#include <stdexcept>

#include "learn/asking/fibers.hpp"
#include "learn/asking/group_test.hpp"

namespace gramlearn::learning {
namespace {

TEST(Fibers, ServeOncePerRoundOfWaitingTasks) {
  std::string log;
  Fibers fibers([&] { log += '|'; });
  fibers.run(3, 3, [&](std::size_t task) {
    for (std::size_t round = 0; round <= task; ++round) {
      log += static_cast<char>('a' + task);
      fibers.wait();
    }
  });
  EXPECT_EQ(log, "abc|bc|c|");
}

TEST(Fibers, NestedTasksShareTheirRounds) {
  int rounds = 0;
  int finished = 0;
  Fibers fibers([&] { ++rounds; });
  fibers.run(4, 4, [&](std::size_t) {
    fibers.run(5, 5, [&](std::size_t) {
      fibers.wait();
      fibers.wait();
      ++finished;
    });
  });
  EXPECT_EQ(rounds, 2);
  EXPECT_EQ(finished, 20);
}

TEST(Fibers, AFailureToServeUnwindsEveryTaskAndStartsNoMore) {
  const auto alive = std::make_shared<int>();
  int started = 0;
  Fibers fibers([] { throw std::runtime_error("budget"); });
  const auto task = [&](std::size_t) {
    const std::weak_ptr<int> weak = alive;
    const std::shared_ptr<int> held = weak.lock();
    ++started;
    fibers.wait();
  };
  EXPECT_THROW(fibers.run(10, 3, task), std::runtime_error);
  EXPECT_EQ(started, 3);
  EXPECT_EQ(alive.use_count(), 1);
}

TEST(HarmlessChanges, FindsFewHarmfulOnesAmongManyInFewQuestions) {
  int questions = 0;
  const std::vector<bool> made = harmless_changes(1000, [&](const std::vector<bool>& flags) {
    ++questions;
    return !flags[17] && !flags[940];
  });
  EXPECT_EQ(std::count(made.begin(), made.end(), true), 998);
  EXPECT_FALSE(made[17] || made[940]);
  EXPECT_LE(questions, 40);
}

}  // namespace
}  // namespace gramlearn::learning
