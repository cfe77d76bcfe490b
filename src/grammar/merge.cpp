// Partition refinement. All nonterminals start in one block, and a block splits when its members'
// productions differ, with nonterminals read as their blocks. Only the users of a nonterminal that
// has moved are looked at again, so a long chain takes linear time.

#include <algorithm>
#include <map>
#include <set>

#include "gramlearn/passes.hpp"

namespace gramlearn {
namespace {

class Refinement {
 public:
  explicit Refinement(const Bnf& bnf)
      : bnf_(bnf),
        by_head_(productions_by_head(bnf)),
        users_(by_head_.size()),
        block_(by_head_.size()),
        sizes_{by_head_.size()} {
    for (const Production& production : bnf.productions) {
      for (const Symbol symbol : production.body) {
        if (!is_terminal(symbol)) {
          users_[symbol].push_back(production.head);
        }
      }
    }
    for (std::size_t head = 0; head < by_head_.size(); ++head) {
      unsure_.insert(static_cast<Symbol>(head));
    }
  }

  std::vector<Symbol> blocks() && {
    while (!unsure_.empty()) {
      std::map<Symbol, Groups> groups_by_block;
      for (const Symbol head : unsure_) {
        if (sizes_[block_[head]] > 1) {
          groups_by_block[block_[head]][signature(head)].push_back(head);
        }
      }
      unsure_.clear();
      for (const auto& [block, groups] : groups_by_block) {
        split(block, groups);
      }
    }
    return std::move(block_);
  }

 private:
  // Each body, with the characters that may come before it; so "a" X | "b" X equals [ab] X.
  using Signature = std::map<std::pair<bool, std::vector<Symbol>>, CharSet>;
  using Groups = std::map<Signature, std::vector<Symbol>>;

  [[nodiscard]] Signature signature(Symbol head) const {
    Signature bodies;
    for (const ProductionId production : by_head_[head]) {
      std::vector<Symbol> body = bnf_.productions[production].body;
      for (Symbol& symbol : body) {
        symbol = is_terminal(symbol) ? symbol : block_[symbol];
      }
      if (!body.empty() && is_terminal(body.front())) {
        bodies[{true, {body.begin() + 1, body.end()}}] |=
            bnf_.terminals[terminal_index(body.front())];
      } else {
        bodies[{false, std::move(body)}];
      }
    }
    return bodies;
  }

  // Members that were not looked at stay; if there are none, the largest group does.
  void split(Symbol block, const Groups& groups) {
    const std::vector<Symbol>* largest = &groups.begin()->second;
    std::size_t looked_at = 0;
    for (const auto& [bodies, members] : groups) {
      looked_at += members.size();
      largest = members.size() > largest->size() ? &members : largest;
    }
    const std::vector<Symbol>* staying = looked_at == sizes_[block] ? largest : nullptr;
    for (const auto& [bodies, members] : groups) {
      if (&members == staying) {
        continue;
      }
      for (const Symbol member : members) {
        block_[member] = static_cast<Symbol>(sizes_.size());
        unsure_.insert(users_[member].begin(), users_[member].end());
      }
      sizes_[block] -= members.size();
      sizes_.push_back(members.size());
    }
  }

  const Bnf& bnf_;
  std::vector<std::vector<ProductionId>> by_head_;
  std::vector<std::vector<Symbol>> users_;
  std::vector<Symbol> block_;
  std::vector<std::size_t> sizes_;
  std::set<Symbol> unsure_;
};

}  // namespace

Bnf merge_rules(const Bnf& bnf, const Removable& removable) {
  Bnf result = trim(bnf);
  const std::vector<Symbol> block = Refinement(result).blocks();
  const auto stays = [&](Symbol symbol) {
    return symbol == start_symbol || (removable && !removable(result.nonterminals[symbol]));
  };
  std::map<Symbol, Symbol> leader;
  for (Symbol symbol = 0; symbol < static_cast<Symbol>(block.size()); ++symbol) {
    Symbol& current = leader.emplace(block[symbol], symbol).first->second;
    current = stays(symbol) && !stays(current) ? symbol : current;
  }
  for (Production& production : result.productions) {
    for (Symbol& symbol : production.body) {
      symbol = is_terminal(symbol) || stays(symbol) ? symbol : leader[block[symbol]];
    }
  }
  return trim(result);
}

}  // namespace gramlearn
