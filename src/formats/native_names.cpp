#include "formats/native_names.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "grammar/unique_names.hpp"

namespace gramlearn {
namespace {

std::string name_for_kind(const Rule& rule, const Grammar& grammar) {
  std::string name = native_name(rule.name);
  if (!grammar.lexis || is_token_name(name) == rule.token) return name;
  name = rule.token ? absl::AsciiStrToUpper(name) : absl::AsciiStrToLower(name);
  return is_token_name(name) == rule.token ? name : (rule.token ? "T" : "r") + name;
}

}  // namespace

bool is_token_name(std::string_view name) {
  return std::ranges::none_of(name, absl::ascii_islower) &&
         (std::ranges::any_of(name, absl::ascii_isupper) ||
          std::ranges::all_of(name, absl::ascii_isascii));
}

std::string native_name(std::string_view name) {
  if (name.size() > 2 && name.starts_with('<') && name.ends_with('>')) {
    name = name.substr(1, name.size() - 2);
  }
  std::string spelled;
  for (std::size_t offset = 0; offset < name.size();) {
    const char32_t code = decode_next(name, offset);
    append_encoded(spelled, is_name_character(code) ? code : U'_');
  }
  return spelled.empty() ? "rule" : spelled;
}

std::vector<std::string> native_names(const Grammar& grammar) {
  // Valid names go first, so that a respelled one never displaces them.
  UniqueNames unique;
  std::vector<std::string> names;
  if (grammar.lexis && !grammar.lexis->scopes.empty()) unique.take("off");  // a word of %scope
  for (const Rule& rule : grammar.rules) {
    const bool stays = name_for_kind(rule, grammar) == rule.name && !unique.taken(rule.name);
    names.push_back(stays ? unique.take(rule.name) : "");
  }
  for (std::size_t rule = 0; rule < names.size(); ++rule) {
    if (names[rule].empty()) {
      names[rule] = unique.take(name_for_kind(grammar.rules[rule], grammar));
    }
  }
  return names;
}

}  // namespace gramlearn
