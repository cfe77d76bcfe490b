#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "gramlearn/grammar.hpp"

namespace gramlearn {

// Collects the rules of a file, which may use a name before defining it. Offsets refer to `text`.
class RuleTable {
 public:
  RuleTable(std::string_view text, std::string_view source) : text_(text), source_(source) {}

  // A number for use in reference(), until finish replaces it.
  RuleId mention(const std::string& name, std::size_t offset);
  // Throws InputError if the name has a rule already.
  void define(const std::string& name, std::size_t offset, Expr body);
  [[nodiscard]] bool empty() const { return order_.empty(); }
  // The rules in the order of the file, but `start` first. Throws InputError for an undefined one.
  // The rule numbers in `lexis` are those of mention().
  Grammar finish(std::optional<RuleId> start = {}, std::optional<Lexis> lexis = {}) &&;

 private:
  struct Entry {
    Rule rule;
    std::size_t offset = 0;  // of the definition, or else of the first use
    bool defined = false;
  };

  std::string_view text_;
  std::string_view source_;
  std::unordered_map<std::string, RuleId> numbers_;
  std::vector<Entry> entries_;
  std::vector<RuleId> order_;
};

}  // namespace gramlearn
