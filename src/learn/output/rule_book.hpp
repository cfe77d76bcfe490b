#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include "gramlearn/grammar.hpp"

namespace gramlearn::learning {

// Collects rules that refer to each other. Bodies are built from a queue, so cycles and long chains
// need no care.
class RuleBook {
 public:
  // A new rule; without a name it is anonymous. A name that is taken gets a number.
  Expr add(const std::string& name, std::function<Expr()> body) {
    const auto id = static_cast<RuleId>(grammar_.rules.size());
    const int uses = ++name_uses_[name];
    grammar_.rules.push_back(
        {.name = name.empty() ? "_" + std::to_string(id)
                              : (uses == 1 ? name : name + "_" + std::to_string(uses))});
    pending_.emplace_back(id, std::move(body));
    return reference(id);
  }

  // The rule that `known` holds for the key, added on first use.
  template <class Key>
  Expr once(std::map<Key, Expr>& known, const Key& key, const std::string& name,
            std::function<Expr()> body) {
    auto found = known.find(key);
    if (found == known.end()) found = known.emplace(key, add(name, std::move(body))).first;
    return found->second;
  }

  Grammar finish() {
    for (; !pending_.empty(); pending_.pop_front()) {
      Expr body = pending_.front().second();
      grammar_.rules[pending_.front().first].body = std::move(body);
    }
    return std::move(grammar_);
  }

 private:
  Grammar grammar_;
  std::map<std::string, int> name_uses_;
  std::deque<std::pair<RuleId, std::function<Expr()>>> pending_;
};

}  // namespace gramlearn::learning
