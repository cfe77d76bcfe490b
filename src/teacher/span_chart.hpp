#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "diagnosis/diagnose.hpp"
#include "teacher/plain_grammar.hpp"

namespace gramlearn::exact {

// One derivation with its repeated parts shared. Node 0 is the root.
struct ParseDag {
  struct Node {
    std::size_t rule;
    std::size_t begin;
    std::size_t end;
  };

  std::vector<Node> nodes;
  // One child per nonterminal of the rule, except for those that stand in the input itself.
  DerivationShape children;
};

// Finds every nonterminal that derives every span of a short input. The learners need that where
// Parser answers for the start symbol alone; they also parse sentential forms, and change the rules
// between two parses. Time is cubic and memory quadratic in the length of the input.
class SpanChart {
 public:
  explicit SpanChart(std::size_t nonterminals);
  explicit SpanChart(const PlainGrammar& grammar);

  // Rules are numbered in the order in which they are added.
  std::size_t add(PlainRule rule);
  void enable(std::size_t rule, bool enabled);
  [[nodiscard]] bool enabled(std::size_t rule) const { return enabled_[rule]; }
  [[nodiscard]] const std::vector<PlainRule>& rules() const { return rules_; }

  // Returns the number of steps it took.
  std::size_t parse(std::u32string_view form, const std::function<bool()>& interrupted = {});

  // These describe the latest parse.
  [[nodiscard]] bool derives(RuleId nonterminal) const { return derives(nonterminal, 0, length_); }
  [[nodiscard]] bool derives(RuleId nonterminal, std::size_t begin, std::size_t end) const;
  // Requires derives(nonterminal). Empty if the input is that nonterminal itself.
  [[nodiscard]] ParseDag derivation(RuleId nonterminal) const;

 private:
  using Index = std::uint32_t;
  static constexpr Index none = ~Index{0};

  // Right sides share their prefixes in a trie.
  struct Edge {
    char32_t symbol;
    Index node;
  };
  struct TrieNode {
    std::vector<Edge> letters;
    std::vector<Edge> nonterminals;
    std::vector<Index> rules;  // those that end here
  };
  // A trie node was reached from the step before it, over `item`, a letter or an empty span.
  struct Step {
    Index node;
    Index previous;
    Index item;
  };
  // A nonterminal derives a non-empty span. Only its first derivation is kept.
  struct Item {
    Index begin;
    Index end;
    Index shorter;  // the next item of this nonterminal and begin
    Index rule;
    Index step;
  };

  void find_empty_rules();
  void find_first_steps();
  void parse_from(std::u32string_view form, Index begin);
  void advance(const Step& step, std::u32string_view form, Index begin, Index position);
  void complete(RuleId nonterminal, Item item);
  void schedule(Index position, Step step);

  std::size_t nonterminals_;
  std::vector<PlainRule> rules_;
  std::vector<bool> enabled_;
  std::vector<TrieNode> trie_{1};
  std::vector<Index> letterless_rules_;

  bool prepared_ = false;
  std::vector<Index> empty_rule_;  // per nonterminal: starts its derivation of the empty word
  // The trie nodes reached by reading one symbol after any number of nullable ones.
  std::vector<std::vector<Index>> after_nonterminal_;
  absl::flat_hash_map<char32_t, std::vector<Index>> after_letter_;

  std::size_t length_ = 0;
  std::vector<Index> longest_;  // per begin and nonterminal: the item that reaches furthest
  std::vector<Item> items_;
  std::vector<Step> steps_;
  std::vector<std::vector<Step>> agenda_;  // per position
  Index furthest_ = 0;
  std::size_t work_ = 0;
  std::vector<std::uint64_t> visited_;  // per trie node: the latest span that reached it
  std::uint64_t span_ = 0;
};

}  // namespace gramlearn::exact
