#include <absl/strings/ascii.h>

#include <algorithm>
#include <sstream>
#include <string>

#include "export/expressions.hpp"
#include "export/passes.hpp"
#include "grammar/unique_names.hpp"

namespace gramlearn::exporting {
namespace {

std::string plain_name(std::string_view name) {
  std::string plain;
  for (const unsigned char byte : name.substr(0, 2 * max_name_length)) {
    if (absl::ascii_isalnum(byte)) {
      plain += absl::ascii_tolower(byte);
    } else if (!plain.empty() && plain.back() != '_') {
      plain += '_';
    }
  }
  if (plain.empty() || absl::ascii_isdigit(plain[0])) {
    plain.insert(0, "rule_");
  }
  if (plain.back() == '_') {
    plain.pop_back();
  }
  return plain;
}

}  // namespace

void mangle_names(Grammar& grammar, const NameStyle& style) {
  UniqueNames reserved;
  std::istringstream words{std::string(style.reserved)};
  for (std::string word; words >> word;) {
    reserved.take(word);
  }
  UniqueNames names = reserved;
  for (Rule& rule : grammar.rules) {
    const std::string plain = plain_name(rule.name);
    rule.name = names.take(reserved.taken(plain) ? plain + "_rule" : plain);
    std::ranges::replace(rule.name, '_', style.separator);
    if (style.upper_case) {
      absl::AsciiStrToUpper(&rule.name);
    }
  }
}

}  // namespace gramlearn::exporting
