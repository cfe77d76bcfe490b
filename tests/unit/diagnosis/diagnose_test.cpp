#include "diagnosis/diagnose.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace gramlearn {
namespace {

struct Outcome {
  std::size_t culprit;
  std::size_t questions;
};

// Diagnoses from node 0, and checks the contract on the way.
Outcome diagnose_checked(const DerivationShape& shape,
                         const std::function<bool(std::size_t)>& inside, DiagnosisOrder order) {
  std::set<std::size_t> asked;
  const auto holds = [&](std::size_t node) {
    EXPECT_NE(node, 0U);
    EXPECT_TRUE(asked.insert(node).second) << "asked twice about " << node;
    return inside(node);
  };
  const std::size_t culprit = diagnose(shape, 0, holds, order);
  EXPECT_TRUE(culprit == 0 || (asked.contains(culprit) && !inside(culprit)));
  for (const std::size_t child : shape[culprit]) {
    EXPECT_TRUE(asked.contains(child) && inside(child));
  }
  return {culprit, asked.size()};
}

// Each node has the next one as its child, `copies` times.
DerivationShape chain(std::size_t length, std::size_t copies = 1) {
  DerivationShape shape(length);
  for (std::size_t node = 0; node + 1 < length; ++node) {
    shape[node].assign(copies, node + 1);
  }
  return shape;
}

constexpr auto both_orders = {DiagnosisOrder::top_down, DiagnosisOrder::divide_and_query};

TEST(Diagnose, BlamesALoneRootWithoutAsking) {
  for (const DiagnosisOrder order : both_orders) {
    EXPECT_EQ(diagnose_checked(chain(1), [](std::size_t) { return true; }, order).questions, 0U);
  }
}

TEST(Diagnose, FindsAWrongRuleInRandomDags) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    DerivationShape shape(1 + random() % 40);
    std::vector<bool> inside(shape.size());
    for (std::size_t node = 0; node < shape.size(); ++node) {
      inside[node] = random() % 3 != 0;
      for (std::size_t left = random() % 5; left > 0 && node + 1 < shape.size(); --left) {
        shape[node].push_back(node + 1 + random() % (shape.size() - node - 1));
      }
    }
    for (const DiagnosisOrder order : both_orders) {
      diagnose_checked(shape, [&](std::size_t node) -> bool { return inside[node]; }, order);
    }
  }
}

TEST(Diagnose, HalvesAChain) {
  const DerivationShape shape = chain(1023);
  for (std::size_t wrong = 0; wrong < shape.size(); wrong += 7) {
    const auto inside = [&](std::size_t node) { return node > wrong; };
    const Outcome halved = diagnose_checked(shape, inside, DiagnosisOrder::divide_and_query);
    EXPECT_EQ(halved.culprit, wrong);
    EXPECT_LE(halved.questions, 10U);
    EXPECT_GE(diagnose_checked(shape, inside, DiagnosisOrder::top_down).questions, wrong);
  }
}

TEST(Diagnose, SurvivesDeepWideAndExponentialDerivations) {
  DerivationShape wide(20'000);
  for (std::size_t node = 1; node < wide.size(); ++node) {
    wide[0].push_back(node);
  }
  for (const DiagnosisOrder order : both_orders) {
    const auto below = [](std::size_t wrong) {
      return [wrong](std::size_t node) { return node > wrong; };
    };
    EXPECT_EQ(diagnose_checked(chain(100'000), below(77'777), order).culprit, 77'777U);
    EXPECT_EQ(diagnose_checked(chain(1500, 2), below(1200), order).culprit, 1200U);
    EXPECT_EQ(diagnose_checked(wide, below(0), order).culprit, 0U);
  }
}

}  // namespace
}  // namespace gramlearn
