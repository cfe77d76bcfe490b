#include "formats/native_names.hpp"

#include "grammar/unique_names.hpp"

namespace gramlearn {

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
  for (const Rule& rule : grammar.rules) {
    const bool stays = native_name(rule.name) == rule.name && !unique.taken(rule.name);
    names.push_back(stays ? unique.take(rule.name) : "");
  }
  for (std::size_t rule = 0; rule < names.size(); ++rule) {
    if (names[rule].empty()) {
      names[rule] = unique.take(native_name(grammar.rules[rule].name));
    }
  }
  return names;
}

}  // namespace gramlearn
