#include "papers/pool.hpp"

#include <algorithm>

namespace gramlearn::exact {
namespace {

constexpr std::size_t instances_per_rule = 24;

}  // namespace

Pool::Pool(Session& session, Signature signature)
    : session_(session), general_(session, signature.nonterminals.size()) {
  std::vector<Question> questions;
  for (RuleId nonterminal = 0; nonterminal < signature.nonterminals.size(); ++nonterminal) {
    questions.push_back({nonterminal, {}});
  }
  knowledge_.signature = std::move(signature);
  knowledge_.nullable = session.members(questions);
  knowledge_.probes.resize(questions.size());
  for (const Question& question : questions) {
    if (knowledge_.nullable[question.nonterminal]) {
      empty_rules_.push_back({question.nonterminal, {}});
      add_probe(question.nonterminal, {});
    }
  }
  order_labels();
}

void Pool::add_probe(RuleId nonterminal, const Word& word) {
  std::vector<Word>& probes = knowledge_.probes[nonterminal];
  if (std::ranges::find(probes, word) == probes.end()) {
    probes.push_back(word);
  }
}

void Pool::add_family(const Question& pair, const std::vector<Hole>& holes) {
  members_.push_back({Family(session_, knowledge_, pair, holes)});
  add_probe(pair.nonterminal, pair.word);
}

void Pool::ban(const PlainRule& rule, const Fillers& fillers) {
  knowledge_.bans[skeleton_of(rule)].push_back(fillers);
  auto filler = fillers.begin();
  for (const char32_t symbol : rule.right) {
    if (is_nonterminal(symbol)) {
      add_probe(nonterminal_of(symbol), *filler++);
    }
  }
  for (Member& member : members_) {
    member.stale = member.stale || member.family.left() == rule.left;
  }
}

void Pool::try_instances(const PlainRule& rule) {
  double instances = 1;
  for (const char32_t symbol : rule.right) {
    if (is_nonterminal(symbol)) {
      instances *= static_cast<double>(knowledge_.probes[nonterminal_of(symbol)].size());
    }
  }
  if (count_nonterminals(rule.right) < 2 || std::exchange(tried_[rule], instances) == instances) {
    return;
  }
  // All of them if they are few, by counting through the probes; otherwise a random choice.
  const bool all = instances <= instances_per_rule;
  std::vector<Question> questions(all ? static_cast<std::size_t>(instances) : instances_per_rule,
                                  {rule.left, {}});
  for (std::size_t number = 0; number < questions.size(); ++number) {
    std::size_t digits = number;
    for (const char32_t symbol : rule.right) {
      if (!is_nonterminal(symbol)) {
        questions[number].word += symbol;
        continue;
      }
      const std::vector<Word>& probes = knowledge_.probes[nonterminal_of(symbol)];
      questions[number].word += all ? probes[digits % probes.size()] : random_.pick(probes);
      digits /= probes.size();
    }
  }
  session_.members(questions);
}

// True if they changed.
bool Pool::update_basic_rules() {
  absl::flat_hash_set<PlainRule> basic;
  for (Member& member : members_) {
    if (member.stale) {
      member.basic = member.family.basic_rules();
    }
    basic.insert(member.basic.begin(), member.basic.end());
  }
  return std::exchange(knowledge_.basic, basic) != basic;
}

void Pool::order_labels() {
  const std::size_t count = knowledge_.nullable.size();
  std::vector<Bits> derived(count, Bits(count));
  for (const PlainRule& rule : knowledge_.basic) {
    if (rule.right.size() == 1) {
      derived[rule.left].set(nonterminal_of(rule.right[0]));
    }
  }
  for (std::size_t middle = 0; middle < count; ++middle) {
    session_.spend(count);
    for (Bits& row : derived) {
      if (row[middle]) {
        row |= derived[middle];
      }
    }
  }
  knowledge_.below.assign(count, Bits(count));
  for (std::size_t high = 0; high < count; ++high) {
    derived[high].for_each([&](std::size_t low) {
      if (high < low || !derived[low][high]) {
        knowledge_.below[high].set(low);
      }
    });
  }
}

std::vector<PlainRule> Pool::most_general() {
  for (Member& member : members_) {
    member.stale = member.family.probe() || member.stale;
  }
  const bool reordered = update_basic_rules();
  if (reordered) {
    order_labels();
  }
  std::vector<const PlainRule*> listed;
  const auto list = [&](const std::vector<PlainRule>& rules) {
    for (const PlainRule& rule : rules) {
      listed.push_back(&rule);
    }
  };
  list(empty_rules_);
  for (Member& member : members_) {
    if (std::exchange(member.stale, false) || reordered) {
      member.general = member.family.general_rules();
    }
    list(member.basic);
    list(member.general);
    session_.require_rules_within_limit(listed.size());
  }
  return general_.choose(listed);
}

}  // namespace gramlearn::exact
